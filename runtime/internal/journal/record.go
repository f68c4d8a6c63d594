package journal

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/table"
)

// MostOffers is how many writes to one row in one iteration are kept for a merge that may need them all.
// One more is kept to show that there were more.
const MostOffers = 64

// batch is the matches whose actions are running.
type batch struct {
	rule   engine.RuleID
	sorts  []engine.SortID
	kept   bool // its frames
	pieces *[][]uint32
	// The frames before a piece, since matches are mostly asked for in order.
	piece, skipped int
}

func (b *batch) frame(match int) []uint32 {
	at, pieces := match*len(b.sorts), *b.pieces
	if at < b.skipped {
		b.piece, b.skipped = 0, 0
	}
	for at-b.skipped >= len(pieces[b.piece]) {
		b.piece, b.skipped = b.piece+1, b.skipped+len(pieces[b.piece])
	}
	return pieces[b.piece][at-b.skipped:][:len(b.sorts)]
}

// Applying is part of engine.Witness.
func (j *Journal) Applying(rule engine.RuleID, frames *[][]uint32) {
	j.ran, j.built = true, j.built[:0]
	j.batch = batch{rule: rule, sorts: j.db.Program.Rules[rule].Query.FrameSorts, kept: !j.evident[rule], pieces: frames}
}

// Cause returns that of the action that is running alone.
func (j *Journal) Cause() Cause {
	cause := Cause{Time: j.now, Rule: j.batch.rule}
	if cause.Rule >= 0 {
		cause.Frame = slices.Clone(j.batch.frame(j.db.Match))
		j.noteContainers(j.batch.sorts, cause.Frame)
	}
	return cause
}

// add logs a row that one match wrote.
func (j *Journal) add(log *Log, def *engine.TableDef, row []uint32, match int, fresh bool) {
	j.written = true
	log.add(row, 1, j.now, j.batch.rule, fresh)
	if def != nil {
		j.noteRows(def, row, len(row))
	}
	if j.batch.kept {
		frame := j.batch.frame(match)
		log.frames = append(arena.Reserve(log.frames, len(frame)), frame...)
		j.noteContainers(j.batch.sorts, frame)
	}
}

// Uniting is part of engine.Witness.
func (j *Journal) Uniting(a, b uint32) { j.named = append(j.named[:0], a, b) }

func (j *Journal) united(loser, leader uint32) {
	j.row, j.built = append(j.row[:0], loser, leader), j.built[:0]
	j.add(&j.Unions, nil, j.row, j.db.Match, false)
	if j.batch.rule == Caller {
		j.Unions.frames = append(j.Unions.frames, append(j.named, j.row...)[:2]...)
	}
}

// Put is part of engine.Witness.
func (j *Journal) Put(t *engine.Table, key []uint32, output, row uint32, added, fresh bool) {
	def := j.db.Def(t)
	if j.killed {
		j.nextEpoch()
	}
	switch {
	case def.Internal:
	case added && (j.phase == acting || fresh && t.HasOutput()):
		j.add(&j.Table(t.ID).Rows, def, t.Row(row), j.db.Match, fresh && t.HasOutput())
	case added && j.phase == committing && def.Deleted:
		j.merged(t, row) // the write had met a row that was then deleted
	case !added && !fresh && t.HasOutput():
		j.row = append(append(j.row[:0], key[:t.Keys]...), output)
		j.met(t, def, j.row, t.Output(row), j.db.Match)
	}
	if fresh && j.batch.rule == Caller && def.Kind == engine.Constructor {
		j.noteBuilt(t, row, added)
	}
}

// Wrote is part of engine.Witness.
func (j *Journal) Wrote(t *engine.Table, in *engine.Write, added int) {
	def := j.db.Def(t)
	if def.Internal {
		return
	}
	if j.killed {
		j.nextEpoch() // what is derived again does not rest on the rows that just went
	}
	if added > 0 && j.phase == acting {
		log, words := &j.Table(t.ID).Rows, t.Words()[(int(t.Len())-added)*t.Stride:]
		j.written = true
		log.add(words, added, j.now, j.batch.rule, in.Given == nil && t.HasOutput())
		if j.noteRows(def, words, t.Stride); j.batch.kept {
			j.addFrames(log, t, in, words, added)
		}
	}
	if in.Given == nil || added == in.N || def.Kind != engine.Function && !def.Deleted {
		return
	}
	for i, hit := range in.Hits {
		if hit != 0 && j.mayMatter(t, def, in.Outputs[i], in.Given[i]) {
			j.row = j.row[:0]
			for _, values := range in.Keys {
				j.row = append(j.row, values[i])
			}
			j.row = append(j.row, in.Given[i])
			j.met(t, def, j.row, in.Outputs[i], i)
		}
	}
}

// addFrames logs the match behind each new row, which is the first to have its key.
func (j *Journal) addFrames(log *Log, t *engine.Table, in *engine.Write, rows []uint32, added int) {
	first := len(log.frames)
	frames := arena.Reserve(log.frames, added*len(j.batch.sorts))
	for i, all := 0, added == in.N; added > 0; i, added = i+1, added-1 {
		switch {
		case all:
		case t.HasOutput():
			for in.Hits[i] != 0 {
				i++
			}
		default:
			i, rows = firstWithKey(in.Keys, i, rows), rows[t.Stride:]
		}
		for _, word := range j.batch.frame(i) { //nolint:staticcheck // a call of memmove costs more for so few
			frames = append(frames, word)
		}
	}
	log.frames = frames
	j.noteContainers(j.batch.sorts, frames[first:])
}

