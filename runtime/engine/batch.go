package engine

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/columns"
	"github.com/joingen/joingen/runtime/internal/table"
)

// Batch runs a rule's actions a step at a time over many matches, so that a
// step's cache misses overlap and its work can be split across threads.
type Batch struct {
	// Worker is for the primitives.
	Worker *Worker

	columns.Columns
	write Write

	metered, cut bool // a limit may end it early, and has
	// While postponing, writes that must not happen twice wait in sets, until it is known which matches finish.
	postponing bool
	sets       []postponedSet
}

type postponedSet struct {
	table TableID
	n     int
	row   []Col
}

// Col names a column of a Batch: a value for each match. The first are the frame's.
type Col = columns.Col

// batchMatches is how many matches run each action before any runs the next. It
// decides the order of rows and ids, so it does not depend on the number of threads.
const batchMatches = 8192

// apply runs a rule's actions, and returns how many matches finished.
func (b *Batch) apply(rule *Rule) int {
	db := b.Worker.db
	b.metered, b.cut, b.postponing = db.runner.meter.On, false, rule.Query.Counted && db.runner.resumable
	b.sets = b.sets[:0]
	rule.Apply(b)
	finished := b.N
	b.postponing = false
	for _, set := range b.sets {
		if b.N = finished; db.incurable() {
			b.N = set.n
		}
		b.Set(set.table, set.row...)
	}
	return finished
}

// keysOf makes the batch's one Write hold the keys.
func (b *Batch) keysOf(keys []Col) *Write {
	in := &b.write
	in.N, in.Keys = b.N, in.Keys[:0]
	for _, c := range keys {
		in.Keys = append(in.Keys, b.Values(c))
	}
	return in
}

// put finds or adds the keys, and returns the column of their outputs.
func (b *Batch) put(t *Table, keys []Col, given []uint32) Col {
	db, outputs := b.Worker.db, b.Temp()
	if b.N == 0 || !db.reserve(t, b.N) {
		b.N = 0
		return outputs
	}
	in := b.keysOf(keys)
	in.Given, in.Outputs, in.Fresh = given, b.Values(outputs), uint32(db.ids.Len())
	added := t.Write(in, db.pool)
	if db.Witness != nil {
		db.Witness.Wrote(t, in, added)
	}
	if added > 0 {
		db.rows, db.changes.updated = db.rows+added, true
		if given == nil && t.HasOutput() {
			db.ids.Fresh(added)
		}
	}
	return outputs
}

// Construct finds or adds rows of a constructor or relation, and returns their ids.
func (b *Batch) Construct(table TableID, key ...Col) Col {
	if b.Single(key) {
		return b.Const(b.Worker.Construct(table, b.At(0, key)...))
	}
	return b.put(&b.Worker.db.Tables[table], key, nil)
}

// Set writes whole rows: a function's by merging, a constructor's by union.
func (b *Batch) Set(table TableID, row ...Col) {
	db := b.Worker.db
	t := &db.Tables[table]
	if b.postponing && db.Def(t).Kind == Function {
		b.sets = append(b.sets, postponedSet{table, b.N, slices.Clone(row)})
		return
	}
	if b.N == 1 {
		b.Worker.Set(table, b.At(0, row)...)
		return
	}
	given := b.Values(row[t.Keys])
	stored := b.Values(b.put(t, row[:t.Keys], given))
	if db.Def(t).Kind != Function && !db.Def(t).Deleted {
		for i, id := range stored {
			db.Match = i
			db.union(id, given[i])
		}
		return
	}
	hits, always, waiting := b.write.Hits, db.stagesCollision(t, 0, 0), 0
	for i, output := range stored {
		if !always && output == given[i] {
			hits[i] = 0
		}
		waiting += int(hits[i])
	}
	if waiting == 0 {
		return
	}
	staged := db.stage(t)
	first := len(staged.Rows)
	staged.Rows = arena.Reserve(staged.Rows, (waiting+1)*len(row))[:first+waiting*len(row)]
	for c, col := range row {
		rows, at := staged.Rows[:cap(staged.Rows)], first+c
		for i, word := range b.Values(col) {
			rows[at] = word
			at += int(hits[i]) * len(row)
		}
	}
}

// Union merges the classes of two columns.
func (b *Batch) Union(x, y Col) {
	others := b.Values(y)
	for i, id := range b.Values(x) {
		b.Worker.db.Match = i
		b.Worker.db.union(id, others[i])
	}
}

// Delete stages the removal of rows.
func (b *Batch) Delete(id TableID, key ...Col) {
	db := b.Worker.db
	t := &db.Tables[id]
	if b.N == 0 || t.Visible() == 0 {
		return
	}
	rows, keys := b.Values(b.Temp()), b.keysOf(key).Keys
	if db.pool.Worth(b.N, table.ParallelWriteRows) {
		db.pool.Ranges(b.N, func(_, lo, hi int) {
			part := make([][]uint32, len(keys))
			for c, values := range keys {
				part[c] = values[lo:hi]
			}
			t.Kernels.Probe(t, part, rows[lo:hi])
		})
	} else {
		t.Kernels.Probe(t, keys, rows)
	}
	staged := db.stage(t)
	staged.deletes = arena.Reserve(staged.deletes, len(rows))
	for _, row := range rows {
		if row < t.Visible() {
			staged.deletes = append(staged.deletes, row)
		}
	}
}

// Subsume stages hiding rows.
func (b *Batch) Subsume(table TableID, key ...Col) {
	for i := range b.N {
		b.Worker.db.Match = i
		b.Worker.Subsume(table, b.At(i, key)...)
	}
}

// Lookup returns the outputs of a function. A missing row is an error at pos.
func (b *Batch) Lookup(pos string, table TableID, key ...Col) Col {
	outputs := b.Temp()
	values := b.Values(outputs)
	for i := range values {
		var found bool
		if values[i], found = b.Worker.Lookup(table, b.At(i, key)...); !found {
			b.Worker.Missing(pos, table)
			b.EndAt(i)
			break
		}
	}
	return outputs
}

// EndAt ends match i, which has failed, and the later ones.
func (b *Batch) EndAt(i int) {
	db := b.Worker.db
	if db.Match = i; db.Witness != nil && db.err != nil {
		db.Witness.Failed(db.err, nil, nil, 0)
	}
	if b.N, db.Match = i, 0; !b.cut {
		b.cut = true
		db.runner.meter.Grant() // for the remaining actions of the earlier matches
	}
}

// Panic raises the program's own error.
func (b *Batch) Panic(pos, message string) {
	if b.N > 0 {
		b.Worker.Panic(pos, message)
		b.N = 0
	}
}
