package typed_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func TestNewHasWhatStandsBeforeTheFirstRun(t *testing.T) {
	g := mixed.New()
	for range 2 {
		expect.Equal(t, "greeting", g.Globals().Greeting(), "hello")
		expect.Equal(t, "origin", g.Globals().Origin(), g.Named(0))
		expect.Same(t, "sums", slices.Collect(g.SumTable().All()), []mixed.SumRow{{Key: "start", Total: 1}})
		expect.Equal(t, "items", g.NamedNodes().Len(), 1)
		expect.Equal(t, "edges", g.EdgeTable().Len(), 0)
		// Seven globals, of which two are late, the sum, (Named 0) and (Leaf 0).
		expect.Equal(t, "rows", g.NumRows(), 10)

		g.EdgeTable().Insert(1, 2)
		expect.NoError(t, g.SumTable().Set("start", 5))
		g.Reset()
	}
}

func TestRelation(t *testing.T) {
	g := mixed.New()
	edges := g.EdgeTable()
	edges.Insert(1, 2)
	edges.Insert(1, 2)
	edges.InsertAll([]mixed.EdgeRow{{From: 2, To: math.MinInt64}, {From: 1, To: 2}, {From: 3, To: 4}})
	expect.Same(t, "rows", slices.Collect(edges.All()), []mixed.EdgeRow{{From: 1, To: 2}, {From: 2, To: math.MinInt64}, {From: 3, To: 4}})
	expect.Equal(t, "has", edges.Has(2, math.MinInt64), true)
	expect.Equal(t, "has reversed", edges.Has(2, 1), false)

	edges.Delete(1, 2)
	edges.Delete(7, 7)
	expect.Equal(t, "has deleted", edges.Has(1, 2), false)
	expect.Equal(t, "size", edges.Len(), 2)

	edges.Subsume(3, 4)
	expect.Equal(t, "has subsumed", edges.Has(3, 4), true)
	expect.Equal(t, "subsumed", edges.Subsumed(3, 4), true)
	expect.Equal(t, "live row is subsumed", edges.Subsumed(2, math.MinInt64), false)
	fixtures.Run(t, g, mixed.Saturate(mixed.ClosureRules), fixtures.Unlimited, mixed.Saturated)
	expect.Same(t, "paths", slices.Collect(g.PathTable().All()), []mixed.PathRow{{From: 2, To: math.MinInt64}})
}

func TestRelationWithoutColumns(t *testing.T) {
	ready := mixed.New().ReadyTable()
	expect.Equal(t, "has at first", ready.Has(), false)
	ready.InsertAll(nil)
	expect.Equal(t, "size", ready.Len(), 0)
	ready.InsertAll([]mixed.ReadyRow{{}, {}})
	expect.Equal(t, "rows", len(slices.Collect(ready.All())), 1)
	expect.Equal(t, "subsumed at first", ready.Subsumed(), false)
	ready.Subsume()
	expect.Equal(t, "subsumed", ready.Subsumed(), true)
	ready.Delete()
	expect.Equal(t, "has at last", ready.Has(), false)
}

func TestSetMerges(t *testing.T) {
	g := mixed.New()
	expect.NoError(t, g.SumTable().Set("a", 2))
	expect.NoError(t, g.SumTable().Set("a", 2))
	expect.NoError(t, g.SumTable().SetAll([]mixed.SumRow{{Key: "a", Total: 10}, {Key: "b", Total: -1}, {Key: "a", Total: 100}}))
	total, found := g.SumTable().Lookup("a")
	expect.Equal(t, "total", total, 114)
	expect.Equal(t, "found", found, true)

	g.SumTable().Delete("a")
	total, found = g.SumTable().Lookup("a")
	expect.Equal(t, "total after Delete", total, 0)
	expect.Equal(t, "found after Delete", found, false)
}

