package graph

import (
	"math"
	"math/big"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/container"
)

// Term is a pointer to one of a generated package's term structs.
type Term interface{ String() string }

// Ref numbers a node of a Flat, or of the term that a Builder reads.
type Ref = uint32

// Flat is a typed term as a list of nodes, in which sharing is explicit and
// which can be walked without recursion. Generated code describes one term
// struct at a time: its arguments first, and then Call.
type Flat struct {
	program *engine.Program
	nodes   []node
	terms   map[Term]Ref
	lists   map[listKey]Ref
	imports map[*Flat]Ref // where the nodes of each start
	queue   []Term        // referred to, but not yet described
	current Ref
}

type node struct {
	kind   engine.Kind
	id     int32  // the table of a call, or the sort of a container
	bits   uint64 // a bool, an i64, an f64, or the target of a function value
	text   string
	number *big.Rat // a BigInt or a BigRat
	args   []Ref
	counts []int64 // of a MultiSet's args
}

// listKey identifies a slice, so that one which many terms share is described once.
type listKey struct {
	sort  engine.SortID
	first any // a pointer to an element
	n     int
}

// Flatten describes root and everything below it. The root is node 0.
func Flatten(p *engine.Program, root Term, describe func(Term, *Flat)) *Flat {
	f := &Flat{program: p, terms: map[Term]Ref{}}
	f.Term(root)
	for len(f.queue) > 0 {
		term := f.queue[len(f.queue)-1]
		f.queue, f.current = f.queue[:len(f.queue)-1], f.terms[term]
		describe(term, f)
	}
	return f
}

func (f *Flat) add(n node) Ref {
	f.nodes = append(f.nodes, n)
	return Ref(len(f.nodes) - 1)
}

// missing is the kind of a nil term or number. It prints, but cannot be inserted.
const missing = engine.Fn + 1

