package engine

import "github.com/joingen/joingen/runtime"

// Code is straight-line actions in a compact encoding, which package code defines.
type Code string

// Interpreter runs Code.
type Interpreter interface {
	// Run executes one top-level action or expression, whose first results are the inputs. It stops early on an error.
	Run(w *Worker, code Code, inputs []uint32) Outcome
	// Pos returns the position that it has reached.
	Pos(p *Program) string
}

// Outcome is the code that follows an action or, for an expression, its value.
type Outcome struct {
	Rest    Code
	IsValue bool
	Sort    SortID
	Word    uint32
}

// Eval runs top-level actions, each as an iteration of its own. For an
// expression it returns the canonical value.
func (db *DB) Eval(code Code) (uint32, error) {
	value, _, err := db.Do(code, false)
	return value, err
}

// Do is Eval that also returns the actions that the limits of [DB.Within] have
// left undone. If it is a retry, no limit interrupts a primitive of the first.
func (db *DB) Do(code Code, retry bool) (value uint32, rest Code, err error) {
	defer db.pool.Stop()
	m, r := db.machine, &db.runner
	for r.patient = retry; len(code) > 0; {
		outcome := m.Run(db.main, code, nil)
		failed := db.err != nil
		r.patient = false
		db.note(Acted)
		if _, err := db.commit(); err != nil {
			if !failed {
				// The action says more about a failed merge than the table's declaration.
				err.Pos = db.Pos()
			}
			return 0, "", err
		}
		if outcome.IsValue {
			return db.Canonical(outcome.Sort, outcome.Word), "", nil
		}
		if !failed {
			code = outcome.Rest
		}
		if r.meter.On && (r.limit != runtime.Finished || db.stop.Load() != 0) {
			break
		}
	}
	return 0, code, nil
}

// runOnFrames runs a rule's Code on n matches, and returns how many completed.
func (w *Worker) runOnFrames(rule *Rule, frames []uint32, n, width int) int {
	r := &w.db.runner
	for i := range n {
		if i > 0 && w.Overdue() {
			return i
		}
		r.patient = rule.Query.Counted || r.retrying && i == 0 // half a counted match must not be done again
		w.db.Match = i
		if w.db.machine.Run(w, rule.Code, frames[i*width:(i+1)*width]); w.db.err != nil {
			return i
		}
	}
	return n
}
