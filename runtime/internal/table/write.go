package table

import (
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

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
	added   Ranks
	earlier []uint32 // for a key that is not the first of its kind: the place of an earlier one
}

// ParallelWriteRows is the size from which a batch is split across threads.
const ParallelWriteRows = 2048

// Write finds or adds in.Keys, for which room is reserved, and returns how many rows it added.
func (t *Table) Write(in *Write, pool *par.Pool) int {
	in.Hashes = arena.Resize(in.Hashes, in.N+scanAhead)[:in.N]
	in.Hits = arena.Resize(in.Hits, in.N)
	if len(in.shards) != pool.Workers() {
		in.shards = make([]shard, pool.Workers())
		for i := range in.shards {
			in.shards[i].probes = new(Probes)
		}
	}
	before, after := t.Len(), t.Len()
	if pool.Worth(in.N, ParallelWriteRows) {
		after += t.writeInParallel(in, pool)
	} else {
		for p := range in.shards[0].probes.blocks(t, in, 0, in.N) {
			after = t.Kernels.Insert(t, in, p, after)
		}
	}
	t.extend(after)
	return int(after - before)
}
