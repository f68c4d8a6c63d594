package typed_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func TestByIsAllWithAFilter(t *testing.T) {
	random, g := rand.New(rand.NewPCG(1, 2)), mixed.New()
	edges := g.EdgeTable()
	for step := range 6000 {
		from, to := random.Int64N(3)<<33-1, random.Int64N(90)
		switch choice := random.IntN(1000); {
		case choice < 500:
			edges.Insert(from, to)
		case choice < 980:
			edges.Delete(from, to)
		case choice < 990:
			edges.Subsume(from, to)
		case choice < 998:
			fixtures.Run(t, g, mixed.Saturate(mixed.ClosureRules), fixtures.Unlimited, mixed.Saturated)
		case choice == 998:
			g.Compact()
		default:
			edges.Clear()
		}
		var withFrom, withTo []mixed.EdgeRow
		for row := range edges.All() {
			if row.From == from {
				withFrom = append(withFrom, row)
			}
			if row.To == to {
				withTo = append(withTo, row)
			}
		}
		expect.Same(t, fmt.Sprint("ByFrom at step ", step), slices.Collect(edges.ByFrom(from)), withFrom)
		expect.Same(t, fmt.Sprint("ByTo at step ", step), slices.Collect(edges.ByTo(to)), withTo)
	}
}

func TestByFollowsUnions(t *testing.T) {
	g := arith.New()
	x, y, z := g.Var("x"), g.Var("y"), g.Var("z")
	g.Add(x, z)
	g.Add(y, x)
	expect.Equal(t, "sums of y", len(slices.Collect(g.AddNodes().ByLeft(y))), 1)
	expect.NoError(t, g.UnionExpr(x, y))
	expect.Equal(t, "sums of y, which is x", len(slices.Collect(g.AddNodes().ByLeft(y))), 2)
	expect.Equal(t, "names of y", len(slices.Collect(g.VarNodes().ByClass(y))), 2)
	expect.Equal(t, "nodes with an unknown name", len(slices.Collect(g.VarNodes().ByName("w"))), 0)
}

func TestALoopByOneColumnMayChangeTheGraph(t *testing.T) {
	for _, n := range []int{5, 500} {
		g := mixed.New()
		var want, got []string
		for i := range n {
			want = append(want, fmt.Sprint(i, strings.Repeat("x", 20_000)))
			expect.NoError(t, g.LeastTable().Set(want[i], 1))
		}
		for row := range g.LeastTable().ByValue(1) {
			got = append(got, row.Arg0)
			g.LeastTable().Clear() // which makes the strings garbage
			expect.NoError(t, g.LeastTable().Set("new", 1))
		}
		expect.Equal(t, "the loop saw the first rows", slices.Equal(got, want), true)
		expect.NoError(t, g.LeastTable().Set("newer", 1))
		fixtures.WantMisuse(t, "during a loop", func() {
			for range g.LeastTable().ByValue(1) {
				g.Reset()
			}
		})
	}
}

func TestByAllocatesNothing(t *testing.T) {
	edges, found := fixtures.Chain(100).EdgeTable(), 0
	expect.Equal(t, "allocations", testing.AllocsPerRun(9, func() {
		for range edges.ByTo(7) {
			found++
		}
	}), 0)
	expect.Equal(t, "rows", found, 10)
}

func TestClear(t *testing.T) {
	g := fixtures.Chain(40)
	closure := mixed.Saturate(mixed.ClosureRules)
	fixtures.Run(t, g, closure, fixtures.Unlimited, mixed.Saturated)
	g.EdgeTable().Subsume(0, 1)
	g.EdgeTable().Insert(50, 51)
	g.EdgeTable().Clear()
	g.CellTable().Clear()
	expect.Equal(t, "has", g.EdgeTable().Has(0, 1), false)
	expect.Equal(t, "rows", g.NumRows(), mixed.New().NumRows()+40*41/2)

	g.PathTable().Clear()
	g.EdgeTable().Insert(0, 1)
	fixtures.Run(t, g, closure, fixtures.Unlimited, mixed.Saturated)
	expect.Same(t, "paths", slices.Collect(g.PathTable().All()), []mixed.PathRow{{From: 0, To: 1}})
}

// BenchmarkByAmidChurn replaces a row of one group and reads the group, in a table too large to be compacted for it.
func BenchmarkByAmidChurn(b *testing.B) {
	edges := fixtures.Chain(2_000_000).EdgeTable()
	for i := int64(-1); b.Loop(); i-- {
		edges.Delete(5, i+1)
		edges.Insert(5, i)
		for range edges.ByFrom(5) {
		}
	}
}
