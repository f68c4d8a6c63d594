// Package extract finds the cheapest terms of an e-graph.
//
// Only generated code may use this package: see the engine package's contract.
package extract

import (
	"context"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
)

// CostFunc prices a constructor row. row holds its inputs and then its class.
// children holds the cost of each input: 1 for a base value, and the sum of its
// elements for a container. Neither slice may be kept or changed, and the
// function must not use the graph except to decode values.
//
// The result is optimal if a dearer child never makes a row cheaper and, on
// cycles of the graph, no row is cheaper than one of its children. With any
// other function extraction still ends, with a finite term and its true cost.
type CostFunc func(table engine.TableID, row []uint32, children []uint64) uint64

// Costs says how rows are priced. The zero value means the sum of the declared
// costs. Sums are compared exactly, however large they are.
type Costs struct {
	// Own replaces the declared cost of a row, under the rules for a CostFunc.
	Own func(table engine.TableID, row []uint32) uint64
	// Whole replaces the sum, and Own.
	Whole CostFunc
}

// Extractor serves any number of roots of one graph. It keeps what it has
// worked out until the graph changes, and its buffers for good. Its methods
// take canonical words, and the Term that they return is valid until the next call.
type Extractor struct {
	db      *engine.DB
	costs   Costs
	watch   watch
	version uint64
	epoch   uint64 // counts the times that everything was forgotten
	working bool   // still set on entry if the last call was stopped, or a cost function panicked

	rows    *rowIndex
	bySort  []*solver // ties depend on the root's sort
	byTable *solver   // for the cells of one table
	table   engine.TableID

	builder builder
	sharing sharing
}

// New returns an extractor for db. A nil cost means the declared costs.
func New(db *engine.DB, cost CostFunc) *Extractor {
	return newExtractor(newRowIndex(db), Costs{Whole: cost})
}

// WithCosts returns another extractor for the same graph. The two share the
// work of finding each class's rows.
func (e *Extractor) WithCosts(costs Costs) *Extractor { return newExtractor(e.rows, costs) }

func newExtractor(rows *rowIndex, costs Costs) *Extractor {
	return &Extractor{
		db: rows.db, costs: costs, watch: watch{ctx: context.Background()}, epoch: 1,
		rows: rows, bySort: make([]*solver, len(rows.sorts)),
	}
}

// SetContext makes later calls give up once ctx is done. Such a call reports
// no term, or no more terms, and Err tells that from a value that has none.
func (e *Extractor) SetContext(ctx context.Context) { e.watch.ctx = ctx }

// Err returns the context's error if that stopped the last call.
func (e *Extractor) Err() error { return e.watch.err }

// Cost returns the cost of the best term of a value, as Term.Cost does, without
// building the term. It reports false if the value has no term.
func (e *Extractor) Cost(sort engine.SortID, word uint32) (uint64, bool) {
	defer e.finish()
	s := e.begin(sort)
	root := &s.vertices[s.solve(sort, e.leader(sort, word))]
	e.working = false
	return root.cost, root.state == priced
}

// Best returns the cheapest term of a value, counting a subterm each time it
// occurs, or nil if the value has no term.
func (e *Extractor) Best(sort engine.SortID, word uint32) *Term {
	defer e.finish()
	return e.best(e.begin(sort), sort, word)
}

// Cell is Best for the value in a row and column of a table, whose output is
// the last column. All cells of one table share their work.
func (e *Extractor) Cell(table engine.TableID, row uint32, column int) *Term {
	defer e.finish()
	e.refresh()
	t, def := &e.db.Tables[table], &e.db.Program.Tables[table]
	if e.byTable == nil {
		e.byTable = &solver{Extractor: e}
	}
	s := e.byTable
	if s.solvedIn != e.epoch || e.table != table {
		e.table = table
		s.reset(append(slices.Clip(def.Inputs), def.Output)...)
	}
	if column < t.Stride {
		return e.best(s, def.Column(column), t.Row(row)[column])
	}
	// A relation that stores no id: the row is the only term of its class.
	for c, sort := range def.Inputs {
		s.solve(sort, t.Row(row)[c])
	}
	v := s.addLoneRow(table, row)
	e.working = false
	if t.State(row) != engine.Live || s.vertices[v].state != priced {
		return nil
	}
	return e.builder.build(s, s.vertices[v].best, nil, s.vertices[v].cost)
}

