package graph

import (
	"math/big"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/printer"
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
)

// A Rational is a BigRat whose parts fit an i64, and that prints in another way.
type rationalNode struct{ bigRatNode }

func (n rationalNode) AppendPieces(pieces []terms.Piece, _ []Ref) []terms.Piece {
	return append(pieces, text(string(printer.AppendRational(nil, n.Rat))))
}

func (n rationalNode) Insert(g *typed.Graph, args []uint32) uint32 {
	requireRational(n.Rat)
	return n.bigRatNode.Insert(g, args)
}

func requireRational(n *big.Rat) {
	if n != nil && (!n.Num().IsInt64() || !n.Denom().IsInt64()) {
		panic(typed.Misuse("the numerator and denominator of a Rational must fit an int64"))
	}
}

// Rational returns a copy of the value of a Rational word.
func (g *Graph) Rational(word uint32) *big.Rat { return g.BigRat(word) }

// RationalWord returns the word of n.
func (g *Graph) RationalWord(n *big.Rat) uint32 {
	if !g.Probing() {
		requireRational(n)
	}
	return g.BigRatWord(n)
}

// Rational adds a Rational.
func (f *Flat) Rational(n *big.Rat) Ref {
	if n == nil {
		return f.Missing()
	}
	return f.Extra(rationalNode{bigRatNode{n}})
}

// Rational returns a Rational.
func (b *Builder) Rational(ref Ref) *big.Rat { return b.BigRat(ref) }

// flattenFraction copies a BigRat or a Rational.
func (b *Builder) flattenFraction(ref Ref) {
	if b.Found.Nodes[ref].Sort == engine.SortID(engine.BigRat) {
		b.flat.BigRat(b.BigRat(ref))
	} else {
		b.flat.Rational(b.Rational(ref))
	}
}
