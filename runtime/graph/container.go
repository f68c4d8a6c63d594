package graph

import (
	"math"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/container"
)

// Intern returns the word of the container with the given contents, which it may reorder.
func (g *Graph) Intern(sort engine.SortID, words []uint32) uint32 {
	if g.freeze() {
		defer g.thaw()
	}
	return g.db.Containers.Intern(int32(sort), g.db.Containers.Normalize(int32(sort), words))
}

// Contents returns the words of a container, which must not be modified.
//
//go:noinline
func (g *Graph) Contents(sort engine.SortID, word uint32) []uint32 {
	return g.db.Containers.Contents(int32(sort), g.db.Canonical(sort, word))
}

// AppendCounted appends a multiset entry, unless its count is zero.
func AppendCounted(words []uint32, element uint32, count int64) []uint32 {
	if requireCount(count) == 0 {
		return words
	}
	return container.AppendCounted(words, element, count)
}

// Count returns the count of the multiset entry that words starts with.
func Count(words []uint32) int64 { return container.Count(words) }

func requireCount(count int64) int64 {
	if count < 0 {
		panic(misuse("a multiset entry has the negative count %d", count))
	}
	return count
}

func saturatingAdd(a, b uint64) uint64 {
	if a > math.MaxUint64-b {
		return math.MaxUint64
	}
	return a + b
}
