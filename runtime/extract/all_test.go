package extract_test

import (
	"math/rand/v2"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

func exprRoots(g zoo.Graph, classes ...uint32) (roots []extract.Root) {
	for _, class := range classes {
		roots = append(roots, extract.Root{Sort: zoo.SortID("Expr"), Word: g.Find(class)})
	}
	return roots
}

// subterm returns the term at one node of another.
func subterm(term *extract.Term, node uint32) *extract.Term {
	if node == extract.NoNode {
		return nil
	}
	part := *term
	part.Nodes = part.Nodes[:node+1]
	return &part
}

func TestAllGivesEachRootATermOfItsClass(t *testing.T) {
	better := 0
	for seed := range uint64(400) {
		g, exprs := zoo.RandomGraph(t, seed)
		roots, terms, alone := exprRoots(g, exprs[len(exprs)/2:]...), extract.New(g.DB, nil), extract.New(g.DB, nil)
		trees, nodes := terms.All(roots, false)
		if len(trees.Nodes) == 0 {
			continue
		}
		var sum uint64
		for i, root := range roots {
			want := alone.Best(root.Sort, root.Word)
			expect.Equal(t, "tree", zoo.Printed(t, subterm(trees, nodes[i])), zoo.Printed(t, want))
			if want != nil {
				sum += want.Cost
			}
		}
		expect.Equal(t, "the cost of the trees", trees.Cost, sum)
		_, bound := priced(g, trees, declaredCost)

		shared, sharedNodes := terms.All(roots, true)
		if _, cost := priced(g, shared, declaredCost); cost != shared.Cost || cost > bound {
			t.Fatalf("seed %d: the terms cost %d and claim %d, and the trees cost %d", seed, cost, shared.Cost, bound)
		}
		for i, node := range sharedNodes {
			if (node == extract.NoNode) != (nodes[i] == extract.NoNode) || node != extract.NoNode && shared.Nodes[node].Value != roots[i].Word {
				t.Fatalf("seed %d: root %d has the wrong node", seed, i)
			}
		}
		if shared.Cost < bound {
			better++
		}
	}
	if better == 0 {
		t.Error("sharing never improved on the trees")
	}
}

func TestRootsSwitchTogetherToASubtermThatPaysOnlyWhenShared(t *testing.T) {
	// The subterm costs 7, and each root 4 without it and 2 more than it with it.
	for roots, want := range map[uint32]uint64{1: 4, 3: 12, 4: 7 + 4*2, 9: 7 + 9*2} {
		g := zoo.New(t, zoo.Program)
		dear := g.Make("Times", g.Make("Num", 1), g.Make("Num", 2))
		var classes []uint32
		for i := range roots {
			with := dear
			for range i { // which tells the roots apart, and costs nothing
				with = g.Make("Same", with)
			}
			alone := g.Make("Neg", g.Make("Neg", g.Make("Num", 10+i)))
			g.Union(alone, g.Make("Neg", g.Make("Neg", with)))
			classes = append(classes, alone)
		}
		g.Settle()
		term, _ := extract.New(g.DB, nil).All(exprRoots(g, classes...), true)
		expect.Equal(t, "cost", term.Cost, want)
	}
}

func TestAllTakesRootsOfEverySort(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	zero, secret := g.Make("Zero"), g.Make("Secret")
	use, list := g.Make("Use", zero), g.Container("Exprs", zero, zero)
	g.Settle()
	roots := append(exprRoots(g, secret, zero),
		extract.Root{Sort: zoo.SortID("Stmt"), Word: use}, extract.Root{Sort: zoo.SortID("Exprs"), Word: list}, extract.Root{Sort: engine.SortID(engine.I64), Word: 7})
	for shared, cost := range map[bool]uint64{false: 6, true: 3} {
		term, nodes := extract.New(g.DB, nil).All(roots, shared)
		for i, want := range []string{"no term", "(Zero)", "(Use (Zero))", "(vec-of (Zero) (Zero))", "7"} {
			expect.Equal(t, "term", zoo.Printed(t, subterm(term, nodes[i])), want)
		}
		expect.Equal(t, "nodes", len(term.Nodes), 4)
		expect.Equal(t, "cost", term.Cost, cost)
	}
}

// Each rival is cheap as a tree and shares nothing, so the best trees are mostly dearer than the input.
func TestFewProgramsComeOutDearerThanTheyWentIn(t *testing.T) {
	const programs = 400
	dearer := map[bool]int{}
	for seed := range uint64(programs) {
		random, g := rand.New(rand.NewPCG(seed, 3)), zoo.New(t, zoo.Program)
		values := []uint32{g.Make("Num", 0), g.Make("Num", 1), g.Make("Num", 2), g.Make("Num", 3)}
		before := func(i int) uint32 { return g.Find(values[max(0, i-1-random.IntN(8))]) }
		instruction := func(i int) uint32 { return g.Make([]string{"Add", "Times"}[random.IntN(2)], before(i), before(i)) }
		for range 50 {
			values = append(values, instruction(len(values)))
		}
		g.Settle()
		results := values[len(values)-4:]
		input, _ := extract.New(g.DB, nil).All(exprRoots(g, results...), true)
		for i := 4; i < len(values); i++ {
			switch private := g.Make("Num", uint32(100+i)); random.IntN(6) {
			case 0:
				g.Union(values[i], g.Make("Add", g.Make("Neg", private), before(i)))
			case 1:
				g.Union(values[i], g.Make("Add", instruction(i), private))
			}
		}
		g.Settle()
		for _, shared := range []bool{false, true} {
			output, _ := extract.New(g.DB, nil).All(exprRoots(g, results...), shared)
			if _, cost := priced(g, output, declaredCost); cost > input.Cost {
				dearer[shared]++
			}
		}
	}
	if dearer[false] < programs/2 || dearer[true] > programs/20 {
		t.Errorf("of %d programs, %d are dearer as trees and %d with sharing", programs, dearer[false], dearer[true])
	}
}
