package verify

import (
	"os"
	"strings"

	"github.com/joingen/joingen/runtime/internal/arena"
)

func init() {
	if strings.Contains(os.Getenv("JOINGEN_DEBUG"), "check") {
		arena.Poison = poison
	}
}

// poisonByte makes words that are too large to be a row number or an id.
const poisonByte = 0xDB

// poison overwrites memory as it is released, so that a later use goes wrong
// in a small test too, and not only once a slab is large enough to lose its pages.
func poison(bytes []byte) {
	if len(bytes) == 0 {
		return
	}
	bytes[0] = poisonByte
	for filled := 1; filled < len(bytes); {
		filled += copy(bytes[filled:], bytes[:filled])
	}
}
