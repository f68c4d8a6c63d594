package terms

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/cheapest"
	"github.com/joingen/joingen/runtime/typed"
)

// Graph is a typed.Graph whose classes can be turned into terms and back.
type Graph struct {
	typed.Graph
	extractor Extractor // of declared costs
	// extracting is held around Search and Build, since all extractors share lists of rows. Cost functions run without it.
	extracting sync.Mutex
}

// Costs says how an Extractor prices terms, and when it gives up. The zero value means declared costs.
type Costs struct {
	// Own replaces the declared cost of a row.
	Own func(table engine.TableID, row []uint32, declared uint64) uint64
	// Base replaces the cost of a base value.
	Base func(sort engine.SortID, word uint32) uint64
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
	search  *cheapest.Extractor
	builder Builder
	busy    bool
}

// NewExtractor returns an extractor that follows g through its changes.
func (g *Graph) NewExtractor(costs Costs) *Extractor {
	g.Read()
	return &Extractor{g: g, costs: costs}
}

// DeclaredExtractor returns the graph's own extractor, which uses declared costs.
//
//go:noinline
func (g *Graph) DeclaredExtractor() *Extractor {
	g.Read()
	g.extracting.Lock()
	defer g.extracting.Unlock()
	return g.own()
}

func (g *Graph) own() *Extractor {
	if g.extractor.g == nil {
		g.extractor.g = g
	}
	return &g.extractor
}

// Compact is that of typed.Graph. It also lets go of what the graph's own extractor holds.
func (g *Graph) Compact(keep []typed.Handle) {
	g.Graph.Compact(keep)
	g.extractor = Extractor{g: g}
}

// Builders holds, for each constructor, a function that makes its term struct.
type Builders []func(b *Builder, args []Ref) Term

// Extract returns the best term of a class and its cost.
func (x *Extractor) Extract(sort engine.SortID, v typed.Value, builders Builders) (Term, uint64, error) {
	defer x.Lock().Unlock()
	b, err := x.Search(sort, v)
	if err != nil {
		return nil, 0, err
	}
	return b.Build(func(n *cheapest.Node) Term { return builders[n.Table](b, n.Args) })
}

// Lock takes the graph's lock on extraction, and returns it.
func (x *Extractor) Lock() *sync.Mutex {
	if x == nil {
		panic(typed.Misuse("the extractor was not made by NewExtractor"))
	}
	x.g.Read()
	x.g.extracting.Lock()
	return &x.g.extracting
}

// Search finds the best term of a class. It follows Lock, and the result is valid until the next call.
func (x *Extractor) Search(sort engine.SortID, v typed.Value) (*Builder, error) {
	return x.Find(func(g *typed.Graph, search *cheapest.Extractor) (*cheapest.Term, error) {
		find := search.Best
		if x.costs.Shared {
			find = search.Shared
		}
		if best := find(sort, g.ValueWord(v)); best != nil {
			return best, nil
		}
		return nil, NoTerm(g, sort, v)
	})
}

// NoTerm returns the error of a class that has no term.
func NoTerm(g *typed.Graph, sort engine.SortID, v typed.Value) error {
	return fmt.Errorf("%s has no term that can be extracted", g.Value(g.ValueWord(v)).Label(g.DB().Program.Sorts[sort].Name))
}

// Find is Search for any way to search, during which the graph can only be read.
func (x *Extractor) Find(find func(*typed.Graph, *cheapest.Extractor) (*cheapest.Term, error)) (*Builder, error) {
	g := &x.g.Graph
	if x.busy {
		panic(typed.Misuse("an extractor cannot be used from its own cost function or build function, or by two goroutines at once"))
	}
	x.busy = true
	defer func() { x.busy = false }()
	g.Lend()
	defer g.Restore()
	x.attach()
	found, err := find(g, x.search)
	if err = cmp.Or(x.search.Err(), err); err != nil {
		return nil, err
	}
	x.builder.Graph, x.builder.Found = g, found
	return &x.builder, nil
}

// attach gives x a search of the graph's present database. All searches come
// from that of the graph's own extractor, so that a new one need not read every row.
func (x *Extractor) attach() {
	g := x.g
	switch {
	case x.db == g.DB():
		return
	case x == &g.extractor:
		x.search = cheapest.New(g.DB())
	default:
		g.own().attach()
		x.search = g.extractor.search.WithCosts(x.searchCosts())
		if x.costs.Context != nil {
			x.search.SetContext(x.costs.Context)
		}
	}
	x.db = g.DB()
}

func (x *Extractor) searchCosts() cheapest.Costs {
	costs := cheapest.Costs{Lock: &x.g.extracting, Own: x.costs.Own, Base: x.costs.Base}
	if combine := x.costs.Combine; combine != nil {
		costs.Whole = func(_ engine.TableID, _ []uint32, own uint64, args []uint64) uint64 { return combine(own, args) }
	}
	return costs
}

// Builder gives generated code the parts of an extracted term, from the leaves up.
type Builder struct {
	Graph *typed.Graph
	Found *cheapest.Term
	terms []Term
}

// nodesPerPoll is how many nodes are built between two looks at the context.
const nodesPerPoll = 1 << 10

// Build returns the term that was found and its cost. It calls construct for each constructor node.
func (b *Builder) Build(construct func(*cheapest.Node) Term) (Term, uint64, error) {
	ctx, nodes := b.Found.Context, b.Found.Nodes
	if b.terms = b.terms[:0]; len(nodes) > cap(b.terms) {
		b.terms = make([]Term, 0, max(len(nodes), 2*cap(b.terms)))
	}
	defer func() { clear(b.terms) }() // the term is the caller's
	for i := range nodes {
		if i%nodesPerPoll == nodesPerPoll-1 && ctx.Err() != nil {
			return nil, 0, ctx.Err()
		}
		var term Term
		if n := &nodes[i]; n.Table != cheapest.NoTable {
			term = construct(n)
		}
		b.terms = append(b.terms, term)
	}
	return b.terms[len(nodes)-1], b.Found.Cost, nil
}

// These return a subterm, or a value of a base sort.

//go:noinline
func (b *Builder) Term(ref Ref) Term { return b.terms[ref] }

func (b *Builder) Unit(Ref) struct{} { return struct{}{} }

//go:noinline
func (b *Builder) Bool(ref Ref) bool { return b.Graph.Bool(b.Found.Nodes[ref].Value) }

//go:noinline
func (b *Builder) Int(ref Ref) int64 { return b.Graph.Int(b.Found.Nodes[ref].Value) }

//go:noinline
func (b *Builder) Float(ref Ref) float64 { return b.Graph.Float(b.Found.Nodes[ref].Value) }

//go:noinline
func (b *Builder) String(ref Ref) string { return b.Graph.String(b.Found.Nodes[ref].Value) }
