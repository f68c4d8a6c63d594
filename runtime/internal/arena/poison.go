package arena

import (
	"os"
	"strings"
)

// poisoning overwrites memory as it is released, so that a later use goes wrong
// in a small test too, and not only once a slab is large enough to lose its pages.
var poisoning = strings.Contains(os.Getenv("JOINGEN_DEBUG"), "check")

// poisonByte makes words that are too large to be a row number or an id.
const poisonByte = 0xDB

func poison(bytes []byte) {
	if len(bytes) == 0 {
		return
	}
	bytes[0] = poisonByte
	for filled := 1; filled < len(bytes); {
		filled += copy(bytes[filled:], bytes[:filled])
	}
}
