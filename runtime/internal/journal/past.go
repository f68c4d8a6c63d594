package journal

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/search"
)

// Past is the search.World that a query saw at one time. Its canonical words are the ones that
// the graph had then. It interns the containers of that time, so it lasts for one trial: see package transient.
type Past struct {
	*Journal
	Time
	interned map[uint32]uint32 // by the id of a container in the log
}

// AsOf returns the graph at a time.
func (j *Journal) AsOf(at Time) *Past { return &Past{Journal: j, Time: at} }

// Rows is part of search.World.
func (p *Past) Rows(id engine.TableID) search.Rows {
	history, live := p.Table(id), &p.db.Tables[id]
	rows := p.Before(id, &history.Rows)
	// A table without ids that has only ever grown is a copy of its log, and has an index already.
	if live.Len() == history.Rows.n && live.Size() == int(live.Len()) && history.Deleted.n+history.Subsumed.n == 0 && !slices.Contains(live.IDMasks, ^uint32(0)) {
		rows.Table = live
	}
	return rows
}

// Before returns what a log of a table had by then.
func (p *Past) Before(id engine.TableID, log *Log) search.Rows {
	return log.before(p.Epoch, &p.db.Program.Tables[id])
}

// Canonical is part of search.World.
func (p *Past) Canonical(sort engine.SortID, stored uint32) uint32 {
	switch def := &p.db.Program.Sorts[sort]; {
	case !def.HoldsIDs:
		return stored
	case def.Kind == engine.Eq:
		return p.Leader(stored, p.Unions)
	}
	word, known := p.interned[stored]
	if !known {
		if word = p.Intern(sort, p.Contents(sort, stored), p.Canonical); p.interned == nil {
			p.interned = map[uint32]uint32{}
		}
		p.interned[stored] = word
	}
	return word
}

// CanonicalRow returns the canonical words of a row or a key in a log.
func (p *Past) CanonicalRow(id engine.TableID, stored []uint32) []uint32 {
	words := make([]uint32, len(stored))
	for c, word := range stored {
		words[c] = p.Canonical(p.db.Program.Tables[id].Column(c), word)
	}
	return words
}

// Intern returns the container that has other elements in place of those of view.
func (j *Journal) Intern(sort engine.SortID, view contents.View, element func(engine.SortID, uint32) uint32) uint32 {
	store := j.db.Containers
	return store.Intern(int32(sort), store.Normalize(int32(sort), view.AppendMapped(nil, element)))
}

// Current returns the word that the graph has now for a canonical word of any time.
func (j *Journal) Current(sort engine.SortID, word uint32) uint32 {
	switch def := &j.db.Program.Sorts[sort]; {
	case !def.HoldsIDs:
		return word
	case def.Kind == engine.Eq:
		return j.Leader(word, j.Unions.n)
	}
	return j.Intern(sort, contents.Of(j.db, sort, word), j.Current)
}

// Spellings is part of search.World.
func (p *Past) Spellings(sort engine.SortID, word uint32, limit int) ([]uint32, bool) {
	switch def := &p.db.Program.Sorts[sort]; {
	case !def.HoldsIDs:
		return []uint32{word}, true
	case def.Kind == engine.Eq:
		return p.readClasses().members(word, p.Unions, limit)
	}
	return p.readClasses().members(p.Current(sort, word), p.Journal.Unions.n, limit)
}

// Usable is part of search.World.
func (p *Past) Usable(id engine.TableID, row uint32, subsumed bool) bool {
	t := p.Table(id)
	if t.Deleted.n == 0 && t.Subsumed.n == 0 && p.db.Program.Tables[id].Kind != engine.Function {
		return true
	}
	words, born := t.Rows.Row(row), t.Rows.Cause(row).Epoch
	// A commit deletes, then merges, and then subsumes.
	isHidden := func(_ uint32, c Cause) bool { return c.Epoch >= born }
	isMerged := func(other uint32, c Cause) bool { return other > row && c.Rule == Commit }
	return !p.WasDeleted(id, words, born) && (subsumed || !p.overtaken(id, words, &t.Subsumed, isHidden)) &&
		(p.db.Program.Tables[id].Kind != engine.Function || !p.overtaken(id, words, &t.Rows, isMerged))
}

// WasDeleted reports whether a row that was written in an epoch had been deleted by then.
func (p *Past) WasDeleted(id engine.TableID, row []uint32, born uint32) bool {
	return p.overtaken(id, row, &p.Table(id).Deleted, func(_ uint32, c Cause) bool { return c.Epoch > born })
}

// overtaken reports whether a log has a later entry whose key, at its own time, was that of a row.
func (p *Past) overtaken(id engine.TableID, row []uint32, log *Log, later func(uint32, Cause) bool) bool {
	entries := p.Before(id, log)
	if entries.N == 0 {
		return false
	}
	keys := len(entries.Def.Inputs)
	key := row[:keys]
	for _, entry := range entries.Find(p.db.Program, p, p.CanonicalRow(id, key)) {
		if cause := log.Cause(entry); later(entry, cause) {
			then := p.AsOf(cause.Time)
			if slices.Equal(then.CanonicalRow(id, key), then.CanonicalRow(id, log.Row(entry)[:keys])) {
				return true
			}
		}
	}
	return false
}
