package engine

// This file holds the top-level actions on many rows.

// Insert stages n rows at top level: keys for a constructor or relation, whole rows for a function.
func (db *DB) Insert(table TableID, rows []uint32, n int) {
	t := &db.Tables[table]
	if db.Def(t).Kind == Function {
		db.Assign(table, rows, n)
		return
	}
	db.reserveForLoad(t, n)
	db.InBatches(rows, n, t.Keys, func(b *Batch, key []Col) { b.Construct(table, key...) })
}

// Assign stages n whole rows at top level.
func (db *DB) Assign(table TableID, rows []uint32, n int) {
	t := &db.Tables[table]
	db.reserveForLoad(t, n)
	db.InBatches(rows, n, t.Stride, func(b *Batch, row []Col) { b.Set(table, row...) })
}

// Clear stages the deletion of every row at top level.
func (db *DB) Clear(table TableID) {
	t := &db.Tables[table]
	staged := db.stage(t)
	for row := range t.Visible() {
		staged.deletes = append(staged.deletes, row)
	}
}

// reserveForLoad sizes a table once for a load that at least doubles it.
func (db *DB) reserveForLoad(t *Table, n int) {
	if n > int(t.Len()) && n < db.maxRows/2 {
		db.reserve(t, n)
	}
}

// InBatches runs a step of actions on n tuples at top level.
func (db *DB) InBatches(rows []uint32, n, width int, step func(b *Batch, cols []Col)) {
	defer db.pool.Stop()
	for lo := 0; lo < n; lo += batchMatches {
		step(&db.batch, db.batch.Load([][]uint32{rows[lo*width : n*width]}, min(batchMatches, n-lo), width, db.pool))
	}
}
