package cheapest

import (
	"math"
	"math/bits"
	"sync"

	"github.com/joingen/joingen/runtime/engine"
)

// Forbidden is the cost of a row or a base value that no term may use.
const Forbidden = math.MaxUint64

// Costs says how rows are priced. The zero value means the sum of the declared
// costs. Sums are compared exactly, however large they are.
//
// A row holds its inputs and then its class. The functions may not keep
// their slices, nor change a row or the graph.
type Costs struct {
	// Lock, if set, is held by the caller, and is let go while a function runs.
	Lock *sync.Mutex
	// Static ignores the costs that the program sets for single rows.
	Static bool
	// Own replaces the declared cost of a row.
	Own func(table engine.TableID, row []uint32, declared uint64) uint64
	// Base replaces the cost of a base value, which is 1.
	Base func(sort engine.SortID, word uint32) uint64
	// Whole replaces the sum of a row's own cost and those of its inputs. The result is optimal if a dearer
	// child never makes a row cheaper and, on cycles of the graph, no row is cheaper than one of its
	// children. With any other function extraction still ends, with a finite term and its true cost.
	Whole func(table engine.TableID, row []uint32, own uint64, children []uint64) uint64
}

// price returns the cost of an edge that is more than a plain sum, with its subterms or as if they were free.
// With them it is called once, and unless there is a Whole it makes the costs of the base values the edge's own.
func (s *Solver) price(e *Edge, subterms bool) (total uint64, allowed bool) {
	whole := e.Table != NoTable && s.costs.Whole != nil
	s.children = s.children[:0]
	for i, operand := range s.Operands(e) {
		var cost uint64
		switch {
		case operand == BaseVertex && s.costs.Base != nil && (whole || subterms):
			if cost = s.ask(func() uint64 { return s.costs.Base(s.operand(e, i)) }); cost == Forbidden {
				return 0, false
			}
			if !whole {
				e.Own, cost = add(e.Own, multiply(cost, s.repeats(e, i))), 0
			}
		case operand == BaseVertex || subterms:
			cost = s.Vertices[operand].Cost
		}
		s.children, total = append(s.children, cost), add(total, multiply(cost, s.repeats(e, i)))
	}
	if whole {
		return s.ask(func() uint64 { return s.costs.Whole(e.Table, s.Row(e), e.Own, s.children) }), true
	}
	return add(total, e.Own), true
}

func (s *Solver) rowCost(def *engine.TableDef, e *Edge) uint64 {
	cost := def.Cost
	if def.RowCost != nil && !s.costs.Static {
		if set, ok := def.RowCost(s.DB, s.Row(e)); ok {
			cost = set
		}
	}
	if s.costs.Own == nil {
		return cost
	}
	return s.ask(func() uint64 { return s.costs.Own(e.Table, s.Row(e), cost) })
}

// ask calls one of the caller's functions, which may be slow.
func (s *Solver) ask(cost func() uint64) uint64 {
	if s.Watch.poll(); s.costs.Lock != nil {
		s.costs.Lock.Unlock()
		defer s.costs.Lock.Lock()
	}
	return cost()
}

// repeats returns how often an operand occurs, which is once except in a multiset.
func (s *Solver) repeats(e *Edge, operand int) uint64 {
	if e.Table != NoTable {
		return 1
	}
	return s.elements(e).Count(operand)
}

// add and multiply saturate.
func add(a, b uint64) uint64 {
	if sum := a + b; sum >= a {
		return sum
	}
	return huge
}

func multiply(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return huge
}
