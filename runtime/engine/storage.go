package engine

import (
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// What stamped kernels and generated conditions name. See packages table and join.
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

// Rows is [table.Rows].
func Rows[R table.Row](t *Table) []R { return table.Rows[R](t) }

// View is [table.View].
func View[R comparable](t *Table) []R { return table.View[R](t) }

// Mix is [table.Mix].
func Mix(state uint64, a, b uint32) uint64 { return table.Mix(state, a, b) }

// Sum is [table.Sum].
func Sum(state uint64) uint32 { return table.Sum(state) }

// NewSlot is [table.NewSlot].
func NewSlot(hash, row uint32) Slot { return table.NewSlot(hash, row) }

// Entry is [trie.Entry].
func Entry(value, row uint32) uint64 { return trie.Entry(value, row) }
