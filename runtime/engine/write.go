package engine

import "github.com/joingen/joingen/runtime/internal/arena"

// Write is a batch of keys to find or add. New rows, and their fresh ids, are
// numbered in order of first appearance however many threads do the work.
type Write struct {
	N    int
	Keys [][]uint32 // by column
	// Given holds the outputs of new rows. If it is nil they get ids counting up from Fresh.
	Given []uint32
	Fresh uint32

	Hashes []uint32
	// For a table with outputs, the stored output of each key, and 1 if it was already there.
	Outputs []uint32
	Hits    []uint8

	shards  []shard
	added   rankedBits
	earlier []uint32 // for a key that is not the first of its kind: the place of an earlier one
}

// prepare makes room for the results of N keys.
func (in *Write) prepare() {
	in.Hashes = arena.Resize(in.Hashes, in.N+scanAhead)[:in.N]
	in.Hits = arena.Resize(in.Hits, in.N)
}

// write finds or adds in.Keys, and reports false if t is full.
func (db *DB) write(t *Table, in *Write) bool {
	if !db.reserve(t, in.N) {
		return false
	}
	in.Fresh = uint32(db.ids.Len())
	before, after := t.Len(), t.Len()
	if db.pool.Worth(in.N, parallelWriteRows) {
		after = db.insertInParallel(t, in)
	} else {
		for p := range db.main.probe(t, in, 0, in.N) {
			after = t.Def.Layout.Insert(t, in, p, after)
		}
	}
	if added := int(after - before); added > 0 {
		t.extend(after)
		db.rows += added
		db.changed = true
		if in.Given == nil && t.hasOutput() {
			db.ids.Fresh(added)
		}
	}
	return true
}
