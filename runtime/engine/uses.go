package engine

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// useLists chains, for each id, the rows of any table that mention it, so that
// a small rebuild need not visit every table. Listing a row costs about as much
// as scanning it scanPerListing times, so a table's newest rows are scanned
// until that much has been spent on them, and only then listed.
type useLists struct {
	heads   []uint32 // by id: the place of its latest use, plus one
	entries []uint32 // triples: the previous head, a table, a row
	garbage int      // entries that no list reaches, or whose row has moved
	rows    int      // rows listed
	watched []*Table // the tables with rows that are not listed
	stale   []*Table
}

// tableUses is a table's share of that state.
type tableUses struct {
	indexed uint32 // rows listed
	entries int
	scanned int // the cost of scans since
	watched bool
	stale   []uint32
}

const (
	scanPerListing = 24
	scanOverhead   = 8  // of visiting a table, in rows
	rowsPerUse     = 16 // rows that can be scanned in the time of following one list
	maxUseWords    = 1 << 30
)

func (u *useLists) watch(t *Table) {
	if t.holdsIDs && !t.uses.watched {
		t.uses.watched = true
		u.watched = append(u.watched, t)
	}
}

// forget unlists a table whose rows have moved. Its old entries are harmless,
// since a use is only a candidate.
func (u *useLists) forget(t *Table) {
	u.garbage += t.uses.entries
	u.rows -= int(t.uses.indexed)
	t.uses.indexed, t.uses.entries, t.uses.scanned = 0, 0, 0
	u.watch(t)
}

func (u *useLists) reset() {
	*u = useLists{heads: u.heads[:0], entries: u.entries[:0], watched: u.watched[:0], stale: u.stale[:0]}
}

func (u *useLists) list(t *Table, ids int) {
	if old := len(u.heads); ids > old {
		u.heads = arena.Reserve(u.heads, ids-old)[:ids]
		clear(u.heads[old:])
	}
	before := len(u.entries)
	for row := t.uses.indexed; row < t.Len(); row++ {
		if t.states[row] == Dead {
			continue
		}
		u.entries = arena.Reserve(u.entries, 3*t.Stride)
		for c, id := range t.Row(row) {
			if t.IDMasks[c] != 0 {
				u.entries = append(u.entries, u.heads[id], uint32(t.id), row)
				u.heads[id] = uint32(len(u.entries) - 2)
			}
		}
	}
	u.rows += int(t.Len() - t.uses.indexed)
	t.uses.entries += (len(u.entries) - before) / 3
	t.uses.indexed, t.uses.scanned = t.Len(), 0
}

// findStale fills uses.stale of each table with a row that holds a marked id, and returns those tables.
func (db *DB) findStale(marked []uint32) []*Table {
	u := &db.uses
	if 3*u.garbage > max(1<<12, len(u.entries)/2) {
		for _, t := range db.used {
			u.forget(t)
		}
		u.heads, u.entries, u.garbage = u.heads[:0], u.entries[:0], 0
	}
	u.stale = u.stale[:0]
	if len(marked) > u.rows/rowsPerUse {
		for _, t := range db.used {
			if t.uses.indexed > 0 {
				db.scan(t, 0, t.uses.indexed)
			}
		}
	} else {
		db.followUses(marked)
	}

	watched := u.watched[:0]
	for _, t := range u.watched {
		unlisted := int(t.Len() - t.uses.indexed)
		db.scan(t, t.uses.indexed, t.Len())
		t.uses.scanned += unlisted + scanOverhead
		if t.uses.scanned/scanPerListing > unlisted && unlisted < (maxUseWords-len(u.entries))/(3*t.Stride) {
			u.list(t, db.ids.Len())
		}
		// A table that is being written stays watched: it is not touched again before the commit ends.
		if t.uses.watched = t.touched || t.uses.indexed < t.Len(); t.uses.watched {
			watched = append(watched, t)
		}
	}
	u.watched = watched
	return u.stale
}

// followUses consumes the lists of the ids: every row on them is about to be replaced.
func (db *DB) followUses(ids []uint32) {
	u := &db.uses
	for _, id := range ids {
		if int(id) >= len(u.heads) {
			continue
		}
		for at := u.heads[id]; at != 0; at = u.entries[at-1] {
			u.garbage++
			t, row := &db.Tables[u.entries[at]], u.entries[at+1]
			if row < t.uses.indexed && t.states[row] != Dead && t.mentions(row, id) {
				if len(t.uses.stale) == 0 {
					u.stale = append(u.stale, t)
				}
				t.uses.stale = append(t.uses.stale, row)
			}
		}
		u.heads[id] = 0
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
func (db *DB) scan(t *Table, lo, hi uint32) {
	before := len(t.uses.stale)
	if db.pool.Worth(int(hi-lo), parallelScanRows) {
		db.pool.Ranges(int(hi-lo), func(worker, from, to int) {
			w := db.workers[worker]
			w.keys = t.Def.Layout.Stale(t, db.marks, lo+uint32(from), lo+uint32(to), w.keys[:0])
		})
		for _, w := range db.workers {
			t.uses.stale = append(t.uses.stale, w.keys...)
		}
	} else {
		t.uses.stale = t.Def.Layout.Stale(t, db.marks, lo, hi, t.uses.stale)
	}
	if before == 0 && len(t.uses.stale) > 0 {
		db.uses.stale = append(db.uses.stale, t)
	}
}
