package engine

import (
	"math"

	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// What stamped kernels and generated conditions name. See packages table, trie and join.
type (
	Table   = table.Table
	Kernels = table.Kernels
	Write   = table.Write
	Probes  = table.Probes
	Claim   = table.Claim
	Slot    = table.Slot
	Ranks   = table.Ranks
	IDSet   = table.IDSet
	Matches = join.Matches
)

// The constants of package table.
const (
	NoRow    = table.NoRow
	Block    = table.Block
	Live     = table.Live
	Subsumed = table.Subsumed
	Dead     = table.Dead
)

func Rows[R table.Row](t *Table) []R       { return table.Rows[R](t) }
func View[R comparable](t *Table) []R      { return table.View[R](t) }
func Mix(state uint64, a, b uint32) uint64 { return table.Mix(state, a, b) }
func Sum(state uint64) uint32              { return table.Sum(state) }
func NewSlot(hash, row uint32) Slot        { return table.NewSlot(hash, row) }
func Entry(value, row uint32) uint64       { return trie.Entry(value, row) }

// BoolWord returns the stored form of a bool.
func BoolWord(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// SameFloat reports whether two floats are one f64: all NaNs are, and so are the two zeros.
func SameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
