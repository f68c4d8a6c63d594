package prim

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/scratch"
)

// Normalized is set-of and map-of. It reorders words.
func Normalized(w *engine.Worker, sort int32, words ...uint32) uint32 {
	return store(w).Intern(sort, store(w).Normalize(sort, words))
}

// SetContains is set-contains.
func SetContains(w *engine.Worker, sort int32, set, x uint32) bool {
	_, found := slices.BinarySearch(store(w).Contents(sort, set), x)
	return found
}

// SetInsert is set-insert.
func SetInsert(w *engine.Worker, sort int32, set, x uint32) uint32 {
	elements := store(w).Contents(sort, set)
	at, found := slices.BinarySearch(elements, x)
	if found {
		return set
	}
	return spliced(w, sort, elements, at, at, x)
}

// SetRemove is set-remove.
func SetRemove(w *engine.Worker, sort int32, set, x uint32) uint32 {
	elements := store(w).Contents(sort, set)
	at, found := slices.BinarySearch(elements, x)
	if !found {
		return set
	}
	return spliced(w, sort, elements, at, at+1)
}

// The regions of a Venn diagram.
const (
	onlyLeft = 1 << iota
	onlyRight
	inBoth
)

// SetUnion is set-union.
func SetUnion(w *engine.Worker, sort int32, a, b uint32) uint32 {
	return combineSets(w, sort, a, b, onlyLeft|onlyRight|inBoth)
}

// SetDiff is set-diff.
func SetDiff(w *engine.Worker, sort int32, a, b uint32) uint32 {
	return combineSets(w, sort, a, b, onlyLeft)
}

// SetIntersect is set-intersect.
func SetIntersect(w *engine.Worker, sort int32, a, b uint32) uint32 {
	return combineSets(w, sort, a, b, inBoth)
}

func combineSets(w *engine.Worker, sort int32, a, b uint32, keep int) uint32 {
	left, right := store(w).Contents(sort, a), store(w).Contents(sort, b)
	result := scratch.Words(w, len(left)+len(right))
	i, j := 0, 0
	for i < len(left) && j < len(right) {
		x, y := left[i], right[j]
		region := inBoth
		switch {
		case x < y:
			region, i = onlyLeft, i+1
		case x > y:
			region, j = onlyRight, j+1
		default:
			i, j = i+1, j+1
		}
		if keep&region != 0 {
			result = append(result, min(x, y))
		}
	}
	if keep&onlyLeft != 0 {
		result = append(result, left[i:]...)
	}
	if keep&onlyRight != 0 {
		result = append(result, right[j:]...)
	}
	// Each result is a subset or a superset of a, so its length tells whether it is a.
	if len(result) == len(left) {
		return a
	}
	return store(w).Intern(sort, result)
}
