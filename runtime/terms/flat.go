// Package terms is the part of the typed API that a program with an eq-sort needs:
// it extracts typed terms, and turns them into text and back into rows.
//
// Only generated code may use this package: see the engine package's contract.
package terms

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/typed"
)

// Term is a pointer to one of a generated package's term structs.
type Term interface{ String() string }

// Ref numbers a node of a Flat, or of the term that a Builder reads.
type Ref = uint32

// Flat is a typed term as a list of nodes, in which sharing is explicit and
// which can be walked without recursion. Generated code describes one term
// struct at a time: its arguments first, and then Call.
type Flat struct {
	Program *engine.Program
	Nodes   []Node
	terms   map[Term]Ref
	queue   []Term // referred to, but not yet described
	current Ref
}

// Node is a call, a literal or an Extra.
type Node struct {
	Kind  engine.Kind
	Table engine.TableID // of a call
	bits  uint64         // a bool, an i64 or an f64
	text  string
	Args  []Ref
	extra Extra
}

// The kinds of node beside the base sorts and calls.
const (
	missing = engine.Fn + 1 + iota // a nil term or number, which prints but cannot be inserted
	extra
)

// Extra is a node that package graph knows: a container or a big number.
type Extra interface {
	// AppendPieces appends the node's text, given its arguments.
	AppendPieces(pieces []Piece, args []Ref) []Piece
	// Insert returns the node's word, given those of its arguments, which it may change.
	Insert(g *typed.Graph, args []uint32) uint32
}

// Flatten describes root and everything below it. The root is node 0.
func Flatten(p *engine.Program, root Term, describe func(Term, *Flat)) *Flat {
	f := &Flat{Program: p}
	f.Describe(root, func(term Term) { describe(term, f) })
	return f
}

// Describe fills an empty Flat, calling describe once for each term struct.
func (f *Flat) Describe(root Term, describe func(Term)) {
	f.terms = map[Term]Ref{}
	f.Term(root)
	for len(f.queue) > 0 {
		term := f.queue[len(f.queue)-1]
		f.queue, f.current = f.queue[:len(f.queue)-1], f.terms[term]
		describe(term)
	}
}

func (f *Flat) add(n Node) Ref {
	f.Nodes = append(f.Nodes, n)
	return Ref(len(f.Nodes) - 1)
}

// Missing adds a nil value.
func (f *Flat) Missing() Ref { return f.add(Node{Kind: missing}) }

// Extra adds a node of another kind. It keeps args.
func (f *Flat) Extra(e Extra, args ...Ref) Ref { return f.add(Node{Kind: extra, extra: e, Args: args}) }

// Term returns the node of a subterm, which is described later.
//
//go:noinline
func (f *Flat) Term(term Term) Ref {
	ref, seen := f.terms[term]
	if !seen {
		ref = f.Missing()
		f.terms[term] = ref
		if term != nil {
			f.queue = append(f.queue, term)
		}
	}
	return ref
}

// Call completes the term that is being described.
//
//go:noinline
func (f *Flat) Call(table engine.TableID, args ...Ref) {
	f.Nodes[f.current] = Node{Kind: engine.Eq, Table: table, Args: slices.Clone(args)}
}

// These add a value of a base sort.

//go:noinline
func (f *Flat) Unit(struct{}) Ref { return f.add(Node{Kind: engine.Unit}) }

//go:noinline
func (f *Flat) Bool(b bool) Ref {
	return f.add(Node{Kind: engine.Bool, bits: uint64(engine.BoolWord(b))})
}

//go:noinline
func (f *Flat) Int(n int64) Ref { return f.add(Node{Kind: engine.I64, bits: uint64(n)}) }

//go:noinline
func (f *Flat) Float(x float64) Ref { return f.add(Node{Kind: engine.F64, bits: math.Float64bits(x)}) }

//go:noinline
func (f *Flat) String(s string) Ref { return f.add(Node{Kind: engine.String, text: s}) }

// order returns the nodes that root reaches, each after its arguments. It reports false for a cycle.
func (f *Flat) order(root Ref) ([]Ref, bool) {
	const unseen, open, done = 0, 1, 2
	type step struct {
		ref  Ref
		next int
	}
	var order []Ref
	marks, path := make([]uint8, len(f.Nodes)), []step{{ref: root}}
	marks[root] = open
	for len(path) > 0 {
		top := &path[len(path)-1]
		args := f.Nodes[top.ref].Args
		if top.next == len(args) {
			marks[top.ref] = done
			order, path = append(order, top.ref), path[:len(path)-1]
			continue
		}
		arg := args[top.next]
		top.next++
		switch marks[arg] {
		case open:
			return nil, false
		case unseen:
			marks[arg], path = open, append(path, step{ref: arg})
		}
	}
	return order, true
}

// InsertTerm adds a term and returns its class.
func (g *Graph) InsertTerm(f *Flat) typed.Value { return g.Build().Value(g.InsertNodes(f)[0]) }

// InsertNodes adds a term and returns the word of each node. It follows Build.
func (g *Graph) InsertNodes(f *Flat) []uint32 {
	order, finite := f.order(0)
	if !finite {
		panic(typed.Misuse("a term contains itself"))
	}
	for _, ref := range order {
		typed.Require(f.Nodes[ref].Kind != missing, "part of a term")
	}
	words := make([]uint32, len(f.Nodes))
	var args []uint32
	for _, ref := range order {
		args = args[:0]
		for _, arg := range f.Nodes[ref].Args {
			args = append(args, words[arg])
		}
		words[ref] = g.insertNode(&f.Nodes[ref], args)
	}
	return words
}

func (g *Graph) insertNode(n *Node, args []uint32) uint32 {
	switch n.Kind {
	case engine.Unit, engine.Bool:
		return uint32(n.bits)
	case engine.I64:
		return g.IntWord(int64(n.bits))
	case engine.F64:
		return g.FloatWord(math.Float64frombits(n.bits))
	case engine.String:
		return g.StringWord(n.text)
	case engine.Eq:
		return g.ValueWord(g.Construct(n.Table, args...))
	}
	return n.extra.Insert(&g.Graph, args)
}
