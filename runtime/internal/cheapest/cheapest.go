// Package cheapest is the search for the cheapest term of an e-class. It is all that the
// typed API needs. Package extract builds the rarer kinds of extraction on its solver.
package cheapest

import (
	"context"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// Extractor serves any number of roots of one graph. It keeps what it has
// worked out until the graph changes, and its buffers for good. Its methods
// take canonical words, and the Term that they return is valid until the next call.
type Extractor struct {
	DB      *engine.DB
	costs   Costs
	Watch   watch
	version uint64
	epoch   uint64 // counts the times that everything was forgotten
	working bool   // still set on entry if the last call was stopped, or a cost function panicked

	rows   *rowIndex
	bySort []*Solver // ties depend on the root's sort

	builder builder
	sharing Sharing
}

// New returns an extractor of the declared costs.
func New(db *engine.DB) *Extractor { return newExtractor(newRowIndex(db), Costs{}) }

// WithCosts returns another extractor for the same graph. The two share the
// work of finding each class's rows.
func (e *Extractor) WithCosts(costs Costs) *Extractor { return newExtractor(e.rows, costs) }

func newExtractor(rows *rowIndex, costs Costs) *Extractor {
	return &Extractor{
		DB: rows.db, costs: costs, Watch: watch{ctx: context.Background()}, epoch: 1,
		rows: rows, bySort: make([]*Solver, len(rows.sorts)),
	}
}

// SetContext makes later calls give up once ctx is done. Such a call reports
// no term, or no more terms, and Err tells that from a value that has none.
func (e *Extractor) SetContext(ctx context.Context) { e.Watch.ctx = ctx }

// Err returns the context's error if that stopped the last call.
func (e *Extractor) Err() error { return e.Watch.err }

// Best returns the cheapest term of a class or a container, counting a subterm each time it occurs, or nil if it has none.
func (e *Extractor) Best(sort engine.SortID, word uint32) *Term {
	defer e.Finish()
	s := e.Begin(sort)
	root := &s.Vertices[s.Root(sort, word)]
	if root.State != Priced {
		return nil
	}
	return s.TermOf(root.Best, nil, root.Cost)
}

// Shared is Best where each distinct subterm counts once. On that measure, which Term.Cost reports, it is
// never worse. A subterm's cost is that of its row with free subterms, so it includes the row's base values.
func (e *Extractor) Shared(sort engine.SortID, word uint32) *Term {
	defer e.Finish()
	s := e.Begin(sort)
	root := s.Root(sort, word)
	if s.Vertices[root].State != Priced {
		return nil
	}
	h := s.Share()
	h.Hold(root, Acquire)
	h.Descend()
	return s.TermOf(h.Choices[root], h.Choices, h.Hold(root, Release))
}

// Finish is deferred by each function that searches. It ends the panic of a stopped watch, and no other.
func (e *Extractor) Finish() {
	if e.Watch.err != nil {
		e.working = true
		_ = recover()
	}
}

// Begin returns the solver for roots of a sort.
func (e *Extractor) Begin(sort engine.SortID) *Solver {
	if e.bySort[sort] == nil {
		e.bySort[sort] = new(Solver)
	}
	return e.Resume(e.bySort[sort], sort)
}

// Resume starts a call that uses s, for roots of the given sorts. It forgets results that are out of date or half made.
func (e *Extractor) Resume(s *Solver, sorts ...engine.SortID) *Solver {
	if version := e.DB.Version(); version != e.version || e.working {
		e.version, e.working = version, false
		e.epoch++
	}
	e.rows.refresh()
	e.Watch.poll()
	if s.Extractor = e; s.solvedIn != e.epoch || !slices.Equal(s.roots, sorts) {
		s.reset(sorts)
	}
	return s
}

// Root solves a value that the caller asks for, and returns its vertex.
func (s *Solver) Root(sort engine.SortID, word uint32) uint32 {
	return s.Solve(sort, s.leader(sort, word))
}

// leader applies a sort's :internal-uf table to a root.
func (e *Extractor) leader(sort engine.SortID, word uint32) uint32 {
	for _, id := range e.DB.Program.Sorts[sort].Leaders {
		table, def := &e.DB.Tables[id], &e.DB.Program.Tables[id]
		if table.Stride < 2 || def.Column(0) != sort || def.Column(1) != sort {
			continue
		}
		for _, r := range slices.Backward(e.DB.RowsWith(id, 0, word)) {
			if table.State(r) != engine.Dead {
				return table.Row(r)[1]
			}
		}
	}
	return word
}
