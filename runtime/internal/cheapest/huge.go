package cheapest

import (
	"cmp"
	"math"
	"math/big"
	"slices"
)

// huge is the cost of every term that costs this much or more. The tree of a
// term with shared subterms gets there in 64 levels.
const huge = math.MaxUint64

// keptWords is how many words of exact costs may be kept for each one worked
// out. A cost can gain a bit at every level, so keeping all of them would take
// memory quadratic in a term's depth.
const keptWords = 16

// exactCosts tells huge costs apart. It works one out only to choose between two.
type exactCosts struct {
	values map[uint32]*big.Int // by vertex
	credit int                 // the words that may still be kept

	terms              []multiple
	total, term, small big.Int
	spare              []*big.Int
}

// multiple is a vertex's cost, so many times.
type multiple struct {
	vertex uint32
	times  uint64
	minus  bool
}

// CompareCosts orders two edges that have made their offers.
func (s *Solver) CompareCosts(i, j uint32) int {
	if a, b := s.Edges[i].Cost, s.Edges[j].Cost; a != huge || b != huge {
		return cmp.Compare(a, b)
	}
	return s.compareHuge(i, j)
}

func (s *Solver) compareHuge(i, j uint32) int {
	if s.costs.Whole != nil { // it has no more than 64 bits to give
		return 0
	}
	x := &s.exact
	x.terms = s.appendOperands(s.appendOperands(x.terms[:0], i, false), j, true)
	// Rivals mostly have their dear operands in common, and those cancel out.
	slices.SortFunc(x.terms, func(a, b multiple) int {
		s.Watch.Spend(1)
		return cmp.Compare(a.vertex, b.vertex)
	})
	x.total.Sub(x.total.SetUint64(s.Edges[i].Own), x.term.SetUint64(s.Edges[j].Own))
	var net big.Int
	for k, term := range x.terms {
		if x.term.SetUint64(term.times); term.minus {
			x.term.Neg(&x.term)
		}
		net.Add(&net, &x.term)
		if last := k+1 == len(x.terms) || x.terms[k+1].vertex != term.vertex; last && net.Sign() != 0 {
			x.total.Add(&x.total, x.term.Mul(&net, s.exactCost(term.vertex)))
			s.Watch.Spend(1 + len(x.term.Bits()))
			net.SetInt64(0)
		}
	}
	return x.total.Sign()
}

func (s *Solver) appendOperands(terms []multiple, i uint32, minus bool) []multiple {
	e := &s.Edges[i]
	for k, operand := range s.Operands(e) {
		terms = push(&s.Watch, terms, multiple{operand, s.repeats(e, k), minus})
	}
	return terms
}

// exactCost returns the cost of a priced vertex, which is valid until the next call.
func (s *Solver) exactCost(root uint32) *big.Int {
	x := &s.exact
	if cost := s.Vertices[root].Cost; cost != huge {
		return x.small.SetUint64(cost)
	}
	if value := x.values[root]; value != nil {
		return value
	}
	if x.values == nil {
		x.values = map[uint32]*big.Int{}
	}
	order, readers := s.unknownBelow(root)
	var value *big.Int
	for _, v := range order {
		value = s.sumOperands(v)
		x.values[v] = value
		if x.credit += keptWords; len(value.Bits()) <= x.credit {
			x.credit -= len(value.Bits())
			delete(readers, v) // so it stays
		}
		for _, operand := range s.Operands(&s.Edges[s.Vertices[v].Best]) {
			if left, passing := readers[operand]; passing {
				if readers[operand] = left - 1; left == 1 {
					x.drop(operand)
				}
			}
		}
	}
	if _, passing := readers[root]; passing {
		x.drop(root)
	}
	return value
}

func (x *exactCosts) drop(v uint32) {
	x.spare = append(x.spare, x.values[v])
	delete(x.values, v)
}

// unknownBelow lists the vertices of root's best term whose exact costs are
// missing, operands first, and counts the uses of each among them.
func (s *Solver) unknownBelow(root uint32) (order []uint32, readers map[uint32]int) {
	readers = map[uint32]int{root: 0}
	s.walk(s.Vertices[root].Best, nil, func(v uint32) bool {
		if s.Vertices[v].Cost != huge || s.exact.values[v] != nil {
			return false
		}
		readers[v]++
		return readers[v] == 1
	}, func(e *Edge) { order = push(&s.Watch, order, e.owner) })
	return order, readers
}

// sumOperands works out the cost of a vertex from those of its operands, which are known.
func (s *Solver) sumOperands(v uint32) *big.Int {
	x, best := &s.exact, s.Vertices[v].Best
	var sum *big.Int
	if last := len(x.spare) - 1; last >= 0 {
		sum, x.spare = x.spare[last], x.spare[:last]
	} else {
		sum = new(big.Int)
	}
	sum.SetUint64(s.Edges[best].Own)
	for k, operand := range s.Operands(&s.Edges[best]) {
		cost := s.exactCost(operand)
		if times := s.repeats(&s.Edges[best], k); times != 1 {
			cost = new(big.Int).Mul(cost, new(big.Int).SetUint64(times))
		}
		s.Watch.Spend(1 + len(sum.Add(sum, cost).Bits()))
	}
	return sum
}
