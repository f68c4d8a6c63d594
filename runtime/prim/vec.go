package prim

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/scratch"
)

// Sequence is vec-of, pair, unstable-fn and the empty containers: it interns words as they are.
func Sequence(w *engine.Worker, sort int32, words ...uint32) uint32 {
	return store(w).Intern(sort, words)
}

// spliced interns words with those in [from, to) replaced by others.
func spliced(w *engine.Worker, sort int32, words []uint32, from, to int, others ...uint32) uint32 {
	result := scratch.Words(w, len(words)+len(others))
	return store(w).Intern(sort, append(append(append(result, words[:from]...), others...), words[to:]...))
}

// PairFirst is pair-first.
func PairFirst(w *engine.Worker, sort int32, pair uint32) uint32 {
	return store(w).Contents(sort, pair)[0]
}

// PairSecond is pair-second.
func PairSecond(w *engine.Worker, sort int32, pair uint32) uint32 {
	return store(w).Contents(sort, pair)[1]
}

// Length is vec-length and set-length.
func Length(w *engine.Worker, sort int32, v uint32) int64 {
	return int64(len(store(w).Contents(sort, v)))
}

// Get is vec-get and set-get.
func Get(w *engine.Worker, sort int32, v uint32, i int64) (uint32, bool) {
	if elements := store(w).Contents(sort, v); uint64(i) < uint64(len(elements)) {
		return elements[i], true
	}
	return 0, false
}

// VecAppend is vec-append.
func VecAppend(w *engine.Worker, sort int32, vecs ...uint32) (uint32, bool) {
	var length int64
	for _, v := range vecs {
		length += Length(w, sort, v)
	}
	if length > maxElements {
		return vecTooLarge(w)
	}
	result := scratch.Words(w, int(length))
	for _, v := range vecs {
		result = append(result, store(w).Contents(sort, v)...)
	}
	return store(w).Intern(sort, result), true
}

// VecPush is vec-push.
func VecPush(w *engine.Worker, sort int32, v, x uint32) uint32 {
	elements := store(w).Contents(sort, v)
	return spliced(w, sort, elements, len(elements), len(elements), x)
}

// VecPop is vec-pop, which leaves an empty Vec as it is.
func VecPop(w *engine.Worker, sort int32, v uint32) uint32 {
	elements := store(w).Contents(sort, v)
	return store(w).Intern(sort, elements[:max(len(elements)-1, 0)])
}

// VecContains is vec-contains.
func VecContains(w *engine.Worker, sort int32, v, x uint32) bool {
	return slices.Contains(store(w).Contents(sort, v), x)
}

// VecSet is vec-set.
func VecSet(w *engine.Worker, sort int32, v uint32, i int64, x uint32) (uint32, bool) {
	if elements := store(w).Contents(sort, v); uint64(i) < uint64(len(elements)) {
		return spliced(w, sort, elements, int(i), int(i)+1, x), true
	}
	return 0, false
}

// VecRemove is vec-remove.
func VecRemove(w *engine.Worker, sort int32, v uint32, i int64) (uint32, bool) {
	if elements := store(w).Contents(sort, v); uint64(i) < uint64(len(elements)) {
		return spliced(w, sort, elements, int(i), int(i)+1), true
	}
	return 0, false
}

// VecRange is vec-range.
func VecRange(w *engine.Worker, sort int32, n int64) (uint32, bool) {
	if n > maxElements {
		return vecTooLarge(w)
	}
	length := int(max(n, 0))
	result := scratch.Words(w, length)[:length]
	for i := range result {
		result[i] = uint32(i) // a small i64 is its own word
	}
	return store(w).Intern(sort, result), true
}

// VecUnion is vec-union.
func VecUnion(w *engine.Worker, sort int32, a, b uint32) (uint32, bool) {
	left, right := store(w).Contents(sort, a), store(w).Contents(sort, b)
	if len(left) != len(right) {
		return 0, false
	}
	for i, x := range left {
		w.Union(x, right[i])
	}
	return a, true
}

func vecTooLarge(w *engine.Worker) (uint32, bool) {
	return scratch.TooLarge(w, "a Vec", maxElements, "elements")
}
