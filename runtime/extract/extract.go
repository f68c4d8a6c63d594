// Package extract finds the cheapest terms of an e-graph: of one value, of many
// at once, of a table's cells, and the variants of a class. Package cheapest has
// the search itself, which is all that a plain typed API imports.
//
// Only generated code may use this package: see the engine package's contract.
package extract

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/cheapest"
)

// The types of package cheapest.
type (
	Costs = cheapest.Costs
	Node  = cheapest.Node
	Term  = cheapest.Term
)

// NoTable is the Table of a Node that is a base value or a container.
const NoTable = cheapest.NoTable

// Extractor is a cheapest.Extractor with more kinds of extraction, for values of every sort.
type Extractor struct {
	*cheapest.Extractor
	mixed cheapest.Solver // for roots of several sorts
	joint joint
}

// CostFunc prices a row from the costs of its inputs: see Costs.Whole.
type CostFunc func(table engine.TableID, row []uint32, children []uint64) uint64

// New returns an extractor for db. A nil cost means the declared costs.
func New(db *engine.DB, cost CostFunc) *Extractor {
	e := &Extractor{Extractor: cheapest.New(db)}
	if cost == nil {
		return e
	}
	return e.WithCosts(Costs{Whole: func(table engine.TableID, row []uint32, _ uint64, children []uint64) uint64 {
		return cost(table, row, children)
	}})
}

// WithCosts returns another extractor for the same graph. The two share the
// work of finding each class's rows.
func (e *Extractor) WithCosts(costs Costs) *Extractor {
	return &Extractor{Extractor: e.Extractor.WithCosts(costs)}
}

// Cost returns the cost of the best term of a value, as Term.Cost does, without
// building the term. It reports false if the value has no term.
func (e *Extractor) Cost(sort engine.SortID, word uint32) (uint64, bool) {
	defer e.Finish()
	s := e.Begin(sort)
	v := s.Root(sort, word)
	return s.Vertices[v].Cost, s.Vertices[v].State == cheapest.Priced
}

// Best returns the cheapest term of a value, counting a subterm each time it
// occurs, or nil if the value has no term.
func (e *Extractor) Best(sort engine.SortID, word uint32) *Term {
	defer e.Finish()
	return best(e.Begin(sort), sort, word)
}

func best(s *cheapest.Solver, sort engine.SortID, word uint32) *Term {
	if v := s.Root(sort, word); v != cheapest.BaseVertex {
		return bestOf(s, v)
	}
	term := s.Start(1)
	term.Nodes = append(term.Nodes, Node{Sort: sort, Table: NoTable, Value: word})
	return term
}

func bestOf(s *cheapest.Solver, v uint32) *Term {
	if vertex := &s.Vertices[v]; vertex.State == cheapest.Priced {
		return s.TermOf(vertex.Best, nil, vertex.Cost)
	}
	return nil
}

// Cell is Best for the value in a row and column of a table, whose output is
// the last column. All cells of one table share their work.
func (e *Extractor) Cell(table engine.TableID, row uint32, column int) *Term {
	defer e.Finish()
	t, def := &e.DB.Tables[table], &e.DB.Program.Tables[table]
	var sorts [8]engine.SortID
	s := e.Resume(&e.mixed, append(append(sorts[:0], def.Inputs...), def.Output)...)
	if column < t.Stride {
		return best(s, def.Column(column), t.Row(row)[column])
	}
	if t.State(row) != engine.Live {
		return nil
	}
	// A relation that stores no id: the row is the only term of its class.
	v, edge := uint32(len(s.Vertices)), uint32(len(s.Edges))
	s.Vertices = append(s.Vertices, cheapest.Vertex{Sort: def.Output, Word: cheapest.NoID, FirstEdge: edge, EndEdge: edge + 1})
	s.AddRow(v, table, row)
	for c, sort := range def.Inputs {
		s.Solve(sort, t.Row(row)[c])
	}
	s.PriceComponent([]uint32{v})
	return bestOf(s, v)
}

// Variants calls visit with up to n terms of a value, one for each row of its
// class with best terms as arguments, cheapest first, until visit returns
// false. visit must not use the extractor.
func (e *Extractor) Variants(sort engine.SortID, word uint32, n int64, visit func(*Term) bool) {
	defer e.Finish()
	s := e.Begin(sort)
	if n <= 0 {
		return
	}
	if e.DB.Program.Sorts[sort].Kind != engine.Eq {
		if term := best(s, sort, word); term != nil {
			visit(term)
		}
		return
	}
	root := s.Root(sort, word)
	var usable []uint32
	for i := s.Vertices[root].FirstEdge; i < s.Vertices[root].EndEdge; i++ {
		if s.Edges[i].Waiting == 0 {
			usable = append(usable, i)
		}
	}
	slices.SortFunc(usable, func(i, j uint32) int {
		a, b := &s.Edges[i], &s.Edges[j]
		e.Watch.Spend(1)
		if order := s.CompareCosts(i, j); order != 0 {
			return order
		}
		if a.Table != b.Table {
			return strings.Compare(e.DB.Program.Tables[a.Table].Name, e.DB.Program.Tables[b.Table].Name)
		}
		return slices.Compare(s.Row(a), s.Row(b))
	})
	for _, i := range usable[:min(int64(len(usable)), n)] {
		if !visit(s.TermOf(i, nil, s.Edges[i].Cost)) {
			return
		}
	}
}
