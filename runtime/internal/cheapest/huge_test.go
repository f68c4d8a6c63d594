package cheapest_test

import (
	"math"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

// doubling returns a term whose tree has 2^levels copies of leaf.
func doubling(g zoo.Graph, leaf uint32, levels int) uint32 {
	for range levels {
		leaf = g.Make("Add", leaf, leaf)
	}
	return leaf
}

func rootOf(term *extract.Term) string {
	return zoo.Program.Tables[term.Nodes[len(term.Nodes)-1].Table].Name
}

func variantTexts(t *testing.T, terms *extract.Extractor, class uint32) (texts []string) {
	terms.Variants(zoo.SortID("Expr"), class, 100, func(term *extract.Term) bool {
		texts = append(texts, zoo.Printed(t, term))
		return true
	})
	return texts
}

// Multiplying every cost by one number changes no choice, and no tie.
func TestHugeCostsChooseAsSmallOnesDo(t *testing.T) {
	const scale = 1 << 62
	scaled := func(table engine.TableID, _ []uint32, declared uint64) uint64 {
		if table == zoo.TableID("Num") {
			return 2*scale - 1 // its number still costs 1
		}
		return scale * declared
	}
	beyond := 0
	for seed := range uint64(500) {
		g, exprs := zoo.RandomGraph(t, seed)
		small := extract.New(g.DB, nil)
		large := small.WithCosts(extract.Costs{Own: scaled})
		for _, class := range exprs {
			term := large.Best(zoo.SortID("Expr"), class)
			if term != nil && term.Cost == math.MaxUint64 {
				beyond++
			}
			expect.Equal(t, "term", zoo.Printed(t, term), zoo.Printed(t, small.Best(zoo.SortID("Expr"), class)))
			expect.Same(t, "variants", variantTexts(t, large, class), variantTexts(t, small, class))
		}
	}
	if beyond < 1000 {
		t.Errorf("only %d costs were huge", beyond)
	}
}

func TestRivalsOverOneHugeTermNeedNoExactCost(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	root := doubling(g, g.Make("Zero"), 10_000)
	neg := g.Make("Neg", root)
	g.Union(neg, g.Make("Same", root)) // cheaper by 1, and declared later
	g.Settle()
	terms := extract.New(g.DB, nil)
	term := terms.Best(zoo.SortID("Expr"), g.Find(neg))
	expect.Equal(t, "root", rootOf(term), "Same")
	expect.Equal(t, "cost", term.Cost, math.MaxUint64)
	expect.Equal(t, "words", terms.ExactWords(), 0)
}

func TestUnrelatedHugeTermsThatDifferByOne(t *testing.T) {
	for _, levels := range []int{64, 1000, 20_000} {
		for _, cheaper := range []string{"Neg", "Same"} {
			g := zoo.New(t, zoo.Program)
			// These cost the same, and share nothing but a leaf.
			a, b := doubling(g, g.Make("Num", 1), levels), doubling(g, g.Make("Neg", g.Make("Zero")), levels)
			if cheaper == "Neg" {
				b = g.Make("Neg", g.Make("Neg", b))
			}
			root := g.Make("Neg", a)
			g.Union(root, g.Make("Same", b))
			g.Settle()
			terms := extract.New(g.DB, nil)
			expect.Equal(t, "root", rootOf(terms.Best(zoo.SortID("Expr"), g.Find(root))), cheaper)
			if words := terms.ExactWords(); words > 64*levels {
				t.Errorf("%d levels keep %d words", levels, words)
			}
		}
	}
}

func TestHugeCostsCountAMultisetsRepeats(t *testing.T) {
	for extra, want := range []string{"Boxes", "Neg"} {
		g := zoo.New(t, zoo.Program)
		x, zero := doubling(g, g.Make("Zero"), 70), g.Make("Zero")
		root := g.Make("Boxes", g.Container("ExprSet"), g.Container("Nested"), g.Container("Env"),
			g.Container("Bag", x, uint32(2+2*extra), 0), g.Container("Tagged", 1, zero), g.Container("Step", 0, zero))
		g.Union(root, g.Make("Neg", g.Make("Add", x, g.Make("Add", x, x))))
		g.Settle()
		expect.Equal(t, "root", rootOf(extract.New(g.DB, nil).Best(zoo.SortID("Expr"), g.Find(root))), want)
	}
}
