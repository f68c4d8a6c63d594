package seq

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// valueIndex lists the rows that mention each id. It is a few sorted runs, each
// over twice as long as the next, so that adding rows costs in proportion to
// them. Rows that have died since stay listed until the table is compacted.
type valueIndex struct {
	pairs  []uint64 // id<<32 | row
	starts []int    // of the runs
	rows   int      // how many it covers
}

func (x *valueIndex) reset() { x.pairs, x.starts, x.rows = x.pairs[:0], x.starts[:0], 0 }

// Index brings the value index up to date. Lookups do so on demand.
func (t *Table) Index(pool *par.Pool) {
	x := &t.index
	if t.config.IDs == nil || x.rows == t.merged {
		return
	}
	start := len(x.pairs)
	t.appendPairs(pool)
	if len(x.pairs) == start {
		return
	}
	sortByHighHalf(pool, x.pairs[start:])
	for len(x.starts) > 0 {
		previous, length := x.starts[len(x.starts)-1], len(x.pairs)-start
		if start-previous > 2*length {
			break
		}
		x.pairs = reserve(pool, x.pairs, length)
		mergeRuns(x.pairs[previous:], start-previous, x.pairs[len(x.pairs):][:length])
		start, x.starts = previous, x.starts[:len(x.starts)-1]
	}
	x.starts = append(x.starts, start)
}

// appendPairs adds the pairs of the rows that the index does not cover, in row order.
func (t *Table) appendPairs(pool *par.Pool) {
	x := &t.index
	first, end := x.rows, len(x.pairs)
	words := int(t.offsets[t.merged] - t.offsets[first])
	pairs := reserve(pool, x.pairs, words)[:end+words] // enough if every word is an id
	pool = pool.For(words, parallelWords)
	shares := t.sharesFor(pool)
	pool.Ranges(t.merged-first, func(worker, lo, hi int) {
		s := &shares[worker]
		s.start = end + int(t.offsets[first+lo]-t.offsets[first])
		out, ids := pairs[s.start:s.start], s.rows
		for r := uint32(first + lo); r < uint32(first+hi); r++ {
			if t.Live(r) {
				ids = t.config.IDs(ids[:0], t.Row(r))
				for _, id := range ids {
					out = append(out, uint64(id)<<32|uint64(r))
				}
			}
		}
		s.count, s.rows = len(out), ids
	})
	x.pairs, x.rows = pairs[:closeGaps(pairs, shares)], t.merged
}

// closeGaps moves each share's output up against the one before, and returns the end.
func closeGaps[T arena.Word](slab []T, shares []share) int {
	end := shares[0].start
	for i := range shares {
		s := &shares[i]
		if s.start != end {
			copy(slab[end:], slab[s.start:s.start+s.count])
		}
		end += s.count
	}
	return end
}

// Mentioning returns the live rows that mention any of ids, in ascending order.
// The slice is valid until the next call of Mentioning, Rebuild or Merge.
func (t *Table) Mentioning(pool *par.Pool, ids []uint32) []uint32 {
	t.Index(pool)
	rows, end := t.candidates[:0], len(t.index.pairs)
	for _, start := range slices.Backward(t.index.starts) {
		run := t.index.pairs[start:end]
		for _, id := range ids {
			at, _ := slices.BinarySearch(run, uint64(id)<<32)
			for ; at < len(run) && uint32(run[at]>>32) == id; at++ {
				if row := uint32(run[at]); t.Live(row) {
					rows = append(rows, row)
				}
			}
		}
		end = start
	}
	slices.Sort(rows)
	t.candidates = slices.Compact(rows)
	return t.candidates
}
