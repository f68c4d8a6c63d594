package apitest

import (
	"context"
	"testing"

	"github.com/joingen/joingen/internal/apitest/arith"
	"github.com/joingen/joingen/internal/apitest/facts"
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
			wantMisuse(t, c.message, func() { use(c.value) })
		}
	}
	equal(t, "rows", g.NumRows(), 1)
	equal(t, "best", best(t, g, x), `(Var "x")`)
}

func TestBadArguments(t *testing.T) {
	g, ctx := arith.New(), t.Context()
	var none context.Context
	wantMisuse(t, "not made by New", func() { new(arith.Graph).Num(1) })
	wantMisuse(t, "not made by New", func() { new(arith.Graph).Reset() })
	wantMisuse(t, "not made by NewExtractor", func() { _, _, _ = new(arith.Extractor).ExtractExpr(g.Num(1)) })
	wantMisuse(t, "negative", func() { arith.WithThreads(-1) })
	wantMisuse(t, "nil", func() { _, _ = g.Run(ctx, nil, unlimited) })
	wantMisuse(t, "nil", func() { _, _ = g.Run(none, arith.DefaultRules, unlimited) })
	wantMisuse(t, "nil", func() { arith.Sequence(arith.DefaultRules, nil) })
	wantMisuse(t, "nil", func() { arith.Until(nil, arith.DefaultRules) })
	wantMisuse(t, "no ruleset", func() { _, _ = g.Run(ctx, arith.Ruleset(99), unlimited) })
	wantMisuse(t, "negative", func() { _, _ = g.Run(ctx, arith.BackOff(arith.DefaultRules, -1, 0), unlimited) })
	run(t, g, arith.Saturate(arith.DefaultRules), unlimited, arith.Saturated)
}

func TestClonesShareOlderValuesOnly(t *testing.T) {
	g := arith.New()
	x, y := g.Var("x"), g.Var("y")
	clone := g.Clone()
	inOriginal, inClone := g.Num(1), clone.Num(2)
	grandchild := clone.Clone()

	must(t, clone.UnionExpr(x, y))
	equal(t, "equal in the clone", clone.EqualExpr(x, y), true)
	equal(t, "equal in the original", g.EqualExpr(x, y), false)
	equal(t, "equal in the clone's clone", grandchild.EqualExpr(x, y), false)
	equal(t, "an old term built again", grandchild.Var("y"), y)
	equal(t, "best", best(t, grandchild, inClone), "(Num 2)")
	wantMisuse(t, "another graph", func() { clone.FindExpr(inOriginal) })
	wantMisuse(t, "another graph", func() { grandchild.FindExpr(inOriginal) })
	wantMisuse(t, "another graph", func() { g.FindExpr(inClone) })

	g.Reset()
	equal(t, "best after the original's Reset", best(t, grandchild, x), `(Var "x")`)
	clone.Reset()
	wantMisuse(t, "before Reset", func() { clone.FindExpr(x) })
}

func TestResetEndsALoop(t *testing.T) {
	g := chain(3)
	wantMisuse(t, "Reset during a loop", func() {
		for range g.EdgeTable().All() {
			g.Reset()
		}
	})
	equal(t, "edges", g.EdgeTable().Len(), 0)
}

func TestCostFunctionCannotChangeTheGraph(t *testing.T) {
	g := arith.New()
	e := longSum(g, 3)
	var x *arith.Extractor
	var inside func()
	x = g.NewExtractor(arith.ExtractOptions{Cost: func(_ arith.GraphNode, declared uint64) uint64 {
		inside()
		return declared
	}})
	extract := func() { _, _, _ = x.ExtractExpr(e) }
	inside = func() { g.Num(7) }
	wantMisuse(t, "can only be read", extract)
	inside = g.Reset
	wantMisuse(t, "can only be read", extract)
	inside = extract
	wantMisuse(t, "its own cost function", extract)

	inside = func() { best(t, g, e) }
	term, _, err := x.ExtractExpr(e)
	must(t, err)
	equal(t, "term", term.String(), best(t, g, e))
	equal(t, "rows", g.NumRows(), 5)
}

func TestRunCallbacksCannotChangeTheGraph(t *testing.T) {
	g := chain(3)
	closure := facts.Saturate(facts.ClosureRules)
	wantMisuse(t, "progress callback", func() {
		_, _ = g.Run(t.Context(), closure, facts.Limits{Progress: func(facts.Progress) { g.NumRows() }})
	})
	wantMisuse(t, "must be Reset", func() { g.NumRows() })

	g.Reset()
	wantMisuse(t, "can only be read", func() {
		_, _ = g.Run(t.Context(), facts.Until(func(g *facts.Graph) bool { g.ReadyTable().Insert(); return true }, closure), unlimited)
	})
	g.Reset()
	g.EdgeTable().Insert(1, 2)
	run(t, g, closure, unlimited, facts.Saturated)
	equal(t, "paths", g.PathTable().Len(), 1)
}
