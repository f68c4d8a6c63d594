package seq

import (
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// minGarbage is the number of dead rows or words that is never worth a compaction.
const minGarbage = 64

func (t *Table) compactIfDue(pool *par.Pool) {
	rows := len(t.offsets) - 1
	if t.deadRows > max(minGarbage, rows/2) || t.deadWords > max(minGarbage, len(t.words)/2) {
		t.compact(pool)
	}
}

// compact moves the live and the staged rows, in order, to slabs that fit them.
func (t *Table) compact(pool *par.Pool) {
	rows, staged := len(t.offsets)-1, t.staged()
	t.coverRows(rows)
	ranks := make([]uint32, len(t.dead)+1) // the live rows before each group of 64
	for group, dead := range t.dead {
		ranks[group+1] = ranks[group] + uint32(bits.OnesCount64(^dead))
	}
	t.rehash(pool, staged, ranks)

	pool = pool.For(rows+len(t.words), parallelWords)
	shares := t.sharesFor(pool)
	shares[0].start = 0
	if len(shares) > 1 {
		pool.Ranges(rows, func(worker, lo, hi int) {
			shares[worker].count = 0
			t.eachLiveRun(lo, hi, func(lo, hi int) { shares[worker].count += int(t.offsets[hi] - t.offsets[lo]) })
		})
		layOut(shares, 0)
	}
	words, offsets := newWords(len(t.words)-t.deadWords), newWords(rows-t.deadRows+1)
	pool.Ranges(rows, func(worker, lo, hi int) {
		at := uint32(shares[worker].start)
		t.eachLiveRun(lo, hi, func(lo, hi int) {
			to, gap := offsets[t.rank(ranks, uint32(lo))+1:], t.offsets[lo]-at
			for i, end := range t.offsets[lo+1 : hi+1] {
				to[i] = end - gap
			}
			at += uint32(copy(words[at:], t.words[t.offsets[lo]:t.offsets[hi]]))
		})
	})

	for _, slab := range [...][]uint32{t.words, t.offsets, t.doomed, t.doomedOffsets, t.hashes, t.candidates, t.stale} {
		arena.Release(slab)
	}
	arena.Release(t.index.pairs)
	*t = Table{
		config:     t.config,
		words:      words,
		offsets:    offsets,
		merged:     t.Size(),
		generation: t.generation + 1,
		slots:      t.slots,
	}
	t.coverRows(t.merged)
}

func newWords(n int) []uint32 { return arena.Make[uint32](n, withRoom(n)) }

// rank returns the number of live rows before row r.
func (t *Table) rank(ranks []uint32, r uint32) uint32 {
	return ranks[r/64] + uint32(bits.OnesCount64(^t.dead[r/64]&(1<<(r%64)-1)))
}

// eachLiveRun calls visit on each longest run of live rows in [lo, hi).
func (t *Table) eachLiveRun(lo, hi int, visit func(lo, hi int)) {
	for lo = t.skip(lo, hi, ^uint64(0)); lo < hi; lo = t.skip(lo, hi, ^uint64(0)) {
		end := t.skip(lo, hi, 0)
		visit(lo, end)
		lo = end
	}
}

// skip returns the first row in [r, hi) whose dead bit differs from those of state, or hi.
func (t *Table) skip(r, hi int, state uint64) int {
	for ; r < hi; r = r&^63 + 64 {
		if others := (t.dead[r/64] ^ state) >> (r % 64); others != 0 {
			return min(r+bits.TrailingZeros64(others), hi)
		}
	}
	return hi
}

// layOut places the shares' outputs one after another from start, and returns the end.
func layOut(shares []share, start int) int {
	for i := range shares {
		shares[i].start = start
		start += shares[i].count
	}
	return start
}
