package table

import "github.com/joingen/joingen/runtime/internal/par"

// Scans returns, for each key, the slot and the candidate row at which its scan stops.
func (t *Table) Scans(in *Write) (slots, rows []uint32) {
	in.Hashes, in.Hits = make([]uint32, in.N, in.N+scanAhead), make([]uint8, in.N)
	for p := range new(Probes).blocks(t, in, 0, in.N) {
		slots, rows = append(slots, p.Slots[:p.N]...), append(rows, p.Rows[:p.N]...)
	}
	return slots, rows
}

// WriteInTurns is a parallel Write whose workers take each step one after another, in the orders given.
func (t *Table) WriteInTurns(in *Write, workers int, order func(workers int) []int) int {
	in.Hashes, in.Hits = make([]uint32, in.N, in.N+scanAhead), make([]uint8, in.N)
	in.shards, in.earlier = make([]shard, workers), make([]uint32, in.N)
	in.added.resize(in.N)
	for _, worker := range order(workers) {
		lo, hi := par.Share(in.N, worker, workers)
		in.shards[worker].probes = new(Probes)
		in.shards[worker].look(t, in, lo, hi)
	}
	for _, worker := range order(workers) {
		in.shards[worker].claim(t, in)
	}
	added := in.rankClaims()
	for _, worker := range order(workers) {
		in.shards[worker].settle(t, in)
	}
	t.extend(t.Len() + added)
	return int(added)
}
