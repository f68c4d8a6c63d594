// Package subquery evaluates absent and the aggregates. Each is a condition of the
// query around it, whose arguments are its variables from outside: its key. It
// is solved by a join of its own, for a batch of new keys at a time, and the
// answers are remembered until the tables may change.
//
// Only generated code may use this package: see the engine package's contract.
package subquery

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/base"
)

// Keys is the table of a Form's first atom, if it has a key. Its output numbers the keys.
const Keys engine.TableID = -1

// Kind says what a Form makes of its matches.
type Kind uint8

// The kinds of form.
const (
	Absent Kind = iota
	Total       // a count, or a sum of i64
	// Weight is a Total of part of a body. It stands for so many matches of the rest, so they need not be listed.
	Weight
	FloatSum
	BigSum
	Extreme // a minimum or a maximum
	Set
)

// Form describes an absent or an aggregate.
type Form struct {
	Kind Kind
	// Query has a frame of the key's number, if there are Keys, then the value, if it is Valued, and then the Weights.
	Query   engine.Query
	Keys    *engine.Layout
	Valued  bool
	Weights int
	// Serial means that solving it may make values or stop the run, so that only one thread can.
	Serial bool

	Sort engine.SortID                 // of a Set
	Fold engine.PrimitiveID            // combines two values of a BigSum or an Extreme
	Zero func(w *engine.Worker) uint32 // of a BigSum
}

// Run is the form's condition.
func (f *Form) Run(w *engine.Worker, m *engine.Matches) {
	memory := memoryOf(w)
	if f.Serial && w.Values.Frozen && !w.Alone {
		panic(base.Miss{})
	}
	s := memory.solverOf(f)
	for i, key := range s.solve(m) {
		switch answer := s.answers[key]; {
		case answer == none:
		case answer < base.FirstLargeInt || f.Kind != Total && f.Kind != Weight:
			m.Yield(i, answer)
		case f.Kind == Weight && memory.solving == 0:
			panic(base.Miss{}) // the thread that adds up the weights could not look this one up
		case f.Kind == Weight:
			m.Yield(i, answer)
		default:
			if n := memory.weight(answer); n.large == nil {
				m.Yield(i, w.Values.IntWord(n.small))
			}
		}
	}
}

// Lacks returns the condition for an absent of one atom, whose key is the arguments.
func Lacks(table engine.TableID, includeSubsumed bool) func(*engine.Worker, *engine.Matches) {
	hidden := engine.Subsumed
	if includeSubsumed {
		hidden = engine.Dead
	}
	return func(w *engine.Worker, m *engine.Matches) {
		t, memory := &w.DB().Tables[table], memoryOf(w)
		memory.rows = arena.Resize(memory.rows, m.N)
		visible, states := t.Visible(), t.States(hidden)
		if visible > 0 {
			t.Kernels.Probe(t, m.Args, memory.rows)
		}
		for i, row := range memory.rows {
			if row >= visible || states != nil && states[row] >= hidden {
				m.Yield(i, 0)
			}
		}
	}
}
