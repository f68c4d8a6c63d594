package engine

import (
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/table"
)

// Batch runs a rule's actions a step at a time over many matches, so that a
// step's cache misses overlap and its work can be split across threads.
type Batch struct {
	// Worker is for the primitives.
	Worker *Worker

	n       int
	columns []batchColumn
	arena   arena.Arena
	write   Write
	row     []uint32
	first   []Col // those that the batch started with
}

// Col names a column of a Batch: a value for each match. The first are the frame's.
type Col int32

type batchColumn struct {
	values  []uint32
	uniform bool // the same for every match
}

// batchMatches is how many matches run each action before any runs the next. It
// decides the order of rows and ids, so it does not depend on the number of threads.
const batchMatches = 8192

// load starts a batch from the first n rows, of the given width, that the pieces hold.
func (b *Batch) load(pieces [][]uint32, n, width int) []Col {
	cols := b.start(n, width)
	if pool := b.Worker.db.pool; pool.Worth(n, table.ParallelWriteRows) {
		pool.Ranges(n, func(_, lo, hi int) { b.transpose(pieces, lo, hi) })
	} else {
		b.transpose(pieces, 0, n)
	}
	return cols
}

// start starts a batch with so many columns, and returns them.
func (b *Batch) start(n, width int) []Col {
	b.arena.Reset()
	b.n, b.columns, b.first = n, b.columns[:0], b.first[:0]
	for range width {
		b.first = append(b.first, b.Temp())
	}
	return b.first
}

func (b *Batch) transpose(pieces [][]uint32, lo, hi int) {
	width, first := len(b.columns), 0
	for i := 0; first < hi && width > 0; i++ {
		end := first + len(pieces[i])/width
		if from := max(lo, first); from < end {
			var room [8][]uint32
			columns := room[:0]
			for _, column := range b.columns {
				columns = append(columns, column.values[from:min(hi, end)])
			}
			arena.Deinterleave(columns, pieces[i][(from-first)*width:])
		}
		first = end
	}
}

// Temp returns a new column with undefined values.
func (b *Batch) Temp() Col {
	b.columns = append(b.columns, batchColumn{values: b.arena.Alloc(b.n)})
	return Col(len(b.columns) - 1)
}

// Const returns a column that repeats a word.
func (b *Batch) Const(word uint32) Col {
	c := b.Temp()
	column := &b.columns[c]
	column.uniform = true
	for i := range column.values {
		column.values[i] = word
	}
	return c
}

// Values returns a column's values for the matches that are still running.
func (b *Batch) Values(c Col) []uint32 { return b.columns[c].values[:b.n] }

// at returns the values of match i, valid until the next call.
func (b *Batch) at(i int, cols []Col) []uint32 {
	b.row = b.row[:0]
	for _, c := range cols {
		b.row = append(b.row, b.columns[c].values[i])
	}
	return b.row
}

// single reports whether one row stands for the whole batch.
func (b *Batch) single(cols []Col) bool {
	if b.n <= 1 {
		return b.n == 1
	}
	for _, c := range cols {
		if !b.columns[c].uniform {
			return false
		}
	}
	return true
}

// keysOf makes the batch's one Write hold the keys.
func (b *Batch) keysOf(keys []Col) *Write {
	in := &b.write
	in.N, in.Keys = b.n, in.Keys[:0]
	for _, c := range keys {
		in.Keys = append(in.Keys, b.Values(c))
	}
	return in
}

// put finds or adds the keys, and returns the column of their outputs.
func (b *Batch) put(t *Table, keys []Col, given []uint32) Col {
	db, outputs := b.Worker.db, b.Temp()
	if b.n == 0 || !db.reserve(t, b.n) {
		b.n = 0
		return outputs
	}
	in := b.keysOf(keys)
	in.Given, in.Outputs, in.Fresh = given, b.Values(outputs), uint32(db.ids.Len())
	if added := t.Write(in, db.pool); added > 0 {
		db.rows, db.changes.updated = db.rows+added, true
		if given == nil && t.HasOutput() {
			db.ids.Fresh(added)
		}
	}
	return outputs
}

// Construct finds or adds rows of a constructor or relation, and returns their ids.
func (b *Batch) Construct(table TableID, key ...Col) Col {
	if b.single(key) {
		return b.Const(b.Worker.Construct(table, b.at(0, key)...))
	}
	return b.put(&b.Worker.db.Tables[table], key, nil)
}

// Set writes whole rows: a function's by merging, a constructor's by union.
func (b *Batch) Set(table TableID, row ...Col) {
	if b.n == 1 {
		b.Worker.Set(table, b.at(0, row)...)
		return
	}
	db := b.Worker.db
	t := &db.Tables[table]
	given := b.Values(row[t.Keys])
	stored := b.Values(b.put(t, row[:t.Keys], given))
	if db.Def(t).Kind != Function && !db.Def(t).Deleted {
		for i, id := range stored {
			db.union(id, given[i])
		}
		return
	}
	for i, output := range stored {
		if b.write.Hits[i] != 0 && db.stagesCollision(t, output, given[i]) {
			staged := db.stage(t)
			staged.rows = append(arena.Reserve(staged.rows, len(row)), b.at(i, row)...)
		}
	}
}

// Union merges the classes of two columns.
func (b *Batch) Union(x, y Col) {
	others := b.Values(y)
	for i, id := range b.Values(x) {
		b.Worker.db.union(id, others[i])
	}
}

// Delete stages the removal of rows.
func (b *Batch) Delete(id TableID, key ...Col) {
	db := b.Worker.db
	t := &db.Tables[id]
	if b.n == 0 || t.Visible() == 0 {
		return
	}
	rows, keys := b.Values(b.Temp()), b.keysOf(key).Keys
	if db.pool.Worth(b.n, table.ParallelWriteRows) {
		db.pool.Ranges(b.n, func(_, lo, hi int) {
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
	for i := range b.n {
		b.Worker.Subsume(table, b.at(i, key)...)
	}
}

// Lookup returns the outputs of a function. A missing row is an error at pos.
func (b *Batch) Lookup(pos string, table TableID, key ...Col) Col {
	outputs := b.Temp()
	values := b.Values(outputs)
	for i := range values {
		var found bool
		if values[i], found = b.Worker.Lookup(table, b.at(i, key)...); !found {
			b.Worker.Missing(pos, table)
			b.n = i
			break
		}
	}
	return outputs
}

// EndAt ends match i, which has failed, and the later ones.
func (b *Batch) EndAt(i int) { b.n = i }

// Panic raises the program's own error.
func (b *Batch) Panic(pos, message string) {
	if b.n > 0 {
		b.Worker.db.panicked(pos, message)
		b.n = 0
	}
}
