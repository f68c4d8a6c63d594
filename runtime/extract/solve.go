package extract

import (
	"math"
	"math/bits"

	"github.com/joingen/joingen/runtime/engine"
)

// search is the working memory of solve.
type search struct {
	path     []visit
	open     []uint32 // the vertices of unfinished components
	uses     []use
	offers   []offer // a binary heap
	children []uint64
}

// visit is a vertex whose operands are being explored.
type visit struct {
	vertex        uint32
	link, endLink uint32
	lowest        uint32 // the earliest open vertex that it reaches, by order
}

// use is an entry in a vertex's list of the edges that wait for it.
type use struct{ edge, next uint32 }

type offer struct {
	cost, found uint64
	vertex      uint32
}

func (a offer) before(b offer) bool {
	return a.cost < b.cost || a.cost == b.cost && a.found < b.found
}

// solve prices a value and all that it reaches, and returns its vertex.
// Tarjan's algorithm yields the strongly connected components, operands first.
func (s *solver) solve(sort engine.SortID, word uint32) uint32 {
	root := s.vertexOf(sort, word)
	if s.vertices[root].state != unseen {
		return root
	}
	s.path, s.open = s.path[:0], s.open[:0]
	s.enter(root)
	for len(s.path) > 0 {
		top := &s.path[len(s.path)-1]
		if top.link < top.endLink {
			operand := s.links[top.link]
			top.link++
			if v := &s.vertices[operand]; v.state == unseen {
				s.enter(operand)
			} else if v.state == open {
				top.lowest = min(top.lowest, v.order)
			}
			continue
		}
		s.path = s.path[:len(s.path)-1]
		if order := s.vertices[top.vertex].order; top.lowest == order {
			s.priceComponent(s.open[order:])
			s.open = s.open[:order]
		} else {
			parent := &s.path[len(s.path)-1]
			parent.lowest = min(parent.lowest, top.lowest)
		}
	}
	return root
}

func (s *solver) enter(v uint32) {
	firstLink, order := uint32(len(s.links)), uint32(len(s.open))
	s.expand(v)
	s.vertices[v].state, s.vertices[v].order = open, order
	s.open = append(s.open, v)
	s.path = push(s.path, visit{v, firstLink, uint32(len(s.links)), order})
}

// priceComponent is Knuth's generalisation of Dijkstra's algorithm: the
// cheapest offer is final, and an edge makes its offer when all its operands are.
func (s *solver) priceComponent(members []uint32) {
	s.uses, s.offers = append(s.uses[:0], use{}), s.offers[:0]
	for _, member := range members {
		for i := s.vertices[member].firstEdge; i < s.vertices[member].endEdge; i++ {
			e := &s.edges[i]
			for _, operand := range s.operands(e) {
				v := &s.vertices[operand]
				if v.state != priced {
					e.waiting++
				}
				if v.state == open {
					s.uses = push(s.uses, use{i, v.firstUse})
					v.firstUse = uint32(len(s.uses) - 1)
				}
			}
			if e.waiting == 0 {
				s.makeOffer(i)
			}
		}
	}
	for len(s.offers) > 0 {
		taken := s.takeOffer()
		v := &s.vertices[taken.vertex]
		if v.state == priced || taken.cost != v.cost || taken.found != v.found {
			continue
		}
		v.state = priced
		s.breakTie(v)
		for u := v.firstUse; u != 0; u = s.uses[u].next {
			i := s.uses[u].edge
			if s.edges[i].waiting--; s.edges[i].waiting == 0 {
				s.makeOffer(i)
			}
		}
	}
	for _, member := range members {
		if v := &s.vertices[member]; v.state != priced {
			v.state = termless
		}
	}
}

// breakTie takes egglog's choice: the first of the cheapest edges whose
// operands were all found before v was.
func (s *solver) breakTie(v *vertex) {
	for i := v.firstEdge; i < v.best; i++ {
		if e := &s.edges[i]; e.waiting == 0 && e.cost == v.cost && s.lastFound(e) < v.found {
			v.best = i
			return
		}
	}
}

func (s *solver) lastFound(e *edge) uint64 {
	var last uint64
	for _, operand := range s.operands(e) {
		last = max(last, s.vertices[operand].found)
	}
	return last
}

func (s *solver) makeOffer(i uint32) {
	e := &s.edges[i]
	s.children = s.children[:0]
	for _, operand := range s.operands(e) {
		s.children = append(s.children, s.vertices[operand].cost)
	}
	e.cost = s.price(e, s.children)
	made := offer{e.cost, s.lastFound(e), e.owner}
	if e.table != NoTable {
		const sweep = 1 << 32
		place := made.found&^(sweep-1) | uint64(s.places[e.table]+e.row)
		if place <= made.found {
			place += sweep
		}
		made.found = place
	}
	v := &s.vertices[e.owner]
	if v.state == priced || v.offered && !made.before(offer{cost: v.cost, found: v.found}) {
		return
	}
	v.cost, v.found, v.best, v.offered = made.cost, made.found, i, true
	s.offers = append(s.offers, made)
	at := len(s.offers) - 1
	for ; at > 0 && made.before(s.offers[(at-1)/2]); at = (at - 1) / 2 {
		s.offers[at] = s.offers[(at-1)/2]
	}
	s.offers[at] = made
}

func (s *solver) takeOffer() offer {
	taken, last := s.offers[0], s.offers[len(s.offers)-1]
	heap := s.offers[:len(s.offers)-1]
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(last) {
			break
		}
		heap[at] = heap[child]
	}
	s.offers[at] = last
	s.offers = heap
	return taken
}

// price returns the cost of an edge, given those of its operands.
func (s *solver) price(e *edge, children []uint64) uint64 {
	var total uint64
	switch {
	case e.table == NoTable:
		elements := s.elements(e)
		for i, cost := range children {
			total = add(total, multiply(cost, elements.Count(i)))
		}
	case s.cost != nil:
		total = s.cost(e.table, s.row(e), children)
	default:
		total = s.db.Program.Tables[e.table].Cost
		for _, cost := range children {
			total = add(total, cost)
		}
	}
	return total
}

// add and multiply saturate.
func add(a, b uint64) uint64 {
	if sum := a + b; sum >= a {
		return sum
	}
	return math.MaxUint64
}

func multiply(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}
