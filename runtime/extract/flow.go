package extract

import "github.com/joingen/joingen/runtime/internal/cheapest"

// flow makes a first choice of edges for a term with sharing. A best tree pays for a subterm each
// time it occurs, and so avoids just those that are shared most. Here each vertex that can use a
// subterm pays an equal part of it, which is the "area flow" of technology mapping.
type flow struct {
	*cheapest.Sharing
	nodes   []flowNode // by vertex
	waiting []uint32   // by edge: its operands that have no choice yet
	uses    []flowUse
	// A vertex is ready once all its edges are priced, and possible once one is. Only a cycle makes that matter.
	ready, possible []uint32
}

type flowNode struct {
	cost            float64
	choice          uint32
	users, lastUser uint32
	firstUse        uint32
	unpriced        uint32 // edges
	offered, chosen bool
}

// flowUse is an entry in a vertex's list of the edges that have it as an operand.
type flowUse struct{ edge, owner, next uint32 }

// choose finds an edge for every vertex that the touched ones can reach, and touches those.
func (f *flow) choose(h *cheapest.Sharing) {
	f.Sharing, f.uses, f.ready, f.possible = h, append(f.uses[:0], flowUse{}), f.ready[:0], f.possible[:0]
	f.nodes, f.waiting = atLeast(f.nodes, len(h.Vertices)), atLeast(f.waiting, len(h.Edges))
	for _, v := range h.Touched {
		f.nodes[v] = flowNode{users: 1} // the caller
	}
	for i := 0; i < len(h.Touched); i++ {
		f.link(h.Touched[i])
	}
	for _, v := range h.Touched {
		for edge := h.Vertices[v].FirstEdge; edge < h.Vertices[v].EndEdge; edge++ {
			if h.Edges[edge].Waiting == 0 && f.waiting[edge] == 0 {
				f.offer(v, edge)
			}
		}
	}
	for next := 0; next < len(f.possible); {
		if last := len(f.ready) - 1; last >= 0 {
			v := f.ready[last]
			f.ready = f.ready[:last]
			f.settle(v)
		} else {
			f.settle(f.possible[next])
			next++
		}
	}
}

func atLeast[T any](list []T, n int) []T {
	if len(list) < n {
		return make([]T, n+n/2)
	}
	return list
}

// link enters the usable edges of v in the lists of their operands.
func (f *flow) link(v uint32) {
	for edge := f.Vertices[v].FirstEdge; edge < f.Vertices[v].EndEdge; edge++ {
		if f.waiting[edge] = 0; f.Edges[edge].Waiting != 0 {
			continue
		}
		f.nodes[v].unpriced++
		for _, operand := range f.Operands(&f.Edges[edge]) {
			if f.Watch.Spend(1); operand == cheapest.BaseVertex {
				continue
			}
			n, known := &f.nodes[operand], len(f.Touched)
			if f.Touch(operand); len(f.Touched) > known {
				*n = flowNode{}
			}
			if n.lastUser != v && operand != v {
				n.users, n.lastUser = n.users+1, v
			}
			f.waiting[edge]++
			f.uses = append(f.uses, flowUse{edge, v, n.firstUse})
			n.firstUse = uint32(len(f.uses) - 1)
		}
	}
}

// offer prices an edge whose operands have their choices.
func (f *flow) offer(v, edge uint32) {
	n, cost := &f.nodes[v], float64(f.Edges[edge].Own)
	if n.chosen {
		return
	}
	for _, operand := range f.Operands(&f.Edges[edge]) {
		if operand == cheapest.BaseVertex {
			cost += float64(f.Vertices[operand].Cost)
		} else {
			cost += f.nodes[operand].cost / float64(f.nodes[operand].users)
		}
	}
	if !n.offered {
		f.possible = append(f.possible, v)
	}
	if !n.offered || cost < n.cost {
		n.cost, n.choice, n.offered = cost, edge, true
	}
	if n.unpriced--; n.unpriced == 0 {
		f.ready = append(f.ready, v)
	}
}

func (f *flow) settle(v uint32) {
	if f.nodes[v].chosen {
		return
	}
	f.nodes[v].chosen = true
	for u := f.nodes[v].firstUse; u != 0; u = f.uses[u].next {
		f.Watch.Spend(1)
		use := f.uses[u]
		if f.waiting[use.edge]--; f.waiting[use.edge] == 0 {
			f.offer(use.owner, use.edge)
		}
	}
}
