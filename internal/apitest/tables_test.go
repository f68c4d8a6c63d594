package apitest

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/joingen/joingen/internal/apitest/arith"
	"github.com/joingen/joingen/internal/apitest/facts"
	"github.com/joingen/joingen/internal/apitest/names"
)

func same[T any](t *testing.T, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func TestNewHasWhatStandsBeforeTheFirstRun(t *testing.T) {
	g := facts.New()
	for range 2 {
		equal(t, "greeting", g.Globals().Greeting(), "hello")
		equal(t, "origin", g.Globals().Origin(), g.Named(0))
		same(t, "sums", slices.Collect(g.SumTable().All()), []facts.SumRow{{Key: "start", Total: 1}})
		equal(t, "items", g.NamedNodes().Len(), 1)
		equal(t, "edges", g.EdgeTable().Len(), 0)
		equal(t, "rows, with two late globals", g.NumRows(), 6)

		g.EdgeTable().Insert(1, 2)
		must(t, g.SumTable().Set("start", 5))
		g.Reset()
	}
}

func TestRelation(t *testing.T) {
	g := facts.New()
	edges := g.EdgeTable()
	edges.Insert(1, 2)
	edges.Insert(1, 2)
	edges.InsertAll([]facts.EdgeRow{{From: 2, To: math.MinInt64}, {From: 1, To: 2}, {From: 3, To: 4}})
	same(t, "rows", slices.Collect(edges.All()), []facts.EdgeRow{{From: 1, To: 2}, {From: 2, To: math.MinInt64}, {From: 3, To: 4}})
	equal(t, "has", edges.Has(2, math.MinInt64), true)
	equal(t, "has reversed", edges.Has(2, 1), false)

	edges.Delete(1, 2)
	edges.Delete(7, 7)
	equal(t, "has deleted", edges.Has(1, 2), false)
	equal(t, "size", edges.Len(), 2)

	edges.Subsume(3, 4)
	equal(t, "has subsumed", edges.Has(3, 4), true)
	equal(t, "subsumed", edges.Subsumed(3, 4), true)
	equal(t, "live row is subsumed", edges.Subsumed(2, math.MinInt64), false)
	run(t, g, facts.Saturate(facts.ClosureRules), unlimited, facts.Saturated)
	same(t, "paths", slices.Collect(g.PathTable().All()), []facts.PathRow{{From: 2, To: math.MinInt64}})
}

func TestRelationWithoutColumns(t *testing.T) {
	ready := facts.New().ReadyTable()
	equal(t, "has at first", ready.Has(), false)
	ready.InsertAll(nil)
	equal(t, "size", ready.Len(), 0)
	ready.InsertAll([]facts.ReadyRow{{}, {}})
	equal(t, "rows", len(slices.Collect(ready.All())), 1)
	equal(t, "subsumed at first", ready.Subsumed(), false)
	ready.Subsume()
	equal(t, "subsumed", ready.Subsumed(), true)
	ready.Delete()
	equal(t, "has at last", ready.Has(), false)
}

func TestSetMerges(t *testing.T) {
	g := facts.New()
	must(t, g.SumTable().Set("a", 2))
	must(t, g.SumTable().Set("a", 2))
	must(t, g.SumTable().SetAll([]facts.SumRow{{Key: "a", Total: 10}, {Key: "b", Total: -1}, {Key: "a", Total: 100}}))
	total, found := g.SumTable().Lookup("a")
	equal(t, "total", total, 114)
	equal(t, "found", found, true)

	g.SumTable().Delete("a")
	total, found = g.SumTable().Lookup("a")
	equal(t, "total after Delete", total, 0)
	equal(t, "found after Delete", found, false)
}

func TestMergeErrorsReachTheCaller(t *testing.T) {
	g := facts.New()
	must(t, g.FixedTable().Set("a", 1))
	must(t, g.FixedTable().Set("a", 1))
	errorHas(t, g.FixedTable().Set("a", 2), "facts.egg:", "merge conflict")
	errorHas(t, g.FixedTable().SetAll([]facts.FixedRow{{Arg0: "b", Value: 1}, {Arg0: "b", Value: 2}}), "merge conflict")
	errorHas(t, g.SumTable().Set("start", math.MaxInt64), "facts.egg:", "+")
	same(t, "rows", slices.Collect(g.FixedTable().All()), []facts.FixedRow{{Arg0: "a", Value: 1}, {Arg0: "b", Value: 1}})
	must(t, g.FixedTable().Set("c", 3))

	e := arith.New()
	x, y := e.Var("x"), e.Var("y")
	must(t, errors.Join(e.WeightTable().Set(x, 1), e.WeightTable().Set(y, 2)))
	errorHas(t, e.UnionExpr(x, y), "merge conflict")
	equal(t, "united all the same", e.EqualExpr(x, y), true)
	equal(t, "weights", e.WeightTable().Len(), 1)
}

func TestLookingDoesNotGrowTheGraph(t *testing.T) {
	g := facts.New()
	keys := make([]string, 2000)
	for i := range keys {
		keys[i] = strings.Repeat("k", 1000+i)
	}
	for _, key := range keys {
		if _, found := g.SumTable().Lookup(key); found {
			t.Fatalf("found a key of %d bytes", len(key))
		}
		g.SumTable().Delete(key)
	}
	// A miss must not be mistaken for word 0, which is the first string of the rule file.
	equal(t, "rows", g.SumTable().Len(), 1)
	g.EdgeTable().Insert(0, 0)
	equal(t, "has a large number", g.EdgeTable().Has(1<<40, 0), false)
	run(t, g, facts.Saturate(facts.ClosureRules), facts.Limits{Memory: 1 << 20}, facts.Saturated)
}

func TestUnionRestoresCongruence(t *testing.T) {
	g := arith.New()
	x, y := g.Var("x"), g.Var("y")
	xx, xy := g.Mul(x, x), g.Mul(x, y)
	equal(t, "the same term twice", g.Mul(x, y), xy)
	equal(t, "equal before", g.EqualExpr(xx, xy), false)

	must(t, g.UnionExpr(x, y))
	equal(t, "equal after", g.EqualExpr(xx, xy), true)
	equal(t, "leaders", g.FindExpr(xy), g.FindExpr(xx))
	equal(t, "products", g.MulNodes().Len(), 1)
	class, found := g.MulNodes().Lookup(y, y)
	equal(t, "found through a value that lost", found, true)
	equal(t, "class", class, g.FindExpr(xx))

	class, found = g.AddNodes().Lookup(x, y)
	equal(t, "found a sum", found, false)
	equal(t, "class of a missing node", class, arith.Expr{})
	equal(t, "sums after a lookup", g.AddNodes().Len(), 0)
}

func TestNodesOfAClass(t *testing.T) {
	g := arith.New()
	one, two := g.Num(1), g.Num(2)
	sum := g.Add(one, two)
	run(t, g, arith.Saturate(arith.DefaultRules), unlimited, arith.Saturated)
	class := g.FindExpr(sum)
	want := []arith.GraphNode{
		arith.NumNode{Value: 3, Class: class},
		arith.AddNode{Left: one, Right: two, Class: class},
		arith.AddNode{Left: two, Right: one, Class: class},
	}
	if got := slices.Collect(g.NodesOfExpr(sum)); !slices.Equal(got, want) {
		t.Fatalf("got nodes %v, want %v", got, want)
	}

	for node := range g.NodesOfExpr(sum) {
		if add, ok := node.(arith.AddNode); ok {
			g.AddNodes().Delete(add.Left, add.Right)
		}
	}
	if got := slices.Collect(g.NodesOfExpr(sum)); !slices.Equal(got, want[:1]) {
		t.Fatalf("after Delete got nodes %v, want %v", got, want[:1])
	}
}

func TestLoopSeesTheRowsOfItsStart(t *testing.T) {
	const n = 5000
	g := chain(n)
	edges := g.EdgeTable()
	want := slices.Collect(edges.All())
	var got []facts.EdgeRow
	for row := range edges.All() {
		got = append(got, row)
		// Deleting most rows compacts the table under the loop.
		edges.Delete(n-1-row.From, n-row.From)
		if row.From%100 == 0 {
			edges.Insert(-row.From, -1)
		}
	}
	same(t, "rows", got, want)
	equal(t, "rows left", edges.Len(), n/100)
}

func TestLoopMayUniteAndRun(t *testing.T) {
	g := arith.New()
	longSum(g, 5)
	first, visited := g.Var("v0"), 0
	for node := range g.VarNodes().All() {
		for range g.VarNodes().All() {
			must(t, g.UnionExpr(first, node.Class))
			break
		}
		run(t, g, arith.Saturate(arith.DefaultRules), unlimited, arith.Saturated)
		visited++
	}
	equal(t, "visited", visited, 5)
	equal(t, "united", g.EqualExpr(first, g.Var("v4")), true)
}

func TestAwkwardNames(t *testing.T) {
	g := names.New()
	term, _, err := g.ExtractType_(g.X_PLUS_PLUS(g.X_STAR_SLASH(g.Run__()), g.UnionAll__(g.X_数(1))))
	must(t, err)
	equal(t, "text", term.String(), "(++ (*/ (Run)) (UnionAll (数 1)))")

	g.ABTable().Insert(1)
	run[names.Schedule](t, g, names.MyRuleRules, unlimited, names.Finished)
	same(t, "sizes of a-b, a_b, aB and AB",
		[]int{g.ABTable().Len(), g.A_bTable().Len(), g.X_aBTable().Len(), g.AB_Table().Len()}, []int{1, 1, 0, 0})

	must(t, g.GrößeTable().Set(1, "s", 2))
	same(t, "rows", slices.Collect(g.GrößeTable().All()), []names.GrößeRow{{C: 1, String: "s", Word: 2}})
	same(t, "globals", []int64{g.Globals().Edge(), g.Globals().Edge_()}, []int64{1, 2})
	same(t, "rulesets", []string{names.DefaultRules.String(), names.DefaultRules__.String(), names.X_PLUSRules.String()}, []string{"", "default", "+"})
}
