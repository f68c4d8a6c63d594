package terms_test

import (
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
)

func TestACostFunctionCanForbidANode(t *testing.T) {
	g := arith.New()
	x := g.Var("x")
	twice := g.Add(x, x)
	expect.NoError(t, g.UnionExpr(twice, g.Double(x)))
	noSums := func(node arith.GraphNode, declared uint64) uint64 {
		if _, ok := node.(arith.AddNode); ok {
			return arith.GraphForbidden
		}
		return declared
	}
	depth := func(own uint64, args []uint64) uint64 { return own + slices.Max(args) }
	for _, options := range []arith.ExtractOptions{{Cost: noSums}, {Cost: noSums, Shared: true}, {Cost: noSums, Combine: depth}} {
		term, cost, err := g.NewExtractor(options).ExtractExpr(twice)
		expect.NoError(t, err)
		expect.Equal(t, "term", term.String(), `(Double (Var "x"))`)
		expect.Equal(t, "cost", cost, 7)
		_, _, err = g.NewExtractor(options).ExtractExpr(g.Mul(x, g.Add(x, twice)))
		expect.ErrorHas(t, err, "has no term")
	}
}

func TestACostFunctionCanPriceBaseValues(t *testing.T) {
	g := arith.New()
	large := g.Num(1 << 40)
	expect.NoError(t, g.UnionExpr(large, g.Mul(g.Num(1<<20), g.Num(1<<20))))
	expect.NoError(t, g.UnionExpr(large, g.Var("large")))
	term, cost, err := g.NewExtractor(arith.ExtractOptions{ValueCost: func(value any) uint64 {
		switch n, isNumber := value.(int64); {
		case !isNumber:
			return arith.GraphForbidden
		case n >= 1<<32:
			return 10
		}
		return 0
	}}).ExtractExpr(large)
	expect.NoError(t, err)
	expect.Equal(t, "term", term.String(), "(Mul (Num 1048576) (Num 1048576))")
	expect.Equal(t, "cost", cost, 3)
}
