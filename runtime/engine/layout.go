package engine

import (
	"sync/atomic"
	"unsafe"
)

// Layout holds the kernels that templates stamp out for one shape of row, with
// arity, stride and hash as constants. The engine calls each once per batch,
// group or scalar action, never once per row of a compiled join.
type Layout struct {
	Keys, Stride int
	// Find returns the row with the key, dead or not, or NoRow. It also returns
	// the key's hash and the slot where the key is or belongs.
	Find func(t *Table, key []uint32) (row, slot, hash uint32)
	// Hash fills in.Hashes[lo:hi].
	Hash func(in *Write, lo, hi int)
	// Sift lists as missed the keys that their candidate rows do not hold, and
	// reports the outputs of the others.
	Sift func(t *Table, in *Write, p *Probes)
	// Insert finds or adds the missed keys. New rows count from next, whose new value it returns.
	Insert func(t *Table, in *Write, p *Probes, next uint32) uint32
	// Store writes the rows of the claims that stand, from row next on, and points their slots at them.
	Store func(t *Table, in *Write, claims []Claim, next uint32)
	// Stale appends the rows in [lo, hi) that hold a marked id.
	Stale func(t *Table, marks IDSet, lo, hi uint32, out []uint32) []uint32
	// Gather pairs each row with its value in a column, for a trie.
	Gather func(t *Table, column int, rows []uint32, pairs []uint64)
	// Accept is the residual index of a sequenced step: it appends to out those
	// of the rows that pass the step's filter.
	Accept func(a *Access, filter *Filter, rows, regs, out []uint32) []uint32
}

// Filter is what a row must agree with.
type Filter struct {
	Bound   []ColumnReg // columns that equal a register
	Repeats []ColumnReg // columns that equal an earlier column, here in Reg
}

// ColumnReg ties a column to a register.
type ColumnReg struct {
	Column uint32
	Reg    Reg
}

// NoRow is the row of a key that is absent. It lies outside every range.
const NoRow = ^uint32(0)

// View returns t's storage as rows of type Row, an array of Stride words. It
// stays readable until the current chunk of matching ends.
func View[Row comparable](t *Table) []Row {
	return unsafe.Slice((*Row)(unsafe.Pointer(unsafe.SliceData(t.words))), t.capacity)
}

// Mix folds two key words into a hash state, which starts at zero.
func Mix(state uint64, a, b uint32) uint64 {
	state = (state ^ uint64(a) ^ uint64(b)<<32) * 0x9e3779b97f4a7c15
	return state ^ state>>32
}

// Sum turns a hash state into a hash. Its top bits choose the slot.
func Sum(state uint64) uint32 { return uint32(state * 0xd6e8feb86659fd93 >> 32) }

// Slot is an entry of a primary-key index: a hash above a row number plus one,
// or zero if free.
type Slot uint64

// NewSlot returns the slot for a row.
func NewSlot(hash, row uint32) Slot { return Slot(hash)<<32 | Slot(row+1) }

// load reads a slot that other workers may be claiming.
func (s *Slot) load() Slot { return Slot(atomic.LoadUint64((*uint64)(s))) }

// Hash returns the hash of the slot's key.
func (s Slot) Hash() uint32 { return uint32(s >> 32) }

// Row returns the slot's row, which is NoRow if the slot is free.
func (s Slot) Row() uint32 { return uint32(s) - 1 }

// IDSet is a bit per id. It never holds id 0, which is issued to no one, so a
// column that holds no ids can be masked to 0 instead of tested.
type IDSet []uint64

// Bit returns 1 in its lowest bit if id is in the set.
func (s IDSet) Bit(id uint32) uint64 { return s[id>>6] >> (id & 63) }
