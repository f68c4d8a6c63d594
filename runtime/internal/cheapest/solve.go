package cheapest

import "github.com/joingen/joingen/runtime/engine"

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

func (s *Solver) before(a, b offer) bool {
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

// Solve prices a value and all that it reaches, and returns its vertex.
// Tarjan's algorithm yields the strongly connected components, operands first.
func (s *Solver) Solve(sort engine.SortID, word uint32) uint32 {
	root := s.vertexOf(sort, word)
	if s.Vertices[root].State != unseen {
		return root
	}
	s.path, s.open, s.working = s.path[:0], s.open[:0], true
	s.enter(root)
	for len(s.path) > 0 {
		top := &s.path[len(s.path)-1]
		if top.link < top.endLink {
			operand := s.links[top.link]
			top.link++
			if v := &s.Vertices[operand]; v.State == unseen {
				s.enter(operand)
			} else if v.State == open {
				top.lowest = min(top.lowest, v.order)
			}
			continue
		}
		s.path = s.path[:len(s.path)-1]
		if order := s.Vertices[top.vertex].order; top.lowest == order {
			s.PriceComponent(s.open[order:])
			s.open = s.open[:order]
		} else {
			parent := &s.path[len(s.path)-1]
			parent.lowest = min(parent.lowest, top.lowest)
		}
	}
	s.working = false
	return root
}

func (s *Solver) enter(v uint32) {
	firstLink, order := uint32(len(s.links)), uint32(len(s.open))
	s.expand(v)
	s.Vertices[v].State, s.Vertices[v].order = open, order
	s.open = push(&s.Watch, s.open, v)
	s.path = push(&s.Watch, s.path, visit{v, firstLink, uint32(len(s.links)), order})
}

// PriceComponent is Knuth's generalisation of Dijkstra's algorithm: the
// cheapest offer is final, and an edge makes its offer when all its operands are.
func (s *Solver) PriceComponent(members []uint32) {
	if len(members) == 1 && s.priceOnlyEdge(&s.Vertices[members[0]]) {
		return
	}
	s.uses, s.offers = append(s.uses[:0], use{}), s.offers[:0]
	for _, member := range members {
		for i := s.Vertices[member].FirstEdge; i < s.Vertices[member].EndEdge; i++ {
			e := &s.Edges[i]
			s.Watch.Spend(1 + int(e.endLink-e.firstLink))
			for _, operand := range s.Operands(e) {
				v := &s.Vertices[operand]
				if v.State != Priced {
					e.Waiting++
				}
				if v.State == open {
					s.uses = push(&s.Watch, s.uses, use{i, v.firstUse})
					v.firstUse = uint32(len(s.uses) - 1)
				}
			}
			if e.Waiting == 0 {
				s.makeOffer(i)
			}
		}
	}
	for len(s.offers) > 0 {
		taken := s.takeOffer()
		v := &s.Vertices[s.Edges[taken.edge].owner]
		if v.State == Priced || taken.edge != v.Best {
			continue
		}
		v.State = Priced
		if v.Best != v.FirstEdge {
			s.breakTie(v)
		}
		for u := v.firstUse; u != 0; u = s.uses[u].next {
			s.Watch.Spend(1)
			i := s.uses[u].edge
			if s.Edges[i].Waiting--; s.Edges[i].Waiting == 0 {
				s.makeOffer(i)
			}
		}
	}
	for _, member := range members {
		if v := &s.Vertices[member]; v.State != Priced {
			v.State = termless
		}
	}
}

// priceOnlyEdge is the short way for a vertex with one edge, whose operands have
// their costs. It reports false for any other.
func (s *Solver) priceOnlyEdge(v *Vertex) bool {
	if v.EndEdge-v.FirstEdge != 1 {
		return false
	}
	s.Watch.Spend(1)
	for _, operand := range s.Operands(&s.Edges[v.FirstEdge]) {
		if s.Vertices[operand].State != Priced {
			return false
		}
	}
	made, allowed := s.offerOf(v.FirstEdge)
	if allowed {
		v.Cost, v.found, v.Best, v.State = made.cost, made.found, made.edge, Priced
	}
	return allowed
}

// breakTie takes egglog's choice: the first of the cheapest edges whose
// operands were all found before v was.
func (s *Solver) breakTie(v *Vertex) {
	for i := v.FirstEdge; i < v.Best; i++ {
		if e := &s.Edges[i]; e.Waiting == 0 && e.Cost == v.Cost && s.lastFound(e) < v.found && s.CompareCosts(i, v.Best) == 0 {
			v.Best = i
			return
		}
	}
}

func (s *Solver) lastFound(e *Edge) uint64 {
	var last uint64
	for _, operand := range s.Operands(e) {
		last = max(last, s.Vertices[operand].found)
	}
	return last
}

// offerOf prices an edge whose operands have their costs.
func (s *Solver) offerOf(i uint32) (made offer, allowed bool) {
	e := &s.Edges[i]
	var sum uint64
	for _, operand := range s.Operands(e) {
		v := &s.Vertices[operand]
		sum, made.found = add(sum, v.Cost), max(made.found, v.found)
	}
	if e.Table != NoTable {
		def := &s.DB.Program.Tables[e.Table]
		if e.Own = def.Cost; s.costs.Own != nil || def.RowCost != nil {
			e.Own = s.rowCost(def, e)
		}
	}
	if allowed = e.Own != Forbidden; allowed && e.Table != NoTable && s.costs.Base == nil && s.costs.Whole == nil {
		e.Cost = add(e.Own, sum)
	} else if allowed {
		e.Cost, allowed = s.price(e, true)
	}
	if !allowed {
		e.Waiting = 1
		return made, false
	}
	made.cost, made.edge = e.Cost, i
	if e.Table != NoTable {
		const sweep = 1 << 32
		place := made.found&^(sweep-1) | uint64(s.places[e.Table]+e.row)
		if place <= made.found {
			place += sweep
		}
		made.found = place
	}
	return made, true
}

func (s *Solver) makeOffer(i uint32) {
	made, allowed := s.offerOf(i)
	v := &s.Vertices[s.Edges[i].owner]
	if !allowed || v.State == Priced || v.offered && !s.before(made, offer{v.Cost, v.found, v.Best}) {
		return
	}
	v.Cost, v.found, v.Best, v.offered = made.cost, made.found, i, true
	s.offers = push(&s.Watch, s.offers, made)
	at := len(s.offers) - 1
	for ; at > 0 && s.before(made, s.offers[(at-1)/2]); at = (at - 1) / 2 {
		s.offers[at] = s.offers[(at-1)/2]
	}
	s.offers[at] = made
}

func (s *Solver) takeOffer() offer {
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
