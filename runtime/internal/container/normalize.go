package container

import (
	"math"
	"slices"
)

// The words that one entry takes.
const (
	MapStride      = 2
	MultiSetStride = 3
)

// Count returns the count of the multiset entry that entry starts with.
func Count(entry []uint32) int64 { return int64(entry[1]) | int64(entry[2])<<32 }

// AppendCounted appends a multiset entry.
func AppendCounted(dst []uint32, element uint32, count int64) []uint32 {
	return append(dst, element, uint32(count), uint32(count>>32))
}

func normalize(kind Kind, words []uint32) []uint32 {
	switch kind {
	case Set:
		slices.Sort(words)
		return slices.Compact(words)
	case Map:
		sortEntries(words, MapStride)
		return keepLastValues(words)
	case MultiSet:
		sortEntries(words, MultiSetStride)
		return addCounts(words)
	}
	return words
}

func keepLastValues(words []uint32) []uint32 {
	kept := words[:0]
	for i := 0; i < len(words); i += MapStride {
		if i+MapStride == len(words) || words[i+MapStride] != words[i] {
			kept = append(kept, words[i], words[i+1])
		}
	}
	return kept
}

// addCounts folds equal neighbours and drops those with no count. A count too large for an i64 is clamped.
func addCounts(words []uint32) []uint32 {
	kept := words[:0]
	for i := 0; i < len(words); {
		element, count := words[i], int64(0)
		for ; i < len(words) && words[i] == element; i += MultiSetStride {
			count += min(Count(words[i:]), math.MaxInt64-count)
		}
		if count > 0 {
			kept = AppendCounted(kept, element, count)
		}
	}
	return kept
}

// sortEntries sorts entries of stride words by their first, keeping equal ones in order.
func sortEntries(words []uint32, stride int) {
	// Entries are mostly few or nearly in order, which insertion handles without allocating.
	budget := 256 + 4*len(words)
	for i := stride; i < len(words); i += stride {
		for j := i; j > 0 && words[j-stride] > words[j]; j -= stride {
			for k := j; k < j+stride; k++ {
				words[k-stride], words[k] = words[k], words[k-stride]
			}
			budget--
		}
		if budget < 0 {
			sortManyEntries(words, stride)
			return
		}
	}
}

func sortManyEntries(words []uint32, stride int) {
	order := make([]uint64, len(words)/stride)
	for i := range order {
		order[i] = uint64(words[i*stride])<<32 | uint64(i*stride)
	}
	slices.Sort(order)
	unsorted := slices.Clone(words)
	for i, entry := range order {
		copy(words[i*stride:], unsorted[uint32(entry):][:stride])
	}
}
