package prim

import (
	"math"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/container"
	"github.com/joingen/joingen/runtime/internal/scratch"
	"github.com/joingen/joingen/runtime/prim/ints"
)

// counted is the number of words in a multiset's entry. The counts of one
// multiset never add up to more than an i64 holds.
const counted = container.MultiSetStride

// MultiSetOf is multiset-of.
func MultiSetOf(w *engine.Worker, sort int32, elements ...uint32) uint32 {
	entries := scratch.Words(w, counted*len(elements))
	for _, x := range elements {
		entries = container.AppendCounted(entries, x, 1)
	}
	return Normalized(w, sort, entries...)
}

// MultiSetSingle is multiset-single.
func MultiSetSingle(w *engine.Worker, sort int32, x uint32, n int64) (uint32, bool) {
	if n < 0 {
		return 0, false
	}
	return Normalized(w, sort, container.AppendCounted(scratch.Words(w, counted), x, n)...), true
}

// MultiSetLength is multiset-length, which counts repeats.
func MultiSetLength(w *engine.Worker, sort int32, m uint32) int64 {
	var length int64
	for entries := store(w).Contents(sort, m); len(entries) > 0; entries = entries[counted:] {
		length += container.Count(entries)
	}
	return length
}

// MultiSetCount is multiset-count.
func MultiSetCount(w *engine.Worker, sort int32, m, x uint32) int64 {
	entries := store(w).Contents(sort, m)
	if at, found := search(entries, counted, x); found {
		return container.Count(entries[at:])
	}
	return 0
}

// MultiSetContains is multiset-contains.
func MultiSetContains(w *engine.Worker, sort int32, m, x uint32) bool {
	return MultiSetCount(w, sort, m, x) > 0
}

// MultiSetInsert is multiset-insert.
func MultiSetInsert(w *engine.Worker, sort int32, m, x uint32) (uint32, bool) {
	if MultiSetLength(w, sort, m) == math.MaxInt64 {
		return multiSetTooLarge(w)
	}
	return recount(w, sort, m, x, 1)
}

// MultiSetRemove is multiset-remove, which fails if x is absent.
func MultiSetRemove(w *engine.Worker, sort int32, m, x uint32) (uint32, bool) {
	return recount(w, sort, m, x, -1)
}

func recount(w *engine.Worker, sort int32, m, x uint32, change int64) (uint32, bool) {
	entries := store(w).Contents(sort, m)
	at, found := search(entries, counted, x)
	end, count := at, change
	if found {
		end, count = at+counted, count+container.Count(entries[at:])
	}
	switch {
	case count < 0:
		return 0, false
	case count == 0:
		return spliced(w, sort, entries, at, end), true
	}
	var entry [counted]uint32
	return spliced(w, sort, entries, at, end, container.AppendCounted(entry[:0], x, count)...), true
}

// MultiSetSum is multiset-sum.
func MultiSetSum(w *engine.Worker, sort int32, a, b uint32) (uint32, bool) {
	if _, ok := ints.IntAdd(MultiSetLength(w, sort, a), MultiSetLength(w, sort, b)); !ok {
		return multiSetTooLarge(w)
	}
	return combineCounts(w, sort, a, b, func(m, n int64) int64 { return m + n })
}

// MultiSetIntersection is multiset-intersection.
func MultiSetIntersection(w *engine.Worker, sort int32, a, b uint32) uint32 {
	result, _ := combineCounts(w, sort, a, b, IntMin)
	return result
}

// MultiSetSubtract is multiset-subtract, which fails unless a contains b.
func MultiSetSubtract(w *engine.Worker, sort int32, a, b uint32) (uint32, bool) {
	return combineCounts(w, sort, a, b, func(m, n int64) int64 { return m - n })
}

