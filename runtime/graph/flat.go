package graph

import (
	"math/big"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/terms"
)

// Flat is a terms.Flat that can hold values of every sort.
type Flat struct {
	terms.Flat
	lists   map[listKey]Ref
	imports map[*Flat]Ref // where the nodes of each start
}

// listKey identifies a slice, so that one which many terms share is described once.
type listKey struct {
	sort  engine.SortID
	first any // a pointer to an element
	n     int
}

// Flatten describes root and everything below it. The root is node 0.
func Flatten(p *engine.Program, root Term, describe func(Term, *Flat)) *Flat {
	f := &Flat{Flat: terms.Flat{Program: p}}
	f.Describe(root, func(term Term) { describe(term, f) })
	return f
}

// InsertTerm adds a term and returns its class.
func (g *Graph) InsertTerm(f *Flat) Value { return g.Graph.InsertTerm(&f.Flat) }

// BigInt adds a BigInt.
func (f *Flat) BigInt(n *big.Int) Ref {
	if n == nil {
		return f.Missing()
	}
	return f.Extra(bigIntNode{n})
}

// BigRat adds a BigRat.
func (f *Flat) BigRat(n *big.Rat) Ref {
	if n == nil {
		return f.Missing()
	}
	return f.Extra(bigRatNode{n})
}

// Pair adds a Pair.
func (f *Flat) Pair(sort engine.SortID, first, second Ref) Ref {
	return f.Extra(&containerNode{program: f.Program, sort: sort}, first, second)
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
	f.lists[key] = f.Extra(&containerNode{program: f.Program, sort: key.sort, counts: e.counts}, e.args...)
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
		return terms.MissingText
	}
	return c.flat.TextOf(c.root)
}

// Closure adds a function value.
func (f *Flat) Closure(c Closure) Ref {
	if c.flat == nil {
		return f.Missing()
	}
	offset, seen := f.imports[c.flat]
	if !seen {
		if f.imports == nil {
			f.imports = map[*Flat]Ref{}
		}
		offset = f.include(c.flat)
		f.imports[c.flat] = offset
	}
	return offset + c.root
}

// include adds all nodes of another Flat, and returns the number that its first has here.
func (f *Flat) include(other *Flat) Ref {
	offset := Ref(len(f.Nodes))
	for _, n := range other.Nodes {
		n.Args = slices.Clone(n.Args)
		for i := range n.Args {
			n.Args[i] += offset
		}
		f.Nodes = append(f.Nodes, n)
	}
	return offset
}
