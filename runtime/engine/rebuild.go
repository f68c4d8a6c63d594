package engine

import (
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/table"
)

// rebuilder restores canonical ids and congruence after unions.
type rebuilder struct {
	db       *DB
	changed  []uint32 // the ids that this pass removes, and the containers whose contents changed
	marks    IDSet    // the same, as a set
	deferred []uint32 // pairs of ids to unite when the pass ends
	subsumed []uint32
	row      []uint32
}

func (r *rebuilder) reset() { r.marks, r.deferred = r.marks[:0], r.deferred[:0] }

// run makes passes until one finds no union. Each settles the containers, finds the
// rows that hold a changed id, and writes them again, by table and in row order.
func (r *rebuilder) run() {
	db := r.db
	for len(db.ids.Displaced) > 0 {
		classes := len(db.ids.Displaced) // containers are not charged, so that they stay older than those around them
		dirty := db.Containers.Rebuild(db.pool)
		r.changed = append(append(r.changed[:0], db.ids.Displaced...), dirty...)
		db.ids.Displaced = db.ids.Displaced[:0]

		if old, size := len(r.marks), db.ids.Len()/64+1; size > old {
			r.marks = arena.Reserve(r.marks, size-old)[:size]
			clear(r.marks[old:])
		}
		for _, id := range r.changed {
			r.marks[id>>6] |= 1 << (id & 63)
			db.ids.Flatten(id)
		}
		db.phase = rebuilding
		db.note(Rebuilding)
		rewritten := 0
		for _, t := range db.uses.Find(r.changed, r.marks, db.pool) {
			rows := t.TakeStale()
			rewritten += len(rows)
			r.rewrite(t, rows)
		}
		db.ids.Charge(r.changed[:classes], rewritten)
		db.applyStaged()
		db.phase = committing
		for _, id := range r.changed {
			r.marks[id>>6] = 0
		}
		for i := 0; i < len(r.deferred); i += 2 {
			db.ids.Union(r.deferred[i], r.deferred[i+1])
		}
		r.deferred = r.deferred[:0]
	}
}

// rewrite replaces rows by their canonical forms.
func (r *rebuilder) rewrite(t *Table, rows []uint32) {
	db, b := r.db, &r.db.batch
	db.touch(t)
	r.subsumed = r.subsumed[:0]
	for _, row := range rows {
		if t.State(row) == Subsumed {
			r.subsumed = append(r.subsumed, row)
		}
		t.Kill(row)
	}
	if db.rows -= len(rows); db.Deriver != nil && db.Deriver.Drops(t, rows) {
		for _, row := range rows {
			db.noteChange(t, row, Dead)
		}
		return
	}
	for len(rows) > 0 {
		part := rows[:min(len(rows), batchMatches)]
		rows = rows[len(part):]
		cols := b.Start(len(part), t.Stride)
		if db.pool.Worth(len(part), table.ParallelWriteRows) {
			db.pool.Ranges(len(part), func(_, lo, hi int) { r.canonicalize(t, part, lo, hi) })
		} else {
			r.canonicalize(t, part, 0, len(part))
		}
		if t.HasOutput() {
			b.Set(t.ID, cols...)
		} else {
			b.Construct(t.ID, cols...)
		}
	}
	for _, row := range r.subsumed {
		r.row = append(r.row[:0], t.Row(row)...)
		for c, word := range r.row {
			if t.IDMasks[c] != 0 {
				r.row[c] = db.ids.Find(word)
			}
		}
		db.subsume(t, r.row)
	}
}

// canonicalize fills places [lo, hi) of the batch's columns from t's rows.
// It has no branches, so that its cache misses overlap: a word that is not marked reads id 0.
func (r *rebuilder) canonicalize(t *Table, rows []uint32, lo, hi int) {
	marks, ids := r.marks, r.db.ids
	for c, mask := range t.IDMasks {
		values := r.db.batch.Values(Col(c))[lo:hi]
		if t.Kernels.Bind(t, c, rows[lo:hi], values); mask == 0 {
			continue
		}
		for i, word := range values {
			marked := -uint32(marks.Bit(word) & 1)
			values[i] = word&^marked | ids.Parent(word&marked)
		}
	}
}
