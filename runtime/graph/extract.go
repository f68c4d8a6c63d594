package graph

import (
	"math/big"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/gosort/goterm"
	"github.com/joingen/joingen/runtime/internal/govalue"
	"github.com/joingen/joingen/runtime/internal/order"
	"github.com/joingen/joingen/runtime/terms"
)

// Extractor is a terms.Extractor whose terms can hold values of every sort.
type Extractor struct {
	inner *terms.Extractor
	g     *Graph
}

// NewExtractor returns an extractor that follows g through its changes.
func (g *Graph) NewExtractor(costs Costs) *Extractor {
	return &Extractor{inner: g.Graph.NewExtractor(costs), g: g}
}

// DeclaredExtractor returns the graph's own extractor, which uses declared costs.
func (g *Graph) DeclaredExtractor() *Extractor { return &Extractor{g.Graph.DeclaredExtractor(), g} }

// Builders holds, for each constructor, a function that makes its term struct.
type Builders []func(b *Builder, args []Ref) Term

// Extract returns the best term of a class and its cost.
func (x *Extractor) Extract(sort engine.SortID, v Value, builders Builders) (Term, uint64, error) {
	if x == nil {
		x = new(Extractor) // Lock reports the misuse
	}
	defer x.inner.Lock().Unlock()
	found, err := x.inner.Search(sort, v)
	if err == nil {
		err = order.Sort(found.Found)
	}
	if err != nil {
		return nil, 0, err
	}
	b := &x.g.builder
	*b = Builder{Builder: found, g: x.g}
	defer func() { *b = Builder{} }() // the term is the caller's
	return b.Build(func(n *extract.Node) Term { return builders[n.Table](b, n.Args) })
}

// Builder gives generated code the parts of an extracted term, from the leaves up.
type Builder struct {
	*terms.Builder
	g         *Graph
	lists     map[Ref]any // each a slice of its sort's element type
	flat      *Flat       // the term so far, if it has a function value
	flattened Ref         // the number of nodes in flat
}

// BigInt returns a BigInt.
func (b *Builder) BigInt(ref Ref) *big.Int { return b.g.BigInt(b.Found.Nodes[ref].Value) }

// BigRat returns a BigRat.
func (b *Builder) BigRat(ref Ref) *big.Rat { return b.g.BigRat(b.Found.Nodes[ref].Value) }

// Arg returns an element of a container. A Map's keys and values alternate.
func (b *Builder) Arg(ref Ref, i int) Ref { return b.Found.Nodes[ref].Args[i] }

// Count returns the count of a multiset's element.
func (b *Builder) Count(ref Ref, i int) int64 { return int64(b.Found.Nodes[ref].Counts[i]) }

// BuildList returns a Vec, Set, MultiSet or Map, calling entry for each index.
// A container that occurs twice in a term is one slice.
func BuildList[E any](b *Builder, ref Ref, entry func(i int) E) []E {
	if list, built := b.lists[ref]; built {
		return list.([]E)
	}
	list := make([]E, b.entries(ref))
	for i := range list {
		list[i] = entry(i)
	}
	if b.lists == nil {
		b.lists = map[Ref]any{}
	}
	b.lists[ref] = list
	return list
}

func (b *Builder) entries(ref Ref) int {
	n := &b.Found.Nodes[ref]
	if b.g.DB().Program.Sorts[n.Sort].Kind == engine.Map {
		return len(n.Args) / 2
	}
	return len(n.Args)
}

// Closure returns a function value.
func (b *Builder) Closure(ref Ref) Closure {
	if b.flat == nil {
		b.flat = &Flat{Flat: terms.Flat{Program: b.g.DB().Program}}
	}
	for ; b.flattened <= ref; b.flattened++ {
		b.flatten(b.flattened)
	}
	return Closure{b.flat, ref}
}

// flatten copies one node, which keeps its number.
func (b *Builder) flatten(ref Ref) {
	f, from := b.flat, &b.Found.Nodes[ref]
	switch kind := f.Program.Sorts[from.Sort].Kind; kind {
	case engine.Unit:
		f.Unit(b.Unit(ref))
	case engine.Bool:
		f.Bool(b.Bool(ref))
	case engine.I64:
		f.Int(b.Int(ref))
	case engine.F64:
		f.Float(b.Float(ref))
	case engine.String:
		f.String(b.String(ref))
	case engine.BigInt:
		f.BigInt(b.BigInt(ref))
	case engine.BigRat:
		b.flattenFraction(ref)
	case engine.Go:
		f.Extra(goterm.Node{Value: govalue.Of(&f.Program.Sorts[from.Sort]).Detach(b.g.DB().Values, from.Value)})
	case engine.Eq:
		f.Nodes = append(f.Nodes, terms.Node{Kind: engine.Eq, Table: from.Table, Args: slices.Clone(from.Args)})
	default:
		n := &containerNode{program: f.Program, sort: from.Sort}
		for _, count := range from.Counts {
			n.counts = append(n.counts, int64(count))
		}
		if kind == engine.Fn {
			n.target = b.g.Contents(from.Sort, from.Value)[0]
		}
		f.Extra(n, slices.Clone(from.Args)...)
	}
}
