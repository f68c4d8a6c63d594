package engine

import (
	"cmp"
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// rebuild restores canonical ids and congruence. Each pass settles the
// containers, finds the rows that hold a displaced id or a changed container,
// and writes them again, by table and in row order.
func (db *DB) rebuild() {
	for len(db.ids.Displaced) > 0 {
		dirty := db.Containers.Rebuild(db.pool)
		changed := append(append(db.changedIDs[:0], db.ids.Displaced...), dirty...)
		db.changedIDs, db.ids.Displaced = changed, db.ids.Displaced[:0]

		if old, size := len(db.marks), db.ids.Len()/64+1; size > old {
			db.marks = arena.Reserve(db.marks, size-old)[:size]
			clear(db.marks[old:])
		}
		for _, id := range changed {
			db.marks[id>>6] |= 1 << (id & 63)
			db.ids.Flatten(id)
		}
		stale := db.findStale(changed)
		slices.SortFunc(stale, func(a, b *Table) int { return cmp.Compare(a.id, b.id) })
		db.rebuilding = true
		for _, t := range stale {
			db.rewrite(t)
		}
		db.applyStaged()
		db.rebuilding = false
		for _, id := range changed {
			db.marks[id>>6] = 0
		}
		for i := 0; i < len(db.deferred); i += 2 {
			db.ids.Union(db.deferred[i], db.deferred[i+1])
		}
		db.deferred = db.deferred[:0]
	}
}

// rewrite replaces t's stale rows by their canonical forms.
func (db *DB) rewrite(t *Table) {
	if !t.touched {
		db.touch(t)
	}
	rows := t.uses.stale
	hidden := db.hiddenRows[:0]
	if t.subsumed > 0 {
		for _, row := range rows {
			if t.states[row] == Subsumed {
				hidden = append(hidden, row)
			}
		}
	}
	for _, row := range rows {
		t.states[row] = Dead
	}
	t.dead, t.subsumed, db.rows = t.dead+len(rows), t.subsumed-len(hidden), db.rows-len(rows)

	b, cols := &db.batch, db.firstCols(t.Stride)
	for rest := rows; len(rest) > 0; {
		part := rest[:min(len(rest), batchMatches)]
		rest = rest[len(part):]
		b.start(len(part))
		for range cols {
			b.Temp()
		}
		if db.pool.Worth(len(part), parallelWriteRows) {
			db.pool.Ranges(len(part), func(_, lo, hi int) { db.canonicalize(t, part, lo, hi) })
		} else {
			db.canonicalize(t, part, 0, len(part))
		}
		if t.hasOutput() {
			b.Set(t.id, cols...)
		} else {
			b.Construct(t.id, cols...)
		}
	}
	for _, row := range hidden {
		b.row = append(b.row[:0], t.Row(row)...)
		for c, word := range b.row {
			if t.IDMasks[c] != 0 {
				b.row[c] = db.ids.Find(word)
			}
		}
		db.subsume(t, b.row)
	}
	db.hiddenRows, t.uses.stale = hidden, rows[:0]
}

// canonicalize fills places [lo, hi) of the batch's columns from t's rows.
// It has no branches, so that its cache misses overlap: a word that is not marked reads id 0.
func (db *DB) canonicalize(t *Table, rows []uint32, lo, hi int) {
	marks, ids, stride := db.marks, db.ids, t.Stride
	for c, mask := range t.IDMasks {
		words, values := t.words[c:], db.batch.columns[c].values[lo:hi]
		for i, row := range rows[lo:hi] {
			values[i] = words[int(row)*stride]
		}
		if mask == 0 {
			continue
		}
		for i, word := range values {
			marked := -uint32(marks.Bit(word) & 1)
			values[i] = word&^marked | ids.Parent(word&marked)
		}
	}
}
