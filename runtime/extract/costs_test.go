package extract_test

import (
	"math"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

func TestAForbiddenRowIsAsIfUnextractable(t *testing.T) {
	for _, name := range []string{"Neg", "Num", "Add"} {
		without := *zoo.Program
		without.Tables = slices.Clone(without.Tables)
		without.Tables[zoo.TableID(name)].Unextractable = true
		forbid := func(table engine.TableID, _ []uint32, declared uint64) uint64 {
			if table == zoo.TableID(name) {
				return math.MaxUint64
			}
			return declared
		}
		for seed := range uint64(200) {
			g, exprs := zoo.RandomGraph(t, seed)
			terms := extract.New(g.DB, nil).WithCosts(extract.Costs{Own: forbid})
			all, _ := terms.All(exprRoots(g, exprs...), true)
			if slices.ContainsFunc(all.Nodes, func(n extract.Node) bool { return n.Table == zoo.TableID(name) }) {
				t.Fatalf("seed %d: sharing brought in %s", seed, name)
			}
			for _, class := range exprs {
				g.Program = zoo.Program
				got, ok := terms.Cost(zoo.SortID("Expr"), class)
				g.Program = &without
				want, exists := extract.New(g.DB, nil).Cost(zoo.SortID("Expr"), class)
				if ok != exists || ok && got != want {
					t.Fatalf("seed %d without %s: got %d, %v, want %d, %v", seed, name, got, ok, want, exists)
				}
			}
		}
	}
}

func TestBaseValuesArePricedWhereverTheyStand(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	zero, one := g.Make("Zero"), g.Make("Num", 1)
	root := g.Make("Boxes", g.Container("ExprSet"), g.Container("Nested", g.Container("Ints", 10, 20)), g.Container("Env"),
		g.Container("Bag", one, 3, 0), g.Container("Tagged", 300, zero), g.Container("Step", 0, zero))
	g.Settle()
	byValue := extract.Costs{Base: func(_ engine.SortID, word uint32) uint64 { return uint64(word) }}
	summed := byValue
	summed.Whole = func(_ engine.TableID, _ []uint32, own uint64, children []uint64) uint64 {
		for _, child := range children {
			own += child
		}
		return own
	}
	for _, costs := range []extract.Costs{byValue, summed} {
		terms := extract.New(g.DB, nil).WithCosts(costs)
		expect.Equal(t, "as a tree", terms.Best(zoo.SortID("Expr"), root).Cost, 1+30+3*2+301+1)
		expect.Equal(t, "shared", terms.Shared(zoo.SortID("Expr"), root).Cost, 1+30+2+301)
	}
	no20 := extract.New(g.DB, nil).WithCosts(extract.Costs{Base: func(_ engine.SortID, word uint32) uint64 {
		if word == 20 {
			return math.MaxUint64
		}
		return 0
	}})
	expect.Equal(t, "with a forbidden value", no20.Best(zoo.SortID("Expr"), root), nil)
	expect.Equal(t, "with a free value", no20.Best(zoo.SortID("Expr"), one).Cost, 1)
}

func TestAProgramCanPriceSingleRows(t *testing.T) {
	program := *zoo.Program
	program.Tables = slices.Clone(program.Tables)
	program.Tables[zoo.TableID("Num")].RowCost = func(_ *engine.DB, row []uint32) (uint64, bool) { return 50, row[0] == 1 }
	g := zoo.New(t, &program)
	root := g.Make("Num", 1)
	g.Union(root, g.Make("Neg", g.Make("Num", 2)))
	g.Settle()
	doubled := func(_ engine.TableID, _ []uint32, declared uint64) uint64 { return 2 * declared }
	for want, costs := range map[uint64]extract.Costs{3: {}, 2: {Static: true}, 5: {Own: doubled}} {
		expect.Equal(t, "cost", extract.New(g.DB, nil).WithCosts(costs).Best(zoo.SortID("Expr"), g.Find(root)).Cost, want)
	}
}
