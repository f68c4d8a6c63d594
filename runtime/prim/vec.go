package prim

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// Sequence is vec-of, pair, unstable-fn and the empty containers: it interns words as they are.
func Sequence(w *engine.Worker, sort int32, words ...uint32) uint32 {
	return w.Containers.Intern(sort, words)
}

// spliced interns words with those in [from, to) replaced by others.
func spliced(w *engine.Worker, sort int32, words []uint32, from, to int, others ...uint32) uint32 {
	result := scratch(w, len(words)+len(others))
	return w.Containers.Intern(sort, append(append(append(result, words[:from]...), others...), words[to:]...))
}

// PairFirst is pair-first.
func PairFirst(w *engine.Worker, sort int32, pair uint32) uint32 {
	return w.Containers.Contents(sort, pair)[0]
}

// PairSecond is pair-second.
func PairSecond(w *engine.Worker, sort int32, pair uint32) uint32 {
	return w.Containers.Contents(sort, pair)[1]
}

// Length is vec-length and set-length.
func Length(w *engine.Worker, sort int32, v uint32) int64 {
	return int64(len(w.Containers.Contents(sort, v)))
}

// Get is vec-get and set-get.
func Get(w *engine.Worker, sort int32, v uint32, i int64) (uint32, bool) {
	if elements := w.Containers.Contents(sort, v); uint64(i) < uint64(len(elements)) {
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
	result := scratch(w, int(length))
	for _, v := range vecs {
		result = append(result, w.Containers.Contents(sort, v)...)
	}
	return w.Containers.Intern(sort, result), true
}

// VecPush is vec-push.
func VecPush(w *engine.Worker, sort int32, v, x uint32) uint32 {
	elements := w.Containers.Contents(sort, v)
	return spliced(w, sort, elements, len(elements), len(elements), x)
}

// VecPop is vec-pop, which leaves an empty Vec as it is.
func VecPop(w *engine.Worker, sort int32, v uint32) uint32 {
	elements := w.Containers.Contents(sort, v)
	return w.Containers.Intern(sort, elements[:max(len(elements)-1, 0)])
}

// VecContains is vec-contains.
func VecContains(w *engine.Worker, sort int32, v, x uint32) bool {
	return slices.Contains(w.Containers.Contents(sort, v), x)
}

// VecSet is vec-set.
func VecSet(w *engine.Worker, sort int32, v uint32, i int64, x uint32) (uint32, bool) {
	if elements := w.Containers.Contents(sort, v); uint64(i) < uint64(len(elements)) {
		return spliced(w, sort, elements, int(i), int(i)+1, x), true
	}
	return 0, false
}

// VecRemove is vec-remove.
func VecRemove(w *engine.Worker, sort int32, v uint32, i int64) (uint32, bool) {
	if elements := w.Containers.Contents(sort, v); uint64(i) < uint64(len(elements)) {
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
	result := scratch(w, length)[:length]
	for i := range result {
		result[i] = uint32(i) // a small i64 is its own word
	}
	return w.Containers.Intern(sort, result), true
}

// VecUnion is vec-union.
func VecUnion(w *engine.Worker, sort int32, a, b uint32) (uint32, bool) {
	left, right := w.Containers.Contents(sort, a), w.Containers.Contents(sort, b)
	if len(left) != len(right) {
		return 0, false
	}
	for i, x := range left {
		w.Union(x, right[i])
	}
	return a, true
}

func vecTooLarge(w *engine.Worker) (uint32, bool) {
	return tooLarge(w, "a Vec", maxElements, "elements")
}
