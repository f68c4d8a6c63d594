package verify

import (
	"slices"
	"testing"

	"github.com/joingen/joingen/runtime/internal/arena"
)

func TestReleasedMemoryIsPoisoned(t *testing.T) {
	defer func(old func([]byte)) { arena.Poison = old }(arena.Poison)
	arena.Poison = poison
	for _, n := range []int{1, 3, 1000, arena.HugePage} {
		var a arena.Arena
		released, outgrown, reset := arena.Make[uint32](n, n), arena.Make[uint32](n, n), a.Alloc(n)
		arena.Release(released)
		grown := arena.Reserve(outgrown, 1)
		a.Reset()
		for name, words := range map[string][]uint32{"released": released, "outgrown": outgrown, "reset": reset} {
			if slices.Min(words) != 0xDBDBDBDB || slices.Max(words) != 0xDBDBDBDB {
				t.Errorf("%d %s words are not all poison", n, name)
			}
		}
		if slices.Max(grown) != 0 {
			t.Errorf("the copy of %d words is poisoned", n)
		}
	}
}
