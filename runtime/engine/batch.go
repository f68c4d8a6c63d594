package engine

import (
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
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
}

// Col names a column of a Batch: a value for each match. The first are the frame's.
type Col int32

type batchColumn struct {
	values  []uint32
	uniform bool // the same for every match
}

// load starts a batch from n rows of the given width.
func (b *Batch) load(rows []uint32, n, width int, pool *par.Pool) {
	b.start(n)
	for range width {
		b.Temp()
	}
	if pool.Worth(n, parallelWriteRows) {
		pool.Ranges(n, func(_, lo, hi int) { b.transpose(rows, lo, hi) })
	} else {
		b.transpose(rows, 0, n)
	}
}

func (b *Batch) start(n int) {
	b.arena.Reset()
	b.n, b.columns = n, b.columns[:0]
}

func (b *Batch) transpose(rows []uint32, lo, hi int) {
	width := len(b.columns)
	for c := range b.columns {
		values, at := b.columns[c].values[lo:hi], lo*width+c
		for i := range values {
			values[i] = rows[at]
			at += width
		}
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

// newWrite makes the batch's one Write ready for the keys.
func (b *Batch) newWrite(keys []Col, given []uint32, outputs Col) *Write {
	in := &b.write
	in.N, in.Given, in.Outputs, in.Keys = b.n, given, b.Values(outputs), in.Keys[:0]
	for _, c := range keys {
		in.Keys = append(in.Keys, b.Values(c))
	}
	in.prepare()
	return in
}

// put finds or adds the keys, and returns the column of their outputs.
func (b *Batch) put(t *Table, keys []Col, given []uint32) Col {
	outputs := b.Temp()
	if b.n == 0 {
		return outputs
	}
	if !b.Worker.db.write(t, b.newWrite(keys, given, outputs)) {
		b.n = 0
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
	if t.Def.Kind != Function && !t.Def.Deleted {
		for i, id := range stored {
			db.union(id, given[i])
		}
		return
	}
	for i, output := range stored {
		if b.write.Hits[i] != 0 && t.stagesCollision(output, given[i]) {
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
func (b *Batch) Delete(table TableID, key ...Col) {
	db := b.Worker.db
	t := &db.Tables[table]
	if b.n == 0 || t.visible == 0 {
		return
	}
	rows := b.Values(b.Temp())
	in := b.newWrite(key, nil, b.Temp())
	if db.pool.Worth(b.n, parallelWriteRows) {
		db.pool.Ranges(b.n, func(worker, lo, hi int) { db.workers[worker].findAll(t, in, rows, lo, hi) })
	} else {
		b.Worker.findAll(t, in, rows, 0, b.n)
	}
	staged := db.stage(t)
	staged.deletes = arena.Reserve(staged.deletes, len(rows))
	for _, row := range rows {
		if row < t.visible {
			staged.deletes = append(staged.deletes, row)
		}
	}
}

// findAll looks up the keys [lo, hi) of in.
func (w *Worker) findAll(t *Table, in *Write, rows []uint32, lo, hi int) {
	w.key = arena.Resize(w.key, t.Keys)
	for p := range w.probe(t, in, lo, hi) {
		copy(rows[p.First:], p.Rows[:p.N])
		for _, k := range p.Missed[:p.Misses] {
			i := p.First + int(k)
			for c, values := range in.Keys {
				w.key[c] = values[i]
			}
			rows[i] = t.find(w.key)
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

// Insert stages n rows at top level: keys for a constructor or relation, whole rows for a function.
func (db *DB) Insert(table TableID, rows []uint32, n int) {
	t := &db.Tables[table]
	if t.Def.Kind == Function {
		db.Assign(table, rows, n)
		return
	}
	db.reserveForLoad(t, n)
	db.inBatches(rows, n, t.Keys, func(b *Batch, key []Col) { b.Construct(table, key...) })
}

// Assign stages n whole rows at top level.
func (db *DB) Assign(table TableID, rows []uint32, n int) {
	t := &db.Tables[table]
	db.reserveForLoad(t, n)
	db.inBatches(rows, n, t.Stride, func(b *Batch, row []Col) { b.Set(table, row...) })
}

// Remove stages the deletion of n keys at top level.
func (db *DB) Remove(table TableID, keys []uint32, n int) {
	db.inBatches(keys, n, db.Tables[table].Keys, func(b *Batch, key []Col) { b.Delete(table, key...) })
}

// reserveForLoad sizes a table once for a load that at least doubles it.
func (db *DB) reserveForLoad(t *Table, n int) {
	if n > len(t.states) && n < db.maxRows/2 {
		db.reserve(t, n)
	}
}

func (db *DB) inBatches(rows []uint32, n, width int, step func(b *Batch, cols []Col)) {
	defer db.pool.Stop()
	cols := db.firstCols(width)
	for lo := 0; lo < n; lo += batchMatches {
		db.batch.load(rows[lo*width:], min(batchMatches, n-lo), width, db.pool)
		step(&db.batch, cols)
	}
}

// firstCols returns the columns 0 to n-1.
func (db *DB) firstCols(n int) []Col {
	for len(db.cols) < n {
		db.cols = append(db.cols, Col(len(db.cols)))
	}
	return db.cols[:n]
}
