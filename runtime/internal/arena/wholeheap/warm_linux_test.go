package wholeheap

import (
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime/internal/arena"
)

func TestWarmAdvisesOnlyIfHugePagesAreAllowed(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		arena.HugeAllowed = func() bool { return allowed }
		Warm()
		expect.Equal(t, "slabs are advised with their neighbours", arena.AdviseAround != nil, allowed)
	}
}
