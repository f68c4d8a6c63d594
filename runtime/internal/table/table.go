// Package table stores rows of a fixed number of words under a primary key. It
// knows nothing of sorts, rules or merges: its caller says which columns hold
// ids, and decides what happens when a write meets an occupied key.
package table

import (
	"math/bits"
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// ID numbers the tables of a graph.
type ID int32

// State says who can see a row.
type State uint8

// The states of a row.
const (
	Live State = iota
	Subsumed
	Dead
)

// NoRow is the row of a key that is absent. It lies outside every range.
const NoRow = ^uint32(0)

// Table is an append-only array of rows with a primary-key index. A row that
// changes dies and is appended again, so "the rows since a rule last ran" is a
// range of row numbers. New rows stay invisible to queries until Publish.
type Table struct {
	// Slots is the index, probed linearly from hash>>Shift. A dead row keeps its
	// slot until its key returns or the table is compacted.
	Slots []Slot
	Shift uint32
	// IDMasks is all ones for each column that holds ids, and otherwise zero.
	IDMasks []uint32

	ID           ID
	Keys, Stride int // words in a key, and in a row
	Kernels      *Kernels

	words    []uint32
	states   []State // its length is the number of rows
	capacity int     // in rows
	visible  uint32
	dead     int
	subsumed int

	uses    listing
	scope   Scope // the innermost
	changes []change
}

// minSlots is a cache line of them, which is what a scan reads at a time.
const minSlots = 8

// Len returns the number of rows, dead ones included.
func (t *Table) Len() uint32 { return uint32(len(t.states)) }

// Visible returns how many of them queries may read.
func (t *Table) Visible() uint32 { return t.visible }

// Publish makes every row visible.
func (t *Table) Publish() { t.visible = t.Len() }

// Size returns the number of rows that are not dead.
func (t *Table) Size() int { return len(t.states) - t.dead }

// Hidden returns how many rows are dead, and how many subsumed.
func (t *Table) Hidden() (dead, subsumed int) { return t.dead, t.subsumed }

// Row returns a row's stored words.
func (t *Table) Row(r uint32) []uint32 {
	start := int(r) * t.Stride
	return t.words[start : start+t.Stride : start+t.Stride]
}

// Words returns all rows, one after another. They move when the table grows.
func (t *Table) Words() []uint32 { return t.words }

// State returns a row's state.
func (t *Table) State(r uint32) State { return t.states[r] }

// States returns the state of each row, or nil if none is in the given state or a later one.
func (t *Table) States(from State) []State {
	if t.dead == 0 && (from == Dead || t.subsumed == 0) {
		return nil
	}
	return t.states
}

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

// HasOutput reports whether a row has a word after its key.
func (t *Table) HasOutput() bool { return t.Stride > t.Keys }

// Output returns a row's output, or 0 if the table stores none.
func (t *Table) Output(r uint32) uint32 {
	if !t.HasOutput() {
		return 0
	}
	return t.words[int(r)*t.Stride+t.Keys]
}

// Find returns the row with the key, or NoRow if it is absent or dead.
func (t *Table) Find(key []uint32) uint32 {
	return t.Locate(key).Row
}

// Place is where a key is, or where it belongs.
type Place struct {
	Row        uint32 // NoRow if the key is absent or dead
	slot, hash uint32
	slots      int // the size of the index that slot is in
}

// Locate is Find for a key that may then be added.
func (t *Table) Locate(key []uint32) Place {
	if len(t.Slots) == 0 {
		return Place{Row: NoRow}
	}
	row, slot, hash := t.Kernels.Find(t, key)
	if t.IsDead(row) {
		row = NoRow
	}
	return Place{row, slot, hash, len(t.Slots)}
}

// Add appends a row for an absent key. Between Locate and Add comes a Reserve, and no other change.
func (t *Table) Add(at Place, key []uint32, output uint32) uint32 {
	if at.slots != len(t.Slots) {
		at = t.Locate(key)
	}
	row := t.Len()
	t.Slots[at.slot] = NewSlot(at.hash, row)
	t.states = append(t.states, Live)
	if t.words = append(t.words, key[:t.Keys]...); t.HasOutput() {
		t.words = append(t.words, output)
	}
	return row
}

// Distinct keeps the first mention of each row.
func (t *Table) Distinct(rows []uint32) []uint32 {
	seen := make([]bool, t.Len())
	return slices.DeleteFunc(rows, func(row uint32) (repeat bool) {
		repeat, seen[row] = seen[row], true
		return repeat
	})
}

// Kill makes a row dead, and reports whether it was not already.
func (t *Table) Kill(row uint32) bool {
	switch t.states[row] {
	case Dead:
		return false
	case Subsumed:
		t.subsumed--
	}
	t.setState(row, Dead)
	t.dead++
	return true
}

// Subsume hides a live row in place.
func (t *Table) Subsume(row uint32) {
	t.setState(row, Subsumed)
	t.subsumed++
}

// Overwrite changes a row's output in place if nothing has read the row yet, and reports whether it did.
func (t *Table) Overwrite(row, output uint32) bool {
	if row < t.visible || row < t.uses.listed {
		return false
	}
	t.words[int(row)*t.Stride+t.Keys] = output
	return true
}

// extend makes the rows up to n part of the table, once their words are written.
func (t *Table) extend(n uint32) {
	old := len(t.states)
	t.states = t.states[:n]
	clear(t.states[old:])
	t.words = t.words[:int(n)*t.Stride]
}

func (t *Table) setSlots(slots []Slot) {
	t.Slots, t.Shift = slots, 32-uint32(bits.TrailingZeros(uint(len(slots))))
}

// slotsFor returns the number of slots that keeps the load of so many rows under 3/4.
func slotsFor(rows int) int {
	return max(minSlots, 1<<bits.Len(uint(rows+rows/3)))
}

// Reset empties the table and keeps its memory, unless clearing that would cost
// far more than filling it did.
func (t *Table) Reset() {
	if len(t.Slots) > 1024+64*len(t.states) {
		t.setSlots(make([]Slot, minSlots))
	}
	clear(t.Slots)
	t.words, t.states = t.words[:0], t.states[:0]
	t.visible, t.dead, t.subsumed = 0, 0, 0
	t.uses, t.scope, t.changes = listing{stale: t.uses.stale[:0]}, Scope{}, nil
}

// CopyFrom makes the empty table t a copy of src.
func (t *Table) CopyFrom(src *Table) {
	t.IDMasks, t.Kernels = src.IDMasks, src.Kernels
	if len(src.states) == 0 {
		return
	}
	t.setSlots(arena.Clone(src.Slots))
	t.words = append(arena.Make[uint32](0, len(src.words)+1), src.words...)
	t.states = arena.Clone(src.states)
	t.capacity = len(t.states)
	t.visible, t.dead, t.subsumed = src.visible, src.dead, src.subsumed
}

// Bytes returns the memory in use.
func (t *Table) Bytes() int64 {
	slots := len(t.Slots)
	if len(t.states) > slots-slots/4 {
		slots *= 2
	}
	return 8*int64(slots) + 4*int64(len(t.words)) + int64(len(t.states))
}
