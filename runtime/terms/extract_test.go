package terms_test

import (
	"context"
	"math"
	"runtime"
	"strconv"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
)

// longSum adds about so many rows.
func longSum(g *arith.Graph, rows int) arith.Expr {
	sum := g.Var("sum")
	for i := range rows / 2 {
		sum = g.Add(sum, g.Num(int64(i)))
	}
	return sum
}

func TestTheCheaperOfTwoHugeTermsWins(t *testing.T) {
	g := arith.New()
	x := g.Var("x")
	for range 64 {
		x = g.Add(x, x)
	}
	root := g.Mul(x, g.Add(g.Num(1), g.Num(1)))
	expect.NoError(t, g.UnionExpr(root, g.Double(x)))
	doubleCosts := func(cost uint64) *arith.Extractor {
		return g.NewExtractor(arith.ExtractOptions{Cost: func(node arith.GraphNode, declared uint64) uint64 {
			if _, ok := node.(arith.DoubleNode); ok {
				return cost
			}
			return declared
		}})
	}
	for _, c := range []struct {
		extract func(arith.Expr) (arith.ExprTerm, uint64, error)
		double  bool
	}{{g.ExtractExpr, true}, {doubleCosts(5).ExtractExpr, true}, {doubleCosts(7).ExtractExpr, false}} {
		term, cost, err := c.extract(root)
		expect.NoError(t, err)
		_, double := term.(*arith.DoubleTerm)
		expect.Equal(t, "whether the root is Double", double, c.double)
		expect.Equal(t, "cost", cost, math.MaxUint64)
	}
}

func TestAContextStopsExtraction(t *testing.T) {
	g := arith.New()
	const rows = 4000
	sum := longSum(g, rows)
	for _, last := range []int{1, rows / 2, rows + 1} { // after the last price, the term is still to be built
		ctx, cancel := context.WithCancel(t.Context())
		priced := 0
		x := g.NewExtractor(arith.ExtractOptions{Context: ctx, Cost: func(_ arith.GraphNode, declared uint64) uint64 {
			if priced++; priced == last {
				cancel()
			}
			return declared
		}})
		term, _, err := x.ExtractExpr(sum)
		cancel()
		expect.Equal(t, "error", err, context.Canceled)
		expect.Equal(t, "term", term, nil)
		expect.Equal(t, "nodes priced", priced, last)
	}
	_, cost, err := g.ExtractExpr(g.Double(sum))
	expect.NoError(t, err)
	expect.Equal(t, "cost afterwards", cost, 3*rows/2+2+5)
}

func TestANewExtractorIsSmallInALargeGraph(t *testing.T) {
	g := arith.New()
	longSum(g, 100_000)
	var before, after runtime.MemStats
	for i := range int64(3) { // the first two index the graph
		term := g.Mul(g.Num(i), g.Num(i))
		runtime.ReadMemStats(&before)
		_, _, err := g.NewExtractor(arith.ExtractOptions{Shared: true}).ExtractExpr(term)
		runtime.ReadMemStats(&after)
		expect.NoError(t, err)
	}
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 32<<10 {
		t.Errorf("allocated %d bytes", bytes)
	}
}

func BenchmarkExtractANewSmallTerm(b *testing.B) {
	for _, rows := range []int{50_000, 500_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			g := arith.New()
			longSum(g, rows)
			for i := int64(0); b.Loop(); i++ {
				_, _, err := g.ExtractExpr(g.Mul(g.Var("x"), g.Num(-i)))
				expect.NoError(b, err)
			}
		})
	}
}