// combineCounts combines each element's counts in a and b. It fails if a result is negative.
func combineCounts(w *engine.Worker, sort int32, a, b uint32, combine func(m, n int64) int64) (uint32, bool) {
	left, right := store(w).Contents(sort, a), store(w).Contents(sort, b)
	result := scratch.Words(w, len(left)+len(right))
	for len(left) > 0 || len(right) > 0 {
		inLeft := len(right) == 0 || len(left) > 0 && left[0] <= right[0]
		inRight := len(left) == 0 || len(right) > 0 && right[0] <= left[0]
		var x uint32
		var m, n int64
		if inLeft {
			x, m, left = left[0], container.Count(left), left[counted:]
		}
		if inRight {
			x, n, right = right[0], container.Count(right), right[counted:]
		}
		switch count := combine(m, n); {
		case count < 0:
			return 0, false
		case count > 0:
			result = container.AppendCounted(result, x, count)
		}
	}
	return store(w).Intern(sort, result), true
}

// MultiSetResetCounts is multiset-reset-counts.
func MultiSetResetCounts(w *engine.Worker, sort int32, m uint32) uint32 {
	entries := store(w).Contents(sort, m)
	result := scratch.Words(w, len(entries))
	for i := 0; i < len(entries); i += counted {
		result = container.AppendCounted(result, entries[i], 1)
	}
	return store(w).Intern(sort, result)
}

// MultiSetPick is multiset-pick: the first element in value order.
func MultiSetPick(w *engine.Worker, sort int32, m uint32) (uint32, bool) { return Get(w, sort, m, 0) }

// MultiSetPickMax is multiset-pick-max: the last of the most frequent elements.
func MultiSetPickMax(w *engine.Worker, sort int32, m uint32) (uint32, bool) {
	var best uint32
	var most int64
	for entries := store(w).Contents(sort, m); len(entries) > 0; entries = entries[counted:] {
		if count := container.Count(entries); count >= most {
			best, most = entries[0], count
		}
	}
	return best, most > 0
}

// MultiSetUnionValues is multiset-union-values.
func MultiSetUnionValues(w *engine.Worker, sort int32, m uint32) (uint32, bool) {
	entries := store(w).Contents(sort, m)
	if len(entries) == 0 {
		return 0, false
	}
	for i := counted; i < len(entries); i += counted {
		w.Union(entries[0], entries[i])
	}
	return entries[0], true
}

// MultiSetFlatten is multiset-sum-multisets.
func MultiSetFlatten(w *engine.Worker, outerSort, sort int32, m uint32) (uint32, bool) {
	outer := store(w).Contents(outerSort, m)
	var words int64
	for i := 0; i < len(outer); i += counted {
		words += Length(w, sort, outer[i])
	}
	if words > counted*maxElements {
		return tooManyDistinct(w)
	}
	sum := tally{entries: scratch.Words(w, int(words))}
	for ; len(outer) > 0; outer = outer[counted:] {
		sum.add(store(w).Contents(sort, outer[0]), container.Count(outer))
	}
	return sum.intern(w, sort)
}

// tally collects the entries of a multiset in any order.
type tally struct {
	entries  []uint32
	length   int64
	overflow bool
}

// add adds each of the entries so many times.
func (t *tally) add(entries []uint32, times int64) {
	for ; len(entries) > 0; entries = entries[counted:] {
		count, countFits := ints.IntMul(container.Count(entries), times)
		length, lengthFits := ints.IntAdd(t.length, count)
		t.entries = container.AppendCounted(t.entries, entries[0], count)
		t.length, t.overflow = length, t.overflow || !countFits || !lengthFits
	}
}

func (t *tally) intern(w *engine.Worker, sort int32) (uint32, bool) {
	if t.overflow {
		return multiSetTooLarge(w)
	}
	return Normalized(w, sort, t.entries...), true
}

func multiSetTooLarge(w *engine.Worker) (uint32, bool) {
	return scratch.TooLarge(w, "a MultiSet", math.MaxInt64, "elements")
}

func tooManyDistinct(w *engine.Worker) (uint32, bool) {
	return scratch.TooLarge(w, "a sum of MultiSets", maxElements, "entries")
}
