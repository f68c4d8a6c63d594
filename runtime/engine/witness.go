package engine

import "github.com/joingen/joingen/runtime/internal/table"

// Witness is told of a graph's changes, so that it can keep their reasons: see package proof.
type Witness interface {
	Note(m Moment)
	Applying(rule RuleID, frames *[][]uint32) // DB.Match counts these
	Put(t *Table, key []uint32, output, row uint32, added, fresh bool)
	Wrote(t *Table, in *Write, added int)
	Changed(t *Table, row uint32, to table.State) // Live means that a merge has changed its output
	Uniting(a, b uint32)                          // at top level
	Failed(err *Error, conflict *Table, write []uint32, stored uint32)
	Committed(err *Error)
	Bytes() int64
}

// Moment is a point in a graph's life that a Witness must know of.
type Moment uint8

// The moments.
const (
	Acted Moment = iota // a top-level action, which is at DB.Pos
	Committing
	Rebuilding // a pass starts
	Pushed
	Popped
	Emptied
)

func (db *DB) note(m Moment) {
	if db.Witness != nil {
		db.Witness.Note(m)
	}
}

func (db *DB) noteChange(t *Table, row uint32, to table.State) {
	if db.Witness != nil && row != NoRow {
		db.Witness.Changed(t, row, to)
	}
}

// Pos returns the position of the latest top-level action.
func (db *DB) Pos() string { return db.machine.Pos(db.Program) }
