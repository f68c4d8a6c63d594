package graph

import (
	"context"
	"fmt"
	"math/big"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/stoppable"
)

// Costs says how an Extractor prices terms, and when it gives up. The zero value means declared costs.
type Costs struct {
	// Own replaces the declared cost of a row.
	Own func(table engine.TableID, row []uint32, declared uint64) uint64
	// Combine replaces the sum of a row's own cost and those of its arguments.
	Combine func(own uint64, args []uint64) uint64
	Shared  bool
	// Context, if not nil, stops extraction when it is done.
	Context context.Context
}

// Extractor turns classes into typed terms.
type Extractor struct {
	g       *Graph
	costs   Costs
	db      *engine.DB // that search reads, which changes when a broken graph is Reset
	search  *extract.Extractor
	builder Builder
	busy    bool
}

// NewExtractor returns an extractor that follows g through its changes.
func (g *Graph) NewExtractor(costs Costs) *Extractor { return &Extractor{g: g.Read(), costs: costs} }

// DeclaredExtractor returns the graph's own extractor, which uses declared costs.
//
//go:noinline
func (g *Graph) DeclaredExtractor() *Extractor {
	if g.Read().extractor == nil {
		g.extractor = &Extractor{g: g}
	}
	return g.extractor
}

// Builders holds, for each constructor, a function that makes its term struct.
type Builders []func(b *Builder, args []Ref) Term

// Extract returns the best term of a class and its cost.
func (x *Extractor) Extract(sort engine.SortID, v Value, builders Builders) (Term, uint64, error) {
	if x == nil {
		panic(misuse("the extractor was not made by NewExtractor"))
	}
	g := x.g.Read()
	class := g.ValueWord(v)
	if x.busy {
		panic(misuse("an extractor cannot be used from its own cost function"))
	}
	x.busy = true
	defer x.finish(g.lend())
	x.attach()
	var best *extract.Term
	if x.costs.Shared {
		best = x.search.Shared(sort, class)
	} else {
		best = x.search.Best(sort, class)
	}
	if err := x.search.Err(); err != nil {
		return nil, 0, err
	}
	if best == nil {
		return nil, 0, fmt.Errorf("%s has no term that can be extracted", g.Value(class).Label(g.pkg.Program.Sorts[sort].Name))
	}
	term, err := x.builder.build(x.context(), g, best.Nodes, builders)
	if err != nil {
		return nil, 0, err
	}
	return term, best.Cost, nil
}

// attach gives x a search of the graph's present database. All searches come
// from that of the graph's own extractor, so that a new one need not read every row.
func (x *Extractor) attach() {
	g := x.g
	switch {
	case x.db == g.db:
		return
	case x == g.extractor:
		x.search = extract.New(g.db, nil)
	default:
		declared := g.DeclaredExtractor()
		declared.attach()
		x.search = declared.search.WithCosts(x.searchCosts())
		x.search.SetContext(x.context())
	}
	x.db = g.db
}

func (x *Extractor) context() context.Context {
	if x.costs.Context == nil {
		return context.Background()
	}
	return x.costs.Context
}

func (x *Extractor) finish(before state) {
	x.busy = false
	x.g.restore(before)
}

func (x *Extractor) searchCosts() extract.Costs {
	var costs extract.Costs
	own, combine, tables := x.costs.Own, x.costs.Combine, x.g.pkg.Program.Tables
	ownCost := func(table engine.TableID, _ []uint32) uint64 { return tables[table].Cost }
	if own != nil {
		ownCost = func(table engine.TableID, row []uint32) uint64 { return own(table, row, tables[table].Cost) }
		costs.Own = ownCost
	}
	if combine != nil {
		var copied []uint64 // so that Combine may sort or change its arguments
		costs = extract.Costs{Whole: func(table engine.TableID, row []uint32, args []uint64) uint64 {
			cost := ownCost(table, row)
			copied = append(copied[:0], args...)
			return combine(cost, copied)
		}}
	}
	return costs
}

// Builder gives generated code the parts of an extracted term, from the leaves up.
type Builder struct {
	g     *Graph
	nodes []extract.Node
	terms []Term
	lists map[Ref]any // each a slice of its sort's element type
	flat  *Flat       // the whole term, if it has a function value
}