func TestMergeErrorsReachTheCaller(t *testing.T) {
	g := mixed.New()
	expect.NoError(t, g.FixedTable().Set("a", 1))
	expect.NoError(t, g.FixedTable().Set("a", 1))
	expect.ErrorHas(t, g.FixedTable().Set("a", 2), "facts.egg:", "merge conflict")
	expect.ErrorHas(t, g.FixedTable().SetAll([]mixed.FixedRow{{Arg0: "b", Value: 1}, {Arg0: "b", Value: 2}}), "merge conflict")
	expect.ErrorHas(t, g.SumTable().Set("start", math.MaxInt64), "facts.egg:", "+")
	expect.Same(t, "rows", slices.Collect(g.FixedTable().All()), []mixed.FixedRow{{Arg0: "a", Value: 1}, {Arg0: "b", Value: 1}})
	expect.NoError(t, g.FixedTable().Set("c", 3))

	e := arith.New()
	x, y := e.Var("x"), e.Var("y")
	expect.NoError(t, errors.Join(e.WeightTable().Set(x, 1), e.WeightTable().Set(y, 2)))
	expect.ErrorHas(t, e.UnionExpr(x, y), "merge conflict")
	expect.Equal(t, "united all the same", e.EqualExpr(x, y), true)
	expect.Equal(t, "weights", e.WeightTable().Len(), 1)
}

func TestLookingDoesNotGrowTheGraph(t *testing.T) {
	g := mixed.New()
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
	expect.Equal(t, "rows", g.SumTable().Len(), 1)
	g.EdgeTable().Insert(0, 0)
	expect.Equal(t, "has a large number", g.EdgeTable().Has(1<<40, 0), false)
	fixtures.Run(t, g, mixed.Saturate(mixed.ClosureRules), mixed.Limits{Memory: 1 << 20}, mixed.Saturated)
}

func TestUnionRestoresCongruence(t *testing.T) {
	g := arith.New()
	x, y := g.Var("x"), g.Var("y")
	xx, xy := g.Mul(x, x), g.Mul(x, y)
	expect.Equal(t, "the same term twice", g.Mul(x, y), xy)
	expect.Equal(t, "equal before", g.EqualExpr(xx, xy), false)

	expect.NoError(t, g.UnionExpr(x, y))
	expect.Equal(t, "equal after", g.EqualExpr(xx, xy), true)
	expect.Equal(t, "leaders", g.FindExpr(xy), g.FindExpr(xx))
	expect.Equal(t, "products", g.MulNodes().Len(), 1)
	class, found := g.MulNodes().Lookup(y, y)
	expect.Equal(t, "found through a value that lost", found, true)
	expect.Equal(t, "class", class, g.FindExpr(xx))

	class, found = g.AddNodes().Lookup(x, y)
	expect.Equal(t, "found a sum", found, false)
	expect.Equal(t, "class of a missing node", class, arith.Expr{})
	expect.Equal(t, "sums after a lookup", g.AddNodes().Len(), 0)
}

func TestNodesOfAClass(t *testing.T) {
	g := arith.New()
	one, two := g.Num(1), g.Num(2)
	sum := g.Add(one, two)
	fixtures.Run(t, g, arith.Saturate(arith.DefaultRules), fixtures.Unlimited, arith.Saturated)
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
	g := fixtures.Chain(n)
	edges := g.EdgeTable()
	want := slices.Collect(edges.All())
	var got []mixed.EdgeRow
	for row := range edges.All() {
		got = append(got, row)
		// Deleting most rows compacts the table under the loop.
		edges.Delete(n-1-row.From, n-row.From)
		if row.From%100 == 0 {
			edges.Insert(-row.From, -1)
		}
	}
	expect.Same(t, "rows", got, want)
	expect.Equal(t, "rows left", edges.Len(), n/100)
}

func TestLoopMayUniteAndRun(t *testing.T) {
	g := arith.New()
	fixtures.LongSum(g, 5)
	first, visited := g.Var("v0"), 0
	for node := range g.VarNodes().All() {
		for range g.VarNodes().All() {
			expect.NoError(t, g.UnionExpr(first, node.Class))
			break
		}
		fixtures.Run(t, g, arith.Saturate(arith.DefaultRules), fixtures.Unlimited, arith.Saturated)
		visited++
	}
	expect.Equal(t, "visited", visited, 5)
	expect.Equal(t, "united", g.EqualExpr(first, g.Var("v4")), true)
}
