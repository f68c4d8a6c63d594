package trie

import (
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// sorter orders the entries of a trie level by value. Their rows ascend already.
type sorter struct {
	scratch []uint64
	starts  []uint32
}

const (
	maxInsertionSort = 12
	maxSpreadSort    = 1 << 11
	// maxMovesPerPair is the most work that spreading may leave to an insertion sort.
	maxMovesPerPair = 8
)

// sort returns the ordered pairs, in place or in s.scratch.
func (s *sorter) sort(pairs []uint64) []uint64 {
	if len(pairs) <= maxInsertionSort {
		insertionSort(pairs)
		return pairs
	}
	least, most, descents := pairs[0], pairs[0], uint64(0)
	for i, pair := range pairs[1:] {
		least, most = min(least, pair), max(most, pair)
		_, borrow := bits.Sub64(pair, pairs[i], 0)
		descents |= borrow
	}
	if descents == 0 {
		return pairs
	}
	s.scratch = arena.Resize(s.scratch, len(pairs))
	base := least &^ (1<<32 - 1)
	width := bits.Len64(most - base)
	if len(pairs) <= maxSpreadSort && s.spread(pairs, base, width) {
		insertionSort(s.scratch)
		return s.scratch
	}
	return radixSort(pairs, s.scratch, base, width)
}

// spread deals the pairs into s.scratch by their leading bits, about one to a bucket,
// which leaves them nearly in order. It reports false if they are too crowded for that.
func (s *sorter) spread(pairs []uint64, base uint64, width int) bool {
	digits := min(bits.Len(uint(len(pairs))), width-32)
	shift := uint(width-digits) & 63
	s.starts = arena.Resize(s.starts, 1<<digits)
	starts, moves := s.starts, 0
	clear(starts)
	for _, pair := range pairs {
		count := &starts[(pair-base)>>shift]
		moves += int(*count)
		*count++
	}
	if shift > 32 && moves > 2*maxMovesPerPair*len(pairs) {
		return false
	}
	sumUp(starts)
	for _, pair := range pairs {
		start := &starts[(pair-base)>>shift]
		s.scratch[*start] = pair
		*start++
	}
	return true
}

// radixSort sorts by the bits of pair-base from 32 to width, and returns whichever slice has the result.
func radixSort(from, to []uint64, base uint64, width int) []uint64 {
	for shift := 32; shift < width; shift += 8 {
		var starts [256]uint32
		for _, pair := range from {
			starts[uint8((pair-base)>>(shift&63))]++
		}
		sumUp(starts[:])
		for _, pair := range from {
			digit := uint8((pair - base) >> (shift & 63))
			to[starts[digit]] = pair
			starts[digit]++
		}
		from, to = to, from
	}
	return from
}

// sumUp replaces each count by the sum of those before it.
func sumUp(counts []uint32) {
	var sum uint32
	for i, count := range counts {
		counts[i], sum = sum, sum+count
	}
}

func insertionSort(pairs []uint64) {
	for i := 1; i < len(pairs); i++ {
		pair, j := pairs[i], i
		for ; j > 0 && pairs[j-1] > pair; j-- {
			pairs[j] = pairs[j-1]
		}
		pairs[j] = pair
	}
}
