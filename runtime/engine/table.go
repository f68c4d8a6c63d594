package engine

import (
	"math/bits"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// RowState says who can see a row.
type RowState uint8

// The states of a row.
const (
	Live RowState = iota
	Subsumed
	Dead
)

// Table is an append-only array of fixed-arity rows with a primary-key index.
// A row that changes dies and is appended again, so "rows since a rule last
// ran" is a range. Actions append at once, past the visible rows that queries
// read; everything that would alter a visible row waits for the commit.
type Table struct {
	// Slots is probed linearly from hash>>Shift. A dead row keeps its slot until
	// its key returns or the table is compacted, so nothing is ever removed.
	Slots []Slot
	Shift uint32
	// IDMasks is all ones for each column that holds ids, and otherwise zero.
	IDMasks []uint32

	Def          *TableDef
	Keys, Stride int

	id       TableID
	words    []uint32
	states   []RowState // its length is the number of rows
	capacity int        // in rows
	visible  uint32
	dead     int
	subsumed int

	declared bool
	used     bool // listed in DB.used
	touched  bool // listed in DB.touched
	queued   bool // listed in DB.queued
	holdsIDs bool

	staged     *stagedWrites
	columns    []column // allocated when a rule first reads the table
	composites atomic.Pointer[Composite]
	uses       tableUses
}

// column is what is known about one column beyond its values.
type column struct {
	index       Index
	selectivity float64
	sampledAt   uint32 // the visible rows when selectivity was estimated
}

// minSlots is a cache line of them, which is what a scan reads at a time.
const minSlots = 8

// Len returns the number of rows, dead ones included.
func (t *Table) Len() uint32 { return uint32(len(t.states)) }

// Size returns the number of rows that are not dead.
func (t *Table) Size() int { return len(t.states) - t.dead }

// Row returns a row's stored words.
func (t *Table) Row(r uint32) []uint32 {
	start := int(r) * t.Stride
	return t.words[start : start+t.Stride : start+t.Stride]
}

// State returns a row's state.
func (t *Table) State(r uint32) RowState { return t.states[r] }

// IsDead reports whether a row is dead, without touching memory while none is.
// The row may be one that a Write is still adding.
func (t *Table) IsDead(r uint32) bool {
	return t.dead != 0 && uint(r) < uint(len(t.states)) && t.states[r] == Dead
}

// DeadBit is IsDead as 0 or 1, for a row that is part of the table.
func (t *Table) DeadBit(r uint32) uint32 {
	if t.dead == 0 {
		return 0
	}
	return uint32(t.states[r] / Dead)
}

func (t *Table) hasOutput() bool { return t.Stride > t.Keys }

// output returns a row's output, or 0 if the table stores none.
func (t *Table) output(r uint32) uint32 {
	if !t.hasOutput() {
		return 0
	}
	return t.words[int(r)*t.Stride+t.Keys]
}

// find returns the row with the key, or NoRow if it is absent or dead.
func (t *Table) find(key []uint32) uint32 {
	if len(t.states) == 0 {
		return NoRow
	}
	row, _, _ := t.Def.Layout.Find(t, key)
	if row == NoRow || t.IsDead(row) {
		return NoRow
	}
	return row
}

// extend makes the rows up to n part of the table, once their words are written.
func (t *Table) extend(n uint32) {
	old := len(t.states)
	t.states = t.states[:n]
	clear(t.states[old:])
	t.words = t.words[:int(n)*t.Stride]
}

func (t *Table) setSlots(slots []Slot) {
	t.Slots, t.Shift = slots, shiftFor(len(slots))
}

func shiftFor(slots int) uint32 { return 32 - uint32(bits.TrailingZeros(uint(slots))) }

// slotsFor returns the number of slots that keeps the load of so many rows under 3/4.
func slotsFor(rows int) int {
	return max(minSlots, 1<<bits.Len(uint(rows+rows/3)))
}

func (t *Table) prepareColumns() {
	if t.columns == nil {
		t.columns = make([]column, t.Stride)
	}
}

// forgetIndexes empties everything that is derived from row numbers.
func (t *Table) forgetIndexes() {
	for c := range t.columns {
		t.columns[c].index.reset()
	}
	for c := t.composites.Load(); c != nil; c = c.next {
		c.index.reset()
	}
}

// reset empties the table and keeps its memory, unless clearing that would cost
// far more than filling it did.
func (t *Table) reset() {
	if len(t.Slots) > 1024+64*len(t.states) {
		t.setSlots(make([]Slot, minSlots))
	}
	clear(t.Slots)
	t.words, t.states = t.words[:0], t.states[:0]
	t.visible, t.dead, t.subsumed = 0, 0, 0
	t.touched, t.queued, t.uses = false, false, tableUses{stale: t.uses.stale[:0]}
	if t.staged != nil {
		t.staged.reset()
	}
	t.forgetIndexes()
	for c := range t.columns {
		t.columns[c].sampledAt = 0
	}
	for c := t.composites.Load(); c != nil; c = c.next {
		c.rounds = 0
	}
}

// copyFrom makes the fresh table t a copy of the committed table src, less its indexes.
func (t *Table) copyFrom(src *Table) {
	t.declared = src.declared
	if len(src.states) == 0 {
		return
	}
	t.used, t.holdsIDs, t.IDMasks = true, src.holdsIDs, src.IDMasks
	t.setSlots(arena.Clone(src.Slots))
	t.words = arena.Make[uint32](0, len(src.words)+1)
	t.words = append(t.words, src.words...)
	t.states = arena.Clone(src.states)
	t.capacity = len(t.states)
	t.visible, t.dead, t.subsumed = src.visible, src.dead, src.subsumed
}

func (t *Table) bytes() int64 {
	total := 8*int64(len(t.Slots)) + 4*int64(len(t.words)) + int64(len(t.states))
	if t.staged != nil {
		total += t.staged.bytes()
	}
	for c := range t.columns {
		total += t.columns[c].index.bytes()
	}
	for c := t.composites.Load(); c != nil; c = c.next {
		total += c.index.bytes()
	}
	return total
}
