// Package graph is the whole of the typed API's support: it adds containers and
// big numbers to packages typed and terms. Programs with such sorts import it, and
// so does every package of contract 1, which is why it has all of their names.
//
// Only generated code may use this package: see the engine package's contract.
package graph

import (
	"math/big"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/container"
	_ "github.com/joingen/joingen/runtime/internal/rich" // saves, exports and collects big numbers and containers
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
)

// The types that containers and big numbers leave as they are.
type (
	Cursor     = typed.Cursor
	Handle     = typed.Handle
	Option     = typed.Option
	Package    = typed.Package
	Root       = typed.Root
	Scheduler  = typed.Scheduler
	Selection  = typed.Selection
	Step       = typed.Step
	UsageError = typed.UsageError
	Value      = typed.Value
	Costs      = terms.Costs
	Ref        = terms.Ref
	Term       = terms.Term
)

// NoGlobal is typed.NoGlobal.
const NoGlobal = typed.NoGlobal

// Threads is typed.Threads.
func Threads(n int) Option { return typed.Threads(n) }

// Require is typed.Require.
func Require(present bool, what string) { typed.Require(present, what) }

// Each is typed.Each.
func Each[R any](s Selection, decode func(row []uint32) R, yield func(R) bool) {
	typed.Each(s, decode, yield)
}

// RulesetName is typed.RulesetName.
func RulesetName(p *engine.Program, ruleset engine.RulesetID) string {
	return typed.RulesetName(p, ruleset)
}

// Graph is a terms.Graph that converts values of every sort.
type Graph struct {
	terms.Graph
	builder Builder // for whoever has the lock on extraction
}

// CloneTo makes a zero Graph an independent copy of g.
func (g *Graph) CloneTo(clone *Graph) { g.Basic().CloneTo(clone.Basic()) }

// Read is that of typed.Graph.
func (g *Graph) Read() *Graph {
	g.Basic().Read()
	return g
}

// Build is that of typed.Graph.
func (g *Graph) Build() *Graph {
	g.Basic().Build()
	return g
}

// Write is that of typed.Graph.
func (g *Graph) Write() *Graph {
	g.Basic().Write()
	return g
}

// Remove is that of typed.Graph.
func (g *Graph) Remove() *Graph {
	g.Basic().Remove()
	return g
}

// BigInt returns a copy of the value of a BigInt word.
//
//go:noinline
func (g *Graph) BigInt(word uint32) *big.Int {
	return new(big.Int).Set(bignum.In(g.DB().Values).BigInt(word))
}

// BigIntWord returns the word of n.
func (g *Graph) BigIntWord(n *big.Int) uint32 {
	typed.Require(n != nil, "a big number")
	if g.Probing() {
		return g.Found(bignum.In(g.DB().Values).FindBigInt(n))
	}
	return bignum.Of(g.DB().Values).BigIntWord(n)
}

// BigRat returns a copy of the value of a BigRat word.
//
//go:noinline
func (g *Graph) BigRat(word uint32) *big.Rat {
	return new(big.Rat).Set(bignum.In(g.DB().Values).BigRat(word))
}

// BigRatWord returns the word of n.
func (g *Graph) BigRatWord(n *big.Rat) uint32 {
	typed.Require(n != nil, "a big number")
	if g.Probing() {
		return g.Found(bignum.In(g.DB().Values).FindBigRat(n))
	}
	return bignum.Of(g.DB().Values).BigRatWord(n)
}

// Intern returns the word of the container with the given contents, which it may reorder.
func (g *Graph) Intern(sort engine.SortID, words []uint32) uint32 {
	return intern(g.Basic(), sort, words)
}

func intern(g *typed.Graph, sort engine.SortID, words []uint32) uint32 {
	store := container.Of(g.DB().Containers)
	words = store.Normalize(int32(sort), words)
	if g.Probing() {
		return g.Found(store.Find(int32(sort), words))
	}
	return store.Intern(int32(sort), words)
}

// Contents returns the words of a container, which must not be modified.
//
//go:noinline
func (g *Graph) Contents(sort engine.SortID, word uint32) []uint32 {
	return container.Of(g.DB().Containers).Contents(int32(sort), g.DB().Canonical(sort, word))
}

// AppendCounted appends a multiset entry, unless its count is zero.
func AppendCounted(words []uint32, element uint32, count int64) []uint32 {
	if requireCount(count) == 0 {
		return words
	}
	return container.AppendCounted(words, element, count)
}

// Count returns the count of the multiset entry that words starts with.
func Count(words []uint32) int64 { return container.Count(words) }

func requireCount(count int64) int64 {
	if count < 0 {
		panic(typed.Misuse("a multiset entry has the negative count %d", count))
	}
	return count
}