// Term returns the node of a subterm, which is described later.
//
//go:noinline
func (f *Flat) Term(term Term) Ref {
	ref, seen := f.terms[term]
	if !seen {
		ref = f.add(node{kind: missing})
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
	f.nodes[f.current] = node{kind: engine.Eq, id: int32(table), args: append([]Ref(nil), args...)}
}

// Unit adds the unit value.
//
//go:noinline
func (f *Flat) Unit(struct{}) Ref { return f.add(node{kind: engine.Unit}) }

// Bool adds a bool.
//
//go:noinline
func (f *Flat) Bool(b bool) Ref {
	n := node{kind: engine.Bool}
	if b {
		n.bits = 1
	}
	return f.add(n)
}

// Int adds an i64.
//
//go:noinline
func (f *Flat) Int(n int64) Ref { return f.add(node{kind: engine.I64, bits: uint64(n)}) }

// Float adds an f64.
//
//go:noinline
func (f *Flat) Float(x float64) Ref { return f.add(node{kind: engine.F64, bits: math.Float64bits(x)}) }

// String adds a String.
//
//go:noinline
func (f *Flat) String(s string) Ref { return f.add(node{kind: engine.String, text: s}) }

// BigInt adds a BigInt.
func (f *Flat) BigInt(n *big.Int) Ref {
	if n == nil {
		return f.add(node{kind: missing})
	}
	return f.add(node{kind: engine.BigInt, number: new(big.Rat).SetInt(n)})
}

// BigRat adds a BigRat.
func (f *Flat) BigRat(q *big.Rat) Ref {
	if q == nil {
		return f.add(node{kind: missing})
	}
	return f.add(node{kind: engine.BigRat, number: q})
}

// Pair adds a Pair.
func (f *Flat) Pair(sort engine.SortID, first, second Ref) Ref {
	return f.add(node{kind: engine.Pair, id: int32(sort), args: []Ref{first, second}})
}

// Elements collects the contents of a Vec, Set, MultiSet or Map.
type Elements struct {
	args   []Ref
	counts []int64
}

// Add appends an element, or a key and a value.
func (e *Elements) Add(refs ...Ref) { e.args = append(e.args, refs...) }

// AddCounted appends a multiset entry.
func (e *Elements) AddCounted(ref Ref, count int64) {
	if requireCount(count) > 0 {
		e.args, e.counts = append(e.args, ref), append(e.counts, count)
	}
}

// DescribeList adds a Vec, Set, MultiSet or Map, calling each for its entries.
func DescribeList[E any](f *Flat, sort engine.SortID, list []E, each func(*Elements, E)) Ref {
	key := listKey{sort: sort, n: len(list)}
	if len(list) > 0 {
		key.first = &list[0]
	}
	if ref, seen := f.lists[key]; seen {
		return ref
	}
	var elements Elements
	for _, entry := range list {
		each(&elements, entry)
	}
	return f.addList(key, elements)
}

func (f *Flat) addList(key listKey, e Elements) Ref {
	if f.lists == nil {
		f.lists = map[listKey]Ref{}
	}
	f.lists[key] = f.add(node{kind: f.program.Sorts[key.sort].Kind, id: int32(key.sort), args: e.args, counts: e.counts})
	return f.lists[key]
}

// Closure is the term of a function value. Its captured arguments can have any
// sorts, so it stays flat.
type Closure struct {
	flat *Flat
	root Ref
}

// Text returns the closure as egglog text.
func (c Closure) Text() string {
	if c.flat == nil {
		return missingText
	}
	return c.flat.text(c.root)
}

// Closure adds a function value.
func (f *Flat) Closure(c Closure) Ref {
	if c.flat == nil {
		return f.add(node{kind: missing})
	}
	offset, seen := f.imports[c.flat]
	if !seen {
		if f.imports == nil {
			f.imports = map[*Flat]Ref{}
		}
		offset = Ref(len(f.nodes))
		f.imports[c.flat] = offset
		for _, n := range c.flat.nodes {
			args := make([]Ref, len(n.args))
			for i, arg := range n.args {
				args[i] = offset + arg
			}
			n.args = args
			f.add(n)
		}
	}
	return offset + c.root
}

// order returns the nodes that root reaches, each after its arguments. It reports false for a cycle.
func (f *Flat) order(root Ref) ([]Ref, bool) {
	const unseen, open, done = 0, 1, 2
	type step struct {
		ref  Ref
		next int
	}
	var order []Ref
	marks, path := make([]uint8, len(f.nodes)), []step{{ref: root}}
	marks[root] = open
	for len(path) > 0 {
		top := &path[len(path)-1]
		args := f.nodes[top.ref].args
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
func (g *Graph) InsertTerm(f *Flat) Value {
	g.Build()
	order, finite := f.order(0)
	if !finite {
		panic(misuse("a term contains itself"))
	}
	for _, ref := range order {
		Require(f.nodes[ref].kind != missing, "part of a term")
	}
	words := make([]uint32, len(f.nodes))
	var args []uint32
	for _, ref := range order {
		n := &f.nodes[ref]
		args = args[:0]
		if n.kind == engine.Fn {
			args = append(args, uint32(n.bits))
		}
		for i, arg := range n.args {
			if n.kind == engine.MultiSet {
				args = container.AppendCounted(args, words[arg], n.counts[i])
			} else {
				args = append(args, words[arg])
			}
		}
		words[ref] = g.insertNode(n, args)
	}
	return g.Value(words[0])
}

func (g *Graph) insertNode(n *node, args []uint32) uint32 {
	switch n.kind {
	case engine.Unit, engine.Bool:
		return uint32(n.bits)
	case engine.I64:
		return g.IntWord(int64(n.bits))
	case engine.F64:
		return g.FloatWord(math.Float64frombits(n.bits))
	case engine.String:
		return g.StringWord(n.text)
	case engine.BigInt:
		return g.BigIntWord(n.number.Num())
	case engine.BigRat:
		return g.BigRatWord(n.number)
	case engine.Eq:
		return g.Construct(engine.TableID(n.id), args...).id
	}
	return g.Intern(engine.SortID(n.id), args)
}