func (e *Extractor) best(s *solver, sort engine.SortID, word uint32) *Term {
	word = e.leader(sort, word)
	root := s.solve(sort, word)
	e.working = false
	switch v := &s.vertices[root]; {
	case root == baseVertex:
		return e.builder.literal(s, sort, word)
	case v.state == priced:
		return e.builder.build(s, v.best, nil, v.cost)
	}
	return nil
}

// Shared returns a term that is cheap when each distinct subterm counts once,
// or nil if the value has no term. On that measure, which Term.Cost reports, it
// is never worse than Best. A subterm's own cost is that of its row with free
// subterms, so it includes the row's base values.
func (e *Extractor) Shared(sort engine.SortID, word uint32) *Term {
	defer e.finish()
	s := e.begin(sort)
	word = e.leader(sort, word)
	root := s.solve(sort, word)
	if root == baseVertex || s.vertices[root].state != priced {
		return e.best(s, sort, word)
	}
	choices, cost := e.sharing.improve(s, root)
	e.working = false
	return e.builder.build(s, choices[root], choices, cost)
}

// Variants calls visit with up to n terms of a value, one for each row of its
// class with best terms as arguments, cheapest first, until visit returns
// false. visit must not use the extractor.
func (e *Extractor) Variants(sort engine.SortID, word uint32, n int64, visit func(*Term) bool) {
	defer e.finish()
	if e.watch.err = nil; n <= 0 {
		return
	}
	if e.db.Program.Sorts[sort].Kind != engine.Eq {
		if term := e.Best(sort, word); term != nil {
			visit(term)
		}
		return
	}
	s := e.begin(sort)
	root := s.vertices[s.solve(sort, e.leader(sort, word))]
	e.working = false
	var usable []uint32
	for i := root.firstEdge; i < root.endEdge; i++ {
		if s.edges[i].waiting == 0 {
			usable = append(usable, i)
		}
	}
	slices.SortFunc(usable, func(i, j uint32) int {
		a, b := &s.edges[i], &s.edges[j]
		e.watch.spend(1)
		if order := s.compareCosts(i, j); order != 0 {
			return order
		}
		if a.table != b.table {
			return strings.Compare(e.db.Program.Tables[a.table].Name, e.db.Program.Tables[b.table].Name)
		}
		return slices.Compare(s.row(a), s.row(b))
	})
	for _, i := range usable[:min(int64(len(usable)), n)] {
		if !visit(e.builder.build(s, i, nil, s.edges[i].cost)) {
			return
		}
	}
}

// refresh forgets results that are out of date or half made.
func (e *Extractor) refresh() {
	if version := e.db.Version(); version != e.version || e.working {
		e.version = version
		e.epoch++
	}
	e.working = true
	e.rows.refresh()
	e.watch.poll()
}

// finish is deferred by each exported method that searches. It ends the panic of a stopped watch, and no other.
func (e *Extractor) finish() {
	if e.watch.err != nil {
		e.working = true
		_ = recover()
	}
}

func (e *Extractor) begin(sort engine.SortID) *solver {
	e.refresh()
	if e.bySort[sort] == nil {
		e.bySort[sort] = &solver{Extractor: e}
	}
	s := e.bySort[sort]
	if s.solvedIn != e.epoch {
		s.reset(sort)
	}
	return s
}

// leader applies a sort's :internal-uf table to a root.
func (e *Extractor) leader(sort engine.SortID, word uint32) uint32 {
	for _, id := range e.db.Program.Sorts[sort].Leaders {
		table, def := &e.db.Tables[id], &e.db.Program.Tables[id]
		if table.Stride < 2 || def.Column(0) != sort || def.Column(1) != sort {
			continue
		}
		for _, r := range slices.Backward(e.db.RowsWith(id, 0, word)) {
			if table.State(r) != engine.Dead {
				return table.Row(r)[1]
			}
		}
	}
	return word
}
