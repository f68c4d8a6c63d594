package table

import "slices"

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

// Rollback undoes the innermost scope. Its rows stay as dead ones, so no index needs to know.
func (t *Table) Rollback(outer Scope) {
	s := t.scope
	for row := s.Rows; row < t.Len(); row++ {
		t.states[row] = Dead
	}
	for _, c := range slices.Backward(t.changes[s.changes:]) {
		_, slot, hash := t.Kernels.Find(t, t.Row(c.row))
		t.states[c.row], t.Slots[slot] = c.state, NewSlot(hash, c.row)
	}
	t.changes, t.scope = t.changes[:s.changes], outer
	t.visible, t.dead, t.subsumed = t.Len(), s.dead+int(t.Len()-s.Rows), s.subsumed
}
