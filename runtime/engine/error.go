package engine

import (
	"fmt"
	"strings"
)

// Error is a run-time error of a program.
type Error struct {
	Pos     string // file:line:col
	Message string
	Cause   error // what a primitive aborted with, if one did
}

func (e *Error) Error() string { return e.Pos + ": " + e.Message }

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) interruption() bool { return e != nil && e.Cause == errInterrupted } //nolint:errorlint // it is never wrapped

// fail records the first error since the last commit, and ends matching.
func (db *DB) fail(err *Error) {
	if err.interruption() {
		db.runner.interruptions++
	}
	if db.err == nil || db.err.interruption() {
		db.err = err
	}
	db.stop.Or(halted)
}

// Failed records that a primitive in an action or merge had no result.
func (w *Worker) Failed(pos string, p PrimitiveID) {
	name := w.Program.Primitives[p].Name
	if !w.failIfAborted(pos, name) {
		w.db.fail(&Error{Pos: pos, Message: fmt.Sprintf("primitive %s failed: it has no result for these arguments", name)})
	}
}

// failIfAborted gives an abort its position, and reports whether there was one.
func (w *Worker) failIfAborted(pos, where string) bool {
	cause := w.aborted
	if cause == nil {
		return false
	}
	w.aborted = nil
	w.db.fail(&Error{Pos: pos, Message: fmt.Sprintf("%s: %v", where, cause), Cause: cause})
	return true
}

// Missing records that an action or merge looked up a row that is not there.
func (w *Worker) Missing(pos string, t TableID) {
	def := &w.Program.Tables[t]
	message := fmt.Sprintf("lookup of %s failed: it has no row for these arguments", def.Name)
	if def.Global {
		message = fmt.Sprintf("global %s has no value", def.Name)
	}
	w.db.fail(&Error{Pos: pos, Message: message})
}

// HasFailed reports whether there has been an error since the last commit.
func (w *Worker) HasFailed() bool { return w.db.err != nil }

// Panic raises the program's own error.
func (w *Worker) Panic(pos, message string) {
	err := &Error{Pos: pos, Message: "panic: " + message}
	if w.db.fail(err); w.db.Witness != nil {
		w.db.Witness.Failed(err, nil, nil, 0)
	}
}

func (db *DB) conflict(t *Table, row []uint32, old uint32) {
	if db.err != nil && !db.err.interruption() {
		return
	}
	var key strings.Builder
	for c, word := range row[:t.Keys] {
		key.WriteString(" " + db.describe(db.Def(t).Inputs[c], word))
	}
	db.fail(&Error{Pos: db.Def(t).Pos, Message: fmt.Sprintf("merge conflict: (%s%s) is %s and cannot be set to %s, since %s is :no-merge",
		db.Def(t).Name, key.String(), db.describe(db.Def(t).Output, old), db.describe(db.Def(t).Output, row[t.Keys]), db.Def(t).Name)})
	if db.Witness != nil {
		db.Witness.Failed(db.err, t, row, old)
	}
}

// describe spells a value briefly, without extracting it.
func (db *DB) describe(sort SortID, word uint32) string {
	switch s := &db.Program.Sorts[sort]; s.Kind {
	case Unit:
		return "()"
	case Bool:
		return fmt.Sprint(word != 0)
	case I64:
		return fmt.Sprint(db.Values.Int(word))
	case F64:
		return fmt.Sprint(db.Values.Float(word))
	case String:
		return fmt.Sprintf("%.80q", db.Values.String(word))
	case Go:
		return fmt.Sprintf("%.80s", s.Go.Text(db.Values, word))
	default:
		return fmt.Sprintf("%s#%d", s.Name, word)
	}
}

// incurable reports whether there is an error that a retry cannot cure. That ends the rule's run, as in egglog.
func (db *DB) incurable() bool {
	return db.err != nil && (db.err.Cause == nil || !db.runner.resumable)
}