func firstWithKey(keys [][]uint32, i int, key []uint32) int {
	for c := len(keys) - 1; c >= 0; c-- {
		if values, word := keys[c], key[c]; values[i] != word {
			for values[i] != word {
				i++
			}
			c = len(keys)
		}
	}
	return i
}

// orders reports whether a merge is cheap, and just picks or combines bits, so that it can be tried out.
func (j *Journal) orders(t *engine.Table, def *engine.TableDef) bool {
	return j.idempotent[t.ID] && def.Pure != nil && !def.Deleted && j.db.Program.Sorts[def.Output].Kind <= engine.F64
}

// mayMatter reports whether a write to an occupied key may change anything.
func (j *Journal) mayMatter(t *engine.Table, def *engine.TableDef, stored, given uint32) bool {
	if stored == given {
		return !j.Idempotent(t.ID)
	}
	return j.phase != acting || !j.orders(t, def) || def.Pure(j.db.Worker(), stored, given) != stored || def.Pure(j.db.Worker(), given, stored) != stored
}

// met logs a write to an occupied key.
func (j *Journal) met(t *engine.Table, def *engine.TableDef, write []uint32, stored uint32, match int) {
	given := write[t.Keys]
	switch {
	case !j.mayMatter(t, def, stored, given):
	case def.Kind != engine.Function:
		if def.Deleted && j.phase == acting { // the union waits for the commit, which will find it by congruence
			j.add(&j.Table(t.ID).Rows, def, write, match, false)
		}
	case j.phase == rebuilding:
		j.merged(t, t.Find(write)) // this supersedes the two rows, even if the merge changes nothing
	case j.phase == acting:
		history := j.Table(t.ID)
		slot, isNew := history.slot(t.Find(write), j.now.Epoch)
		if j.orders(t, def) {
			if isNew {
				*slot = stored
			}
			before := *slot
			if *slot = def.Pure(j.db.Worker(), before, given); *slot == before {
				return
			}
		} else if *slot++; *slot > MostOffers+1 && !j.idempotent[t.ID] {
			return
		}
		j.add(&history.Offers, def, write, match, false)
	}
}

// slot returns a word that belongs to a row for one epoch, and starts as 0. While rules act, it counts
// the row's offers, or holds what they have made of it. In a commit it is its place in Rows, plus one.
func (t *Table) slot(row, epoch uint32) (word *uint32, isNew bool) {
	if old, size := len(t.slots), 2*int(row)+2; size > old {
		t.slots = arena.Reserve(t.slots, size-old)[:size]
	}
	slot := t.slots[2*int(row):]
	if isNew = slot[0] != epoch; isNew {
		slot[0], slot[1] = epoch, 0
	}
	return &slot[1], isNew
}

// merged logs the output that a row has now.
func (j *Journal) merged(t *engine.Table, row uint32) {
	history, def := j.Table(t.ID), j.db.Def(t)
	if slot, isNew := history.slot(row, j.now.Epoch); isNew {
		j.add(&history.Rows, def, t.Row(row), 0, false)
		*slot = history.Rows.n
	} else {
		copy(history.Rows.Row(*slot-1), t.Row(row))
		j.noteRows(def, t.Row(row), t.Stride)
	}
}

// Changed is part of engine.Witness.
func (j *Journal) Changed(t *engine.Table, row uint32, to table.State) {
	switch history := j.Table(t.ID); {
	case j.db.Def(t).Internal:
	case to == engine.Live:
		j.merged(t, row)
	case to == engine.Subsumed:
		j.add(&history.Subsumed, j.db.Def(t), t.Row(row)[:t.Keys], 0, false)
	case j.phase == rebuilding:
		// A derived row goes in place of being rewritten. The row that it would have met stays.
		j.written = true
		history.Deleted.add(t.Row(row)[:t.Keys], 1, Time{j.now.Epoch, j.stored}, Commit, false)
	default:
		j.written, j.killed = true, j.phase == acting
		j.noteRows(j.db.Def(t), t.Row(row), t.Stride)
		history.Deleted.add(t.Row(row)[:t.Keys], 1, j.now, Commit, false)
	}
}

// Built is a constructor row that the caller has asked for.
type Built struct {
	Table engine.TableID
	Row   []uint32
}

// mostBuilt bounds the list of them.
const mostBuilt = 1 << 12

func (j *Journal) noteBuilt(t *engine.Table, row uint32, added bool) {
	if j.pos != "" || !j.ran && j.Unions.n == 0 || added && len(j.built) == 0 {
		return
	}
	if len(j.built) == mostBuilt {
		j.built = slices.Delete(j.built, 0, mostBuilt/2)
	}
	j.noteRows(j.db.Def(t), t.Row(row), t.Stride)
	j.built = append(j.built, Built{t.ID, slices.Clone(t.Row(row))})
}

// Built returns the latest terms that the Go API was asked for since the last union or rule. The
// class that it returned for one may have been made for another, which says less to the caller.
func (j *Journal) Built() []Built { return j.built }
