package extract

import (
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
	edge        uint32
}

func (s *solver) before(a, b offer) bool {
	if a.cost != b.cost {
		return a.cost < b.cost
	}
	if a.cost == huge {
		if order := s.compareHuge(a.edge, b.edge); order != 0 {
			return order < 0
		}
	}
	return a.found < b.found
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
	s.open = push(&s.watch, s.open, v)
	s.path = push(&s.watch, s.path, visit{v, firstLink, uint32(len(s.links)), order})
}

// priceComponent is Knuth's generalisation of Dijkstra's algorithm: the
// cheapest offer is final, and an edge makes its offer when all its operands are.
func (s *solver) priceComponent(members []uint32) {
	if len(members) == 1 && s.priceOnlyEdge(&s.vertices[members[0]]) {
		return
	}
	s.uses, s.offers = append(s.uses[:0], use{}), s.offers[:0]
	for _, member := range members {
		for i := s.vertices[member].firstEdge; i < s.vertices[member].endEdge; i++ {
			e := &s.edges[i]
			s.watch.spend(1 + int(e.endLink-e.firstLink))
			for _, operand := range s.operands(e) {
				v := &s.vertices[operand]
				if v.state != priced {
					e.waiting++
				}
				if v.state == open {
					s.uses = push(&s.watch, s.uses, use{i, v.firstUse})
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
		v := &s.vertices[s.edges[taken.edge].owner]
		if v.state == priced || taken.edge != v.best {
			continue
		}
		v.state = priced
		if v.best != v.firstEdge {
			s.breakTie(v)
		}
		for u := v.firstUse; u != 0; u = s.uses[u].next {
			s.watch.spend(1)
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

// priceOnlyEdge is the short way for a vertex with one edge, whose operands have
// their costs. It reports false for any other.
func (s *solver) priceOnlyEdge(v *vertex) bool {
	if v.endEdge-v.firstEdge != 1 {
		return false
	}
	s.watch.spend(1)
	for _, operand := range s.operands(&s.edges[v.firstEdge]) {
		if s.vertices[operand].state != priced {
			return false
		}
	}
	made := s.offerOf(v.firstEdge)
	v.cost, v.found, v.best, v.state = made.cost, made.found, made.edge, priced
	return true
}

// breakTie takes egglog's choice: the first of the cheapest edges whose
// operands were all found before v was.
func (s *solver) breakTie(v *vertex) {
	for i := v.firstEdge; i < v.best; i++ {
		if e := &s.edges[i]; e.waiting == 0 && e.cost == v.cost && s.lastFound(e) < v.found && s.compareCosts(i, v.best) == 0 {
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

// offerOf prices an edge whose operands have their costs.
func (s *solver) offerOf(i uint32) offer {
	e := &s.edges[i]
	s.children = s.children[:0]
	var lastFound uint64
	for _, operand := range s.operands(e) {
		v := &s.vertices[operand]
		s.children, lastFound = append(s.children, v.cost), max(lastFound, v.found)
	}
	var own uint64
	if e.cost, own = s.price(e, s.children); e.cost == huge && s.costs.Own != nil {
		if s.exact.own == nil {
			s.exact.own = map[uint32]uint64{}
		}
		s.exact.own[i] = own
	}
	made := offer{e.cost, lastFound, i}
	if e.table != NoTable {
		const sweep = 1 << 32
		place := made.found&^(sweep-1) | uint64(s.places[e.table]+e.row)
		if place <= made.found {
			place += sweep
		}
		made.found = place
	}
	return made
}

func (s *solver) makeOffer(i uint32) {
	made, v := s.offerOf(i), &s.vertices[s.edges[i].owner]
	if v.state == priced || v.offered && !s.before(made, offer{v.cost, v.found, v.best}) {
		return
	}
	v.cost, v.found, v.best, v.offered = made.cost, made.found, i, true
	s.offers = push(&s.watch, s.offers, made)
	at := len(s.offers) - 1
	for ; at > 0 && s.before(made, s.offers[(at-1)/2]); at = (at - 1) / 2 {
		s.offers[at] = s.offers[(at-1)/2]
	}
	s.offers[at] = made
}

func (s *solver) takeOffer() offer {
	taken, last := s.offers[0], s.offers[len(s.offers)-1]
	heap := s.offers[:len(s.offers)-1]
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && s.before(heap[child+1], heap[child]) {
			child++
		}
		if !s.before(heap[child], last) {
			break
		}
		heap[at] = heap[child]
	}
	s.offers[at] = last
	s.offers = heap
	return taken
}

// price returns the cost of an edge, given those of its operands, and the part of a sum that is the edge's own.
func (s *solver) price(e *edge, children []uint64) (total, own uint64) {
	switch {
	case e.table == NoTable:
		elements := s.elements(e)
		for i, cost := range children {
			total = add(total, multiply(cost, elements.Count(i)))
		}
		return total, 0
	case s.costs.Whole != nil:
		s.watch.poll() // the caller's function may be slow
		return s.costs.Whole(e.table, s.row(e), children), 0
	case s.costs.Own != nil:
		s.watch.poll()
		own = s.costs.Own(e.table, s.row(e))
	default:
		own = s.db.Program.Tables[e.table].Cost
	}
	total = own
	for _, cost := range children {
		total = add(total, cost)
	}
	return total, own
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
