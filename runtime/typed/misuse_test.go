package typed_test

import (
	"context"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func TestBadValuesLeaveTheGraphAlone(t *testing.T) {
	g := arith.New()
	stale := g.Var("x")
	g.Reset()
	x, foreign := g.Var("x"), arith.New().Var("x")
	for _, c := range []struct {
		value   arith.Expr
		message string
	}{{arith.Expr{}, "zero value"}, {stale, "before Reset"}, {foreign, "another graph"}} {
		for _, use := range []func(arith.Expr){
			func(e arith.Expr) { g.Add(x, e) },
			func(e arith.Expr) { g.EqualExpr(x, e) },
			func(e arith.Expr) { _ = g.UnionExpr(x, e) },
			func(e arith.Expr) { _, _, _ = g.ExtractExpr(e) },
			func(e arith.Expr) { _ = g.WeightTable().SetAll([]arith.WeightRow{{Arg0: x}, {Arg0: e}}) },
			func(e arith.Expr) { _ = g.WriteJSON(nil, e) },
		} {
			fixtures.WantMisuse(t, c.message, func() { use(c.value) })
		}
	}
	expect.Equal(t, "rows", g.NumRows(), 1)
	expect.Equal(t, "best", fixtures.Best(t, g, x), `(Var "x")`)
}

func TestBadArguments(t *testing.T) {
	g, ctx := arith.New(), t.Context()
	var none context.Context
	fixtures.WantMisuse(t, "not made by New", func() { new(arith.Graph).Num(1) })
	fixtures.WantMisuse(t, "not made by New", func() { new(arith.Graph).Reset() })
	fixtures.WantMisuse(t, "not made by NewExtractor", func() { _, _, _ = new(arith.Extractor).ExtractExpr(g.Num(1)) })
	fixtures.WantMisuse(t, "negative", func() { arith.WithThreads(-1) })
	fixtures.WantMisuse(t, "nil", func() { _, _ = g.Run(ctx, nil, fixtures.Unlimited) })
	fixtures.WantMisuse(t, "nil", func() { _, _ = g.Run(none, arith.DefaultRules, fixtures.Unlimited) })
	fixtures.WantMisuse(t, "nil", func() { arith.Sequence(arith.DefaultRules, nil) })
	fixtures.WantMisuse(t, "nil", func() { arith.Until(nil, arith.DefaultRules) })
	fixtures.WantMisuse(t, "no ruleset", func() { _, _ = g.Run(ctx, arith.Ruleset(99), fixtures.Unlimited) })
	fixtures.WantMisuse(t, "negative", func() { _, _ = g.Run(ctx, arith.BackOff(arith.DefaultRules, -1, 0), fixtures.Unlimited) })
	fixtures.Run(t, g, arith.Saturate(arith.DefaultRules), fixtures.Unlimited, arith.Saturated)
}

func TestClonesShareOlderValuesOnly(t *testing.T) {
	g := arith.New()
	x, y := g.Var("x"), g.Var("y")
	clone := g.Clone()
	inOriginal, inClone := g.Num(1), clone.Num(2)
	grandchild := clone.Clone()

	expect.NoError(t, clone.UnionExpr(x, y))
	expect.Equal(t, "equal in the clone", clone.EqualExpr(x, y), true)
	expect.Equal(t, "equal in the original", g.EqualExpr(x, y), false)
	expect.Equal(t, "equal in the clone's clone", grandchild.EqualExpr(x, y), false)
	expect.Equal(t, "an old term built again", grandchild.Var("y"), y)
	expect.Equal(t, "best", fixtures.Best(t, grandchild, inClone), "(Num 2)")
	fixtures.WantMisuse(t, "another graph", func() { clone.FindExpr(inOriginal) })
	fixtures.WantMisuse(t, "another graph", func() { grandchild.FindExpr(inOriginal) })
	fixtures.WantMisuse(t, "another graph", func() { g.FindExpr(inClone) })

	g.Reset()
	expect.Equal(t, "best after the original's Reset", fixtures.Best(t, grandchild, x), `(Var "x")`)
	clone.Reset()
	fixtures.WantMisuse(t, "before Reset", func() { clone.FindExpr(x) })
}

func TestResetEndsALoop(t *testing.T) {
	g := fixtures.Chain(3)
	fixtures.WantMisuse(t, "Reset during a loop", func() {
		for range g.EdgeTable().All() {
			g.Reset()
		}
	})
	expect.Equal(t, "edges", g.EdgeTable().Len(), 0)
}

func TestCostFunctionCannotChangeTheGraph(t *testing.T) {
	g := arith.New()
	e := fixtures.LongSum(g, 3)
	var x *arith.Extractor
	var inside func()
	x = g.NewExtractor(arith.ExtractOptions{Cost: func(_ arith.GraphNode, declared uint64) uint64 {
		inside()
		return declared
	}})
	extract := func() { _, _, _ = x.ExtractExpr(e) }
	inside = func() { g.Num(7) }
	fixtures.WantMisuse(t, "can only be read", extract)
	inside = g.Reset
	fixtures.WantMisuse(t, "can only be read", extract)
	inside = extract
	fixtures.WantMisuse(t, "its own cost function", extract)

	inside = func() { fixtures.Best(t, g, e) }
	term, _, err := x.ExtractExpr(e)
	expect.NoError(t, err)
	expect.Equal(t, "term", term.String(), fixtures.Best(t, g, e))
	expect.Equal(t, "rows", g.NumRows(), 5)
}

func TestRunCallbacksCannotChangeTheGraph(t *testing.T) {
	g := fixtures.Chain(3)
	closure := mixed.Saturate(mixed.ClosureRules)
	fixtures.WantMisuse(t, "progress callback", func() {
		_, _ = g.Run(t.Context(), closure, mixed.Limits{Progress: func(mixed.Progress) { g.NumRows() }})
	})
	fixtures.WantMisuse(t, "must be Reset", func() { g.NumRows() })

	g.Reset()
	fixtures.WantMisuse(t, "can only be read", func() {
		_, _ = g.Run(t.Context(), mixed.Until(func(g *mixed.Graph) bool { g.ReadyTable().Insert(); return true }, closure), fixtures.Unlimited)
	})
	g.Reset()
	g.EdgeTable().Insert(1, 2)
	fixtures.Run(t, g, closure, fixtures.Unlimited, mixed.Saturated)
	expect.Equal(t, "paths", g.PathTable().Len(), 1)
}
