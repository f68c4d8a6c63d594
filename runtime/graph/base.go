package graph

import (
	"math"
	"math/big"

	"github.com/joingen/joingen/runtime/internal/base"
)

// Unit returns the value of a Unit word.
func (g *Graph) Unit(uint32) struct{} { return struct{}{} }

// UnitWord returns the word of the unit value.
func (g *Graph) UnitWord(struct{}) uint32 { return 0 }

// Bool returns the value of a bool word.
func (g *Graph) Bool(word uint32) bool { return word != 0 }

// BoolWord returns the word of b.
func (g *Graph) BoolWord(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// Int returns the value of an i64 word.
//
//go:noinline
func (g *Graph) Int(word uint32) int64 { return g.db.Values.Int(word) }

// IntWord returns the word of n.
//
//go:noinline
func (g *Graph) IntWord(n int64) uint32 {
	if n >= 0 && n <= math.MaxInt32 {
		return uint32(n)
	}
	return g.largeIntWord(n)
}

func (g *Graph) largeIntWord(n int64) uint32 {
	if g.freeze() {
		defer g.thaw()
	}
	return g.db.Values.IntWord(n)
}

// Float returns the value of an f64 word.
//
//go:noinline
func (g *Graph) Float(word uint32) float64 { return g.db.Values.Float(word) }

// FloatWord returns the word of f.
func (g *Graph) FloatWord(f float64) uint32 {
	if g.freeze() {
		defer g.thaw()
	}
	return g.db.Values.FloatWord(f)
}

// String returns the value of a String word.
//
//go:noinline
func (g *Graph) String(word uint32) string { return g.db.Values.String(word) }

// StringWord returns the word of s.
func (g *Graph) StringWord(s string) uint32 {
	if g.freeze() {
		defer g.thaw()
	}
	return g.db.Values.StringWord(s)
}

// BigInt returns a copy of the value of a BigInt word.
//
//go:noinline
func (g *Graph) BigInt(word uint32) *big.Int { return new(big.Int).Set(g.db.Values.BigInt(word)) }

// BigIntWord returns the word of n.
func (g *Graph) BigIntWord(n *big.Int) uint32 {
	requireNumber(n != nil)
	if g.freeze() {
		defer g.thaw()
	}
	return g.db.Values.BigIntWord(n)
}

// BigRat returns a copy of the value of a BigRat word.
//
//go:noinline
func (g *Graph) BigRat(word uint32) *big.Rat { return new(big.Rat).Set(g.db.Values.BigRat(word)) }

// BigRatWord returns the word of q.
func (g *Graph) BigRatWord(q *big.Rat) uint32 {
	requireNumber(q != nil)
	if g.freeze() {
		defer g.thaw()
	}
	return g.db.Values.BigRatWord(q)
}

func requireNumber(present bool) {
	if !present {
		panic(misuse("a big number is nil"))
	}
}

// freeze keeps a probe from interning, so that looking for what is not there
// does not grow the graph. If it reports true, thaw must be deferred.
func (g *Graph) freeze() bool {
	g.db.Values.Frozen, g.db.Containers.Frozen = g.probing, g.probing
	return g.probing
}

func (g *Graph) thaw() {
	g.db.Values.Frozen, g.db.Containers.Frozen = false, false
	switch cause := recover().(type) {
	case nil:
	case base.Miss:
		g.missed = true
	default:
		panic(cause)
	}
}
