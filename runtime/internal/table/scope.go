package table

import "github.com/joingen/joingen/runtime/internal/par"

// Scope is a state of a table that it can return to, at a cost that follows what has changed.
// While one is open, the rows before it keep their numbers, dead or not.
type Scope struct {
	Rows           uint32
	dead, subsumed int
	changes        int // how many were logged before it
	// deadBefore counts the dead among its Rows, which a compaction cannot drop.
	deadBefore int
}

// change is the state that a row had before a scope killed or subsumed it.
type change struct {
	row   uint32
	state State
}

// Floor returns the first row that was added since the innermost scope was opened.
func (t *Table) Floor() uint32 { return t.scope.Rows }

// Open starts a scope, and returns the one around it for Rollback.
func (t *Table) Open() (outer Scope) {
	outer, t.scope = t.scope, Scope{t.Len(), t.dead, t.subsumed, len(t.changes), t.dead}
	return outer
}

func (t *Table) setState(row uint32, state State) {
	if row < t.scope.Rows {
		t.changes = append(t.changes, change{row, t.states[row]})
		t.scope.deadBefore += int(state / Dead)
	}
	t.states[row] = state
}

// Rollback undoes the innermost scope.
func (t *Table) Rollback(outer Scope, uses *Uses, pool *par.Pool) {
	s := t.scope
	if t.Len()-s.Rows > max(s.Rows, Block) {
		for row := s.Rows; row < t.Len(); row++ {
			t.states[row] = Dead
		}
		t.Compact(new(Ranks), pool) // which also gives their memory back
	}
	for row := t.Len(); row > s.Rows; row-- {
		if found, slot, _ := t.Kernels.Find(t, t.Row(row-1)); found == row-1 {
			t.free(slot)
		}
	}
	t.words, t.states = t.words[:int(s.Rows)*t.Stride], t.states[:s.Rows]
	for i := len(t.changes) - 1; i >= s.changes; i-- {
		c := t.changes[i]
		_, slot, hash := t.Kernels.Find(t, t.Row(c.row))
		t.states[c.row], t.Slots[slot] = c.state, NewSlot(hash, c.row)
	}
	t.changes, t.scope = t.changes[:s.changes], outer
	t.visible, t.dead, t.subsumed = s.Rows, s.dead, s.subsumed
	if unlisted := int(t.uses.listed) - int(s.Rows); unlisted > 0 {
		t.uses.listed, uses.rows, uses.garbage = s.Rows, uses.rows-unlisted, uses.garbage+unlisted*t.Stride
	}
}

// free empties a slot, and moves back the later ones whose search would have ended at the gap.
func (t *Table) free(gap uint32) {
	mask := uint32(len(t.Slots) - 1)
	for at := (gap + 1) & mask; t.Slots[at] != 0; at = (at + 1) & mask {
		if home := t.Slots[at].Hash() >> t.Shift; (at-home)&mask >= (at-gap)&mask {
			t.Slots[gap], gap = t.Slots[at], at
		}
	}
	t.Slots[gap] = 0
}
