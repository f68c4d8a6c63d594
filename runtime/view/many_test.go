package view_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
)

// rivals returns two roots that cost 7 each alone. With the product, which costs 5, they cost 3 more each.
func rivals(t *testing.T, g *arith.Graph) (a, b arith.Expr) {
	product := g.Mul(g.Var("x"), g.Var("y"))
	a, b = g.Add(product, g.Num(1)), g.Add(product, g.Num(2))
	expect.NoError(t, g.UnionExpr(a, g.Double(g.Var("a"))))
	expect.NoError(t, g.UnionExpr(b, g.Double(g.Var("b"))))
	return a, b
}

func TestRootsShareWhatNeitherWouldPayFor(t *testing.T) {
	g := arith.New()
	x := g.NewExtractor(arith.ExtractOptions{})
	for range 2 {
		a, b := rivals(t, g)
		_, alone, err := x.ExtractExpr(a)
		expect.NoError(t, err)
		expect.Equal(t, "cost alone", alone, 7)
		terms, cost, err := x.AllExpr(a, b, a)
		expect.NoError(t, err)
		expect.Equal(t, "cost together", cost, 5+3+3)
		expect.Equal(t, "the product", terms[0].(*arith.AddTerm).Left, terms[1].(*arith.AddTerm).Left)
		expect.Equal(t, "a repeated root", terms[2], terms[0])
		g.Reset()
	}
}

func TestManyRootsFollowTheOptions(t *testing.T) {
	g := arith.New()
	a, b := rivals(t, g)
	noProducts := func(op arith.GraphOp, declared uint64) uint64 {
		if op == arith.GraphOpMul {
			return arith.GraphForbidden
		}
		return 10 * declared
	}
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	const doubles = `[(Double (Var "a")) (Double (Var "b"))] `
	for want, options := range map[string]arith.ExtractOptions{
		doubles + "122 <nil>": {OpCost: noProducts},
		doubles + "126 <nil>": {OpCost: noProducts, Cost: func(_ arith.GraphNode, declared uint64) uint64 { return declared + 1 }},
		`[(Add (Mul (Var "x") (Var "y")) (Num 1)) (Add (Mul (Var "x") (Var "y")) (Num 2))] 8 <nil>`: {
			Combine: func(own uint64, args []uint64) uint64 { return own + slices.Max(args) },
		},
		"[] 0 " + g.FindExpr(a).String() + " has no term that can be extracted": {ValueCost: func(any) uint64 { return arith.GraphForbidden }},
		"[] 0 context canceled": {Context: canceled},
	} {
		expect.Equal(t, "result", fmt.Sprint(g.NewExtractor(options).All(a, b)), want)
	}
	expect.Equal(t, "no roots", fmt.Sprint(g.NewExtractor(arith.ExtractOptions{}).AllExpr()), "[] 0 <nil>")
}

// TestExtractorsBuildSideBySide says most under the race detector.
func TestExtractorsBuildSideBySide(t *testing.T) {
	g := arith.New()
	a, b := rivals(t, g)
	var readers sync.WaitGroup
	costs := make([]uint64, 4)
	for i := range costs {
		readers.Go(func() {
			x := g.NewExtractor(arith.ExtractOptions{ValueCost: func(any) uint64 { return 1 }})
			_, costs[i], _ = arith.GraphBuild(x, func(v arith.GraphView[arith.ExprTerm]) arith.ExprTerm {
				term, _, _ := g.ExtractExpr(v.Class.(arith.Expr))
				return term
			}, a, b)
		})
	}
	readers.Wait()
	expect.Same(t, "costs", costs, []uint64{11, 11, 11, 11})
}