// nodesPerPoll is how many nodes are built between two looks at the context.
const nodesPerPoll = 1 << 10

func (b *Builder) build(ctx context.Context, g *Graph, nodes []extract.Node, builders Builders) (Term, error) {
	*b = Builder{g: g, nodes: nodes, terms: b.terms[:0]}
	if len(nodes) > cap(b.terms) {
		var err error
		if b.terms, err = stoppable.Make(ctx, stoppable.Plain[Term], 0, max(len(nodes), 2*cap(b.terms))); err != nil {
			return nil, err
		}
	}
	defer b.release()
	for i := range nodes {
		if i%nodesPerPoll == nodesPerPoll-1 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var term Term
		if n := &nodes[i]; n.Table != extract.NoTable {
			term = builders[n.Table](b, n.Args)
		}
		b.terms = append(b.terms, term)
	}
	return b.terms[len(nodes)-1], nil
}

// release lets go of the term, which is the caller's.
func (b *Builder) release() {
	clear(b.terms)
	b.lists, b.flat = nil, nil
}

// Term returns a subterm.
//
//go:noinline
func (b *Builder) Term(ref Ref) Term { return b.terms[ref] }

// Unit returns the unit value.
func (b *Builder) Unit(Ref) struct{} { return struct{}{} }

// Bool returns a bool.
//
//go:noinline
func (b *Builder) Bool(ref Ref) bool { return b.g.Bool(b.nodes[ref].Value) }

// Int returns an i64.
//
//go:noinline
func (b *Builder) Int(ref Ref) int64 { return b.g.Int(b.nodes[ref].Value) }

// Float returns an f64.
//
//go:noinline
func (b *Builder) Float(ref Ref) float64 { return b.g.Float(b.nodes[ref].Value) }

// String returns a String.
//
//go:noinline
func (b *Builder) String(ref Ref) string { return b.g.String(b.nodes[ref].Value) }

// BigInt returns a BigInt.
func (b *Builder) BigInt(ref Ref) *big.Int { return b.g.BigInt(b.nodes[ref].Value) }

// BigRat returns a BigRat.
func (b *Builder) BigRat(ref Ref) *big.Rat { return b.g.BigRat(b.nodes[ref].Value) }

// Arg returns an element of a container. A Map's keys and values alternate.
func (b *Builder) Arg(ref Ref, i int) Ref { return b.nodes[ref].Args[i] }

// Count returns the count of a multiset's element.
func (b *Builder) Count(ref Ref, i int) int64 { return int64(b.nodes[ref].Counts[i]) }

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
	n := &b.nodes[ref]
	if b.g.pkg.Program.Sorts[n.Sort].Kind == engine.Map {
		return len(n.Args) / 2
	}
	return len(n.Args)
}

// Closure returns a function value.
func (b *Builder) Closure(ref Ref) Closure {
	if b.flat == nil {
		b.flat = &Flat{program: b.g.pkg.Program}
	}
	for next := Ref(len(b.flat.nodes)); next <= ref; next++ {
		b.flatten(next)
	}
	return Closure{b.flat, ref}
}

// flatten copies one node, which keeps its number.
func (b *Builder) flatten(ref Ref) {
	f, from := b.flat, &b.nodes[ref]
	switch kind := f.program.Sorts[from.Sort].Kind; kind {
	case engine.Unit, engine.Bool:
		f.add(node{kind: kind, bits: uint64(from.Value)})
	case engine.I64:
		f.Int(b.Int(ref))
	case engine.F64:
		f.Float(b.Float(ref))
	case engine.String:
		f.String(b.String(ref))
	case engine.BigInt:
		f.BigInt(b.BigInt(ref))
	case engine.BigRat:
		f.BigRat(b.BigRat(ref))
	default:
		n := node{kind: kind, id: int32(from.Sort), args: append([]Ref(nil), from.Args...)}
		for _, count := range from.Counts {
			n.counts = append(n.counts, int64(count))
		}
		switch kind {
		case engine.Eq:
			n.id = int32(from.Table)
		case engine.Fn:
			n.bits = uint64(b.g.Contents(from.Sort, from.Value)[0])
		}
		f.add(n)
	}
}
