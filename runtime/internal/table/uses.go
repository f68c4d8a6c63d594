package table

import (
	"cmp"
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Uses finds the rows that mention given ids, which a rebuild must write again.
//
// It can scan a table, or follow lists of the rows that use each id. The lists span
// all tables, so a small rebuild need not visit thousands of them. Adding a row to
// the lists takes about as long as scanning it scanPerListing times, so a table's
// newest rows are scanned until that much has been spent on them, and only then listed.
type Uses struct {
	// Keep means that a scope is open, so a row or an id that is gone may come back.
	Keep bool

	heads   []uint32 // by id: the place of its latest use, plus one
	entries []uint32 // triples: the previous head, a table, a row
	garbage int      // entries that no list reaches, or whose row has moved
	rows    int      // rows listed
	tables  []*Table // all that hold ids and have had a row
	watched []*Table // those of them with rows that are not listed
	stale   []*Table
	found   [][]uint32 // by worker
}

// listing is a table's share of that state.
type listing struct {
	listed  uint32 // rows
	entries int
	scanned int // the cost of scans since
	place   int // in Uses.tables, plus one
	watched bool
	stale   []uint32
}

const (
	scanPerListing = 24
	scanOverhead   = 8  // of visiting a table, in rows
	rowsPerUse     = 16 // rows that can be scanned in the time of following one list
	maxUseWords    = 1 << 30
)

// Watch must be called before rows are added to a table that holds ids.
func (u *Uses) Watch(t *Table) {
	if t.uses.watched {
		return
	}
	if t.uses.place == 0 {
		u.tables = append(u.tables, t)
		t.uses.place = len(u.tables)
	}
	t.uses.watched = true
	u.watched = append(u.watched, t)
}

// Forget unlists a table whose rows have moved. Its old entries are harmless,
// since a use is only a candidate.
func (u *Uses) Forget(t *Table) {
	if t.uses.place == 0 {
		return
	}
	u.garbage += t.uses.entries
	u.rows -= int(t.uses.listed)
	t.uses.listed, t.uses.entries, t.uses.scanned = 0, 0, 0
	u.Watch(t)
}

// Reset forgets every table, each of which must be Reset too, and keeps the memory.
func (u *Uses) Reset() {
	*u = Uses{heads: u.heads[:0], entries: u.entries[:0], tables: u.tables[:0], watched: u.watched[:0], stale: u.stale[:0]}
}

// Bytes returns the memory in use.
func (u *Uses) Bytes() int64 { return 4 * int64(len(u.heads)+len(u.entries)) }

// TakeStale returns the rows of t that Find found, ascending. They are valid until the next Find.
func (t *Table) TakeStale() []uint32 {
	rows := t.uses.stale
	t.uses.stale = rows[:0]
	return rows
}

func (u *Uses) list(t *Table, ids int) {
	if old := len(u.heads); ids > old {
		u.heads = arena.Reserve(u.heads, ids-old)[:ids]
		clear(u.heads[old:])
	}
	before := len(u.entries)
	for row := t.uses.listed; row < t.Len(); row++ {
		if t.states[row] == Dead && row >= t.scope.Rows {
			continue
		}
		u.entries = arena.Reserve(u.entries, 3*t.Stride)
		for c, id := range t.Row(row) {
			if t.IDMasks[c] != 0 {
				u.entries = append(u.entries, u.heads[id], uint32(t.uses.place), row)
				u.heads[id] = uint32(len(u.entries) - 2)
			}
		}
	}
	u.rows += int(t.Len() - t.uses.listed)
	t.uses.entries += (len(u.entries) - before) / 3
	t.uses.listed, t.uses.scanned = t.Len(), 0
}

// Find returns the tables, in order, with a row that holds a marked id. The ids come
// both as a list and as a set. The caller must kill every row that TakeStale then gives it.
func (u *Uses) Find(marked []uint32, marks IDSet, pool *par.Pool) []*Table {
	if 3*u.garbage > max(1<<12, len(u.entries)/2) {
		for _, t := range u.tables {
			u.Forget(t)
		}
		u.heads, u.entries, u.garbage = u.heads[:0], u.entries[:0], 0
	}
	u.stale = u.stale[:0]
	if len(marked) > u.rows/rowsPerUse {
		for _, t := range u.tables {
			if t.uses.listed > 0 {
				u.scan(t, marks, 0, t.uses.listed, pool)
			}
		}
	} else {
		u.follow(marked)
	}

	watched := u.watched[:0]
	for _, t := range u.watched {
		unlisted := int(t.Len() - t.uses.listed)
		u.scan(t, marks, t.uses.listed, t.Len(), pool)
		t.uses.scanned += unlisted + scanOverhead
		if t.uses.scanned/scanPerListing > unlisted && unlisted < (maxUseWords-len(u.entries))/(3*t.Stride) {
			u.list(t, 64*len(marks))
		}
		if t.uses.watched = t.uses.listed < t.Len(); t.uses.watched {
			watched = append(watched, t)
		}
	}
	u.watched = watched
	slices.SortFunc(u.stale, func(a, b *Table) int { return cmp.Compare(a.ID, b.ID) })
	return u.stale
}

// follow consumes the lists of the ids: every row on them is about to be replaced.
func (u *Uses) follow(ids []uint32) {
	for _, id := range ids {
		if int(id) >= len(u.heads) {
			continue
		}
		for at := u.heads[id]; at != 0; at = u.entries[at-1] {
			u.garbage++
			t, row := u.tables[u.entries[at]-1], u.entries[at+1]
			if row < t.uses.listed && t.states[row] != Dead && t.mentions(row, id) {
				if len(t.uses.stale) == 0 {
					u.stale = append(u.stale, t)
				}
				t.uses.stale = append(t.uses.stale, row)
			}
		}
		if !u.Keep {
			u.heads[id] = 0
		}
	}
	for _, t := range u.stale {
		slices.Sort(t.uses.stale)
		t.uses.stale = slices.Compact(t.uses.stale)
	}
}

func (t *Table) mentions(row, id uint32) bool {
	for c, word := range t.Row(row) {
		if word&t.IDMasks[c] == id {
			return true
		}
	}
	return false
}

// scan adds the stale rows of [lo, hi) to those found so far, which lie before lo.
func (u *Uses) scan(t *Table, marks IDSet, lo, hi uint32, pool *par.Pool) {
	before := len(t.uses.stale)
	if pool.Worth(int(hi-lo), parallelScanRows) {
		if len(u.found) != pool.Workers() {
			u.found = make([][]uint32, pool.Workers())
		}
		pool.Ranges(int(hi-lo), func(worker, from, to int) {
			u.found[worker] = t.Kernels.Stale(t, marks, lo+uint32(from), lo+uint32(to), u.found[worker][:0])
		})
		for _, rows := range u.found {
			t.uses.stale = append(t.uses.stale, rows...)
		}
	} else {
		t.uses.stale = t.Kernels.Stale(t, marks, lo, hi, t.uses.stale)
	}
	if before == 0 && len(t.uses.stale) > 0 {
		u.stale = append(u.stale, t)
	}
}
