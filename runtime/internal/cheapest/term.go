package cheapest

import (
	"context"

	"github.com/joingen/joingen/runtime/engine"
)

// NoTable is the Table of a Node that is a base value or a container.
const NoTable engine.TableID = -1

// Term is an extracted term in which shared subterms stay shared.
type Term struct {
	// Nodes lists each node after its arguments, so the root is last. A class or
	// a container has one node however often it occurs, though the root of a
	// variant may be a second node of its class.
	Nodes []Node
	// Cost is math.MaxUint64 for a term that costs that or more.
	Cost uint64
	DB   *engine.DB
	// Context is that of the extractor, for further work on the term.
	Context context.Context
}

// Node is a constructor call, a container or a base value.
type Node struct {
	Sort  engine.SortID
	Table engine.TableID
	// Value is the word of the base value, the container or the class.
	Value uint32
	// Args indexes Term.Nodes. A Map's keys and values alternate. A function
	// value has its captured arguments. Package order puts sets, multisets
	// and maps in the order in which they print.
	Args []uint32
	// Counts goes with the Args of a MultiSet, which are distinct. Package order fills it in.
	Counts []uint64
}

// builder turns a choice of edges into a Term.
type builder struct {
	term Term
	args []uint32
	path []step
}

// step is an edge whose operands before link have been visited.
type step struct{ edge, link uint32 }

// TermOf returns the term of an edge: see AppendTerm.
func (s *Solver) TermOf(root uint32, choices []uint32, cost uint64) *Term {
	term := s.Start(cost)
	s.AppendTerm(root, choices)
	return term
}

// Start begins a term, which is valid until the extractor's next call.
func (s *Solver) Start(cost uint64) *Term {
	b := &s.builder
	b.term = Term{Nodes: b.term.Nodes[:0], Cost: cost, DB: s.DB, Context: s.Watch.ctx}
	b.args = b.args[:0]
	for _, v := range s.built {
		s.Vertices[v].Node = 0
	}
	s.built = s.built[:0]
	return &b.term
}

// AppendTerm adds the nodes of an edge's term that the term lacks. Below the edge, each vertex
// takes its edge in choices or, if that is nil, its best.
func (s *Solver) AppendTerm(root uint32, choices []uint32) {
	b := &s.builder
	s.walk(root, choices, func(v uint32) bool { return v != BaseVertex && s.Vertices[v].Node == 0 }, func(e *Edge) {
		firstArg := len(b.args)
		for i, operand := range s.Operands(e) {
			arg := s.Vertices[operand].Node - 1
			if operand == BaseVertex {
				sort, word := s.operand(e, i)
				arg, b.term.Nodes = uint32(len(b.term.Nodes)), push(&s.Watch, b.term.Nodes, Node{Sort: sort, Table: NoTable, Value: word})
			}
			b.args = append(b.args, arg)
		}
		owner := &s.Vertices[e.owner]
		b.term.Nodes = push(&s.Watch, b.term.Nodes, Node{Sort: owner.Sort, Table: e.Table, Value: owner.Word, Args: b.args[firstArg:]})
		s.built = push(&s.Watch, s.built, e.owner)
		owner.Node = uint32(len(b.term.Nodes))
	})
}

// walk calls leave for an edge and, before it, for the edges of the vertices below it that enter accepts.
func (s *Solver) walk(root uint32, choices []uint32, enter func(v uint32) bool, leave func(*Edge)) {
	b := &s.builder
	for b.path = append(b.path[:0], step{root, s.Edges[root].firstLink}); len(b.path) > 0; {
		s.Watch.Spend(1)
		top := &b.path[len(b.path)-1]
		if e := &s.Edges[top.edge]; top.link == e.endLink {
			b.path = b.path[:len(b.path)-1]
			leave(e)
			continue
		}
		operand := s.links[top.link]
		if top.link++; enter(operand) {
			choice := s.Vertices[operand].Best
			if choices != nil {
				choice = choices[operand]
			}
			b.path = push(&s.Watch, b.path, step{choice, s.Edges[choice].firstLink})
		}
	}
}
