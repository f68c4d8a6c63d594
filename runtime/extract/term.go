package extract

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
	// Counts goes with the Args of a MultiSet, which are distinct.
	Counts []uint64
}

// builder turns a choice of edges into a Term.
type builder struct {
	term   Term
	args   []uint32
	counts []uint64
	path   []step
	built  []uint32 // the vertices that have a node
}

// step is an edge whose operands before link have their nodes.
type step struct{ edge, link uint32 }

func (b *builder) start(s *solver, cost uint64) {
	b.term = Term{Nodes: b.term.Nodes[:0], Cost: cost, DB: s.db, Context: s.watch.ctx}
	b.args, b.counts = b.args[:0], b.counts[:0]
}

func (b *builder) literal(s *solver, sort engine.SortID, word uint32) *Term {
	b.start(s, 1)
	b.term.Nodes = append(b.term.Nodes, Node{Sort: sort, Table: NoTable, Value: word})
	return &b.term
}

// build returns the term of the root edge. Below it, each vertex takes its edge
// in choices or, if that is nil, its best.
func (b *builder) build(s *solver, root uint32, choices []uint32, cost uint64) *Term {
	b.start(s, cost)
	b.path, b.built = append(b.path[:0], step{root, s.edges[root].firstLink}), b.built[:0]
	for len(b.path) > 0 {
		top := &b.path[len(b.path)-1]
		e := &s.edges[top.edge]
		if top.link == e.endLink {
			b.path = b.path[:len(b.path)-1]
			node := b.nodeOf(s, e)
			b.term.Nodes = push(&s.watch, b.term.Nodes, node)
			s.vertices[e.owner].node = uint32(len(b.term.Nodes))
			b.built = push(&s.watch, b.built, e.owner)
			continue
		}
		operand := s.links[top.link]
		top.link++
		if v := &s.vertices[operand]; operand != baseVertex && v.node == 0 {
			s.watch.spend(1)
			choice := v.best
			if choices != nil {
				choice = choices[operand]
			}
			b.path = push(&s.watch, b.path, step{choice, s.edges[choice].firstLink})
		}
	}
	for _, v := range b.built {
		s.vertices[v].node = 0
	}
	return &b.term
}

func (b *builder) nodeOf(s *solver, e *edge) Node {
	node := Node{Sort: s.vertices[e.owner].sort, Table: e.table, Value: s.vertices[e.owner].word}
	firstArg := len(b.args)
	if e.table != NoTable {
		inputs, row := s.db.Program.Tables[e.table].Inputs, s.row(e)
		for c, operand := range s.operands(e) {
			b.addArg(s, operand, inputs[c], row[c])
		}
		node.Args = b.args[firstArg:]
		return node
	}
	elements := s.elements(e)
	for i, operand := range s.operands(e) {
		sort, word := elements.At(i)
		b.addArg(s, operand, sort, word)
	}
	node.Args = b.args[firstArg:]
	if s.db.Program.Sorts[node.Sort].Kind == engine.MultiSet {
		firstCount := len(b.counts)
		for i := range node.Args {
			b.counts = append(b.counts, elements.Count(i))
		}
		node.Counts = b.counts[firstCount:]
	}
	return node
}

func (b *builder) addArg(s *solver, operand uint32, sort engine.SortID, word uint32) {
	s.watch.spend(1)
	if operand == baseVertex {
		b.args = append(b.args, uint32(len(b.term.Nodes)))
		b.term.Nodes = push(&s.watch, b.term.Nodes, Node{Sort: sort, Table: NoTable, Value: word})
	} else {
		b.args = append(b.args, s.vertices[operand].node-1)
	}
}
