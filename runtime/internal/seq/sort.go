package seq

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

const (
	digitBits = 11
	// minRadixSort is the length from which counting digits beats comparing.
	minRadixSort = 1 << 9
)

// sortByHighHalf sorts pairs. Those with equal high halves must already be in order.
func sortByHighHalf(pool *par.Pool, pairs []uint64) {
	pool = pool.For(len(pairs), parallelWords)
	if pool == nil && len(pairs) < minRadixSort {
		slices.Sort(pairs)
		return
	}
	counts := make([][1 << digitBits]uint32, pool.Workers())
	spare := arena.Make[uint64](len(pairs), len(pairs))
	from, to := pairs, spare
	for shift := uint(32); shift < 64; shift += digitBits {
		if distribute(pool, counts, from, to, shift) {
			from, to = to, from
		}
	}
	if &from[0] != &pairs[0] {
		pool.Ranges(len(pairs), func(_, lo, hi int) { copy(pairs[lo:hi], spare[lo:hi]) })
	}
	arena.Release(spare)
}

// distribute copies from to to in stable order of one digit, unless all have the same.
func distribute(pool *par.Pool, counts [][1 << digitBits]uint32, from, to []uint64, shift uint) (moved bool) {
	const mask = 1<<digitBits - 1
	pool.Ranges(len(from), func(worker, lo, hi int) {
		count := &counts[worker]
		clear(count[:])
		for _, pair := range from[lo:hi] {
			count[pair>>(shift&63)&mask]++
		}
	})
	var total uint32
	for digit := range 1 << digitBits {
		before := total
		for worker := range counts {
			counts[worker][digit], total = total, total+counts[worker][digit]
		}
		if int(total-before) == len(from) {
			return false
		}
	}
	pool.Ranges(len(from), func(worker, lo, hi int) {
		next := &counts[worker]
		for _, pair := range from[lo:hi] {
			digit := pair >> (shift & 63) & mask
			to[next[digit]] = pair
			next[digit]++
		}
	})
	return true
}

// mergeRuns sorts pairs, of which those before mid and the rest are each sorted.
// It overwrites spare, which must be as long as the rest.
func mergeRuns(pairs []uint64, mid int, spare []uint64) {
	left, right := mid, copy(spare, pairs[mid:])
	for left > 0 && right > 0 {
		a, b := pairs[left-1], spare[right-1]
		pairs[left+right-1] = max(a, b)
		fromLeft := oneIf(a > b)
		left, right = left-fromLeft, right-1+fromLeft
	}
	copy(pairs, spare[:right])
}
