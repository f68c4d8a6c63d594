package extract_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/scope"
)

// priced checks that a term is made of live rows. It returns the term's cost as
// a tree under the given function, and its declared cost with sharing.
func priced(f zoo.Graph, term *extract.Term, price extract.CostFunc) (tree, shared uint64) {
	costs := make([]uint64, len(term.Nodes))
	for i, node := range term.Nodes {
		var row []uint32
		var children []uint64
		for _, arg := range node.Args {
			row, children = append(row, term.Nodes[arg].Value), append(children, costs[arg])
			costs[i] += costs[arg]
		}
		if node.Table != extract.NoTable {
			if class, ok := f.Worker().Lookup(node.Table, row...); !ok || class != node.Value {
				f.TB.Fatalf("node %d of %s is no row of its class", i, zoo.Printed(f.TB, term))
			}
			costs[i] = price(node.Table, append(row, node.Value), children)
			shared += zoo.Program.Tables[node.Table].Cost
		} else if zoo.Program.Sorts[node.Sort].Kind == engine.I64 {
			costs[i] = 1
			shared++
		}
	}
	return costs[len(costs)-1], shared
}

func declaredCost(table engine.TableID, _ []uint32, children []uint64) uint64 {
	cost := zoo.Program.Tables[table].Cost
	for _, child := range children {
		cost += child
	}
	return cost
}

func TestSharedIsNeverWorseThanTheTree(t *testing.T) {
	better := 0
	for seed := range uint64(1000) {
		f, exprs := zoo.RandomGraph(t, seed)
		terms := extract.New(f.DB, nil)
		for _, class := range exprs {
			best := terms.Best(zoo.SortID("Expr"), class)
			if best == nil {
				continue
			}
			_, bound := priced(f, best, declaredCost)
			term := terms.Shared(zoo.SortID("Expr"), class)
			if _, cost := priced(f, term, declaredCost); cost != term.Cost || cost > bound || term.Nodes[len(term.Nodes)-1].Value != class {
				t.Fatalf("seed %d: %s costs %d, claims %d, and the tree costs %d", seed, zoo.Printed(t, term), cost, term.Cost, bound)
			}
			if term.Cost < bound {
				better++
			}
		}
	}
	if better == 0 {
		t.Error("sharing never improved on the tree")
	}
}

func TestSharedReusesWhatTheTermAlreadyHas(t *testing.T) {
	f := zoo.New(t, zoo.Program)
	dear := f.Make("Times", f.Make("Num", 1), f.Make("Num", 2))
	other := f.Make("Times", f.Make("Zero"), f.Make("Zero"))
	f.Union(other, f.Make("Neg", dear))
	root := f.Make("Add", dear, other)
	f.Settle()
	term := extract.New(f.DB, nil).Shared(zoo.SortID("Expr"), f.Find(root))
	if got := zoo.Printed(t, term); got != "(Add (Times (Num 1) (Num 2)) (Neg (Times (Num 1) (Num 2))))" || term.Cost != 9 {
		t.Errorf("got %s at cost %d", got, term.Cost)
	}
}

func TestAnyCostFunctionGivesATermAndItsTrueCost(t *testing.T) {
	erratic := func(table engine.TableID, row []uint32, children []uint64) uint64 {
		return (declaredCost(table, row, children)*7919 + uint64(row[0])) % 13
	}
	for seed := range uint64(300) {
		f, exprs := zoo.RandomGraph(t, seed)
		declared, terms := extract.New(f.DB, nil), extract.New(f.DB, erratic)
		for _, class := range exprs {
			term := terms.Best(zoo.SortID("Expr"), class)
			if _, exists := declared.Cost(zoo.SortID("Expr"), class); exists != (term != nil) {
				t.Fatalf("seed %d: a term exists: %v, but got %s", seed, exists, zoo.Printed(t, term))
			}
			if term == nil {
				continue
			}
			if cost, _ := priced(f, term, erratic); cost != term.Cost {
				t.Fatalf("seed %d: %s costs %d, not %d", seed, zoo.Printed(t, term), cost, term.Cost)
			}
		}
	}
}

func TestARowMayCostLessThanItsChild(t *testing.T) {
	f := zoo.New(t, zoo.Program)
	root := f.Make("Num", 1)
	f.Union(root, f.Make("Neg", f.Make("Times", f.Make("Zero"), f.Make("Zero"))))
	f.Settle()
	terms := extract.New(f.DB, func(table engine.TableID, row []uint32, children []uint64) uint64 {
		if table == zoo.TableID("Neg") {
			return children[0] / 5
		}
		return declaredCost(table, row, children)
	})
	if got := zoo.Printed(t, terms.Best(zoo.SortID("Expr"), root)); got != "(Neg (Times (Zero) (Zero)))" {
		t.Errorf("got %s", got)
	}
}

func TestExtractorSurvivesAPanickingCostFunction(t *testing.T) {
	f := zoo.New(t, zoo.Program)
	root := f.Make("Neg", f.Make("Zero"))
	f.Settle()
	calls := 0
	terms := extract.New(f.DB, func(table engine.TableID, row []uint32, children []uint64) uint64 {
		if calls++; calls == 2 {
			panic("cost")
		}
		return declaredCost(table, row, children)
	})
	func() {
		defer func() { _ = recover() }()
		terms.Best(zoo.SortID("Expr"), root)
	}()
	if got := zoo.Printed(t, terms.Best(zoo.SortID("Expr"), root)); got != "(Neg (Zero))" {
		t.Errorf("got %s", got)
	}
}

func TestExtractorFollowsTheGraph(t *testing.T) {
	f := zoo.New(t, zoo.Program)
	root := f.Make("Neg", f.Make("Num", 1))
	terms := extract.New(f.DB, nil)
	var scopes scope.Stack
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "(Neg (Num 1))"},
		{func() { scopes.Push(f.DB); f.Union(root, f.Make("Zero")) }, "(Zero)"},
		{func() { f.Subsume(zoo.TableID("Zero")) }, "(Neg (Num 1))"},
		{func() { f.Delete(zoo.TableID("Num"), 1) }, "no term"},
		{func() { scopes.Pop(f.DB) }, "(Neg (Num 1))"},
		{func() { f.Reset(); root = f.Make("Same", f.Make("Num", 2)) }, "(Same (Num 2))"},
	} {
		step.change()
		f.Settle()
		if got := zoo.Printed(t, terms.Best(zoo.SortID("Expr"), f.Find(root))); got != step.want {
			t.Fatalf("got %s, want %s", got, step.want)
		}
	}
}

func TestCostsSaturate(t *testing.T) {
	f := zoo.New(t, zoo.Program)
	root := f.Make("Dear", f.Make("Dear", f.Make("Dear", f.Make("Zero"))))
	f.Union(root, f.Make("Neg", root))
	f.Settle()
	term := extract.New(f.DB, nil).Best(zoo.SortID("Expr"), root)
	if got := zoo.Printed(t, term); got != "(Dear (Dear (Dear (Zero))))" || term.Cost != math.MaxUint64 {
		t.Errorf("got %s at cost %d", got, term.Cost)
	}
}

func TestDeepList(t *testing.T) {
	const depth = 100_000
	f := zoo.New(t, zoo.Program)
	first := f.Make("Zero")
	root := first
	for range depth {
		f.Set(zoo.TableID("Times"), root, root, f.Make("Neg", root))
		root = f.Make("Neg", root)
	}
	f.Set(zoo.TableID("Same"), root, first) // makes the whole list one cycle
	f.Settle()
	terms, want := extract.New(f.DB, nil), strings.Repeat("(Neg ", depth)+"(Zero)"+strings.Repeat(")", depth)
	if zoo.Printed(t, terms.Best(zoo.SortID("Expr"), root)) != want || zoo.Printed(t, terms.Shared(zoo.SortID("Expr"), root)) != want {
		t.Error("got another term")
	}
}

func TestVariantsComeCheapestFirst(t *testing.T) {
	f := zoo.New(t, zoo.Program)
	zero, one := f.Make("Zero"), f.Make("Num", 1)
	for _, other := range []uint32{f.Make("Add", one, zero), f.Make("Neg", zero), f.Make("Add", zero, one), f.Make("Neg", f.Make("Secret"))} {
		f.Union(one, other)
	}
	f.Settle()
	var got []string
	extract.New(f.DB, nil).Variants(zoo.SortID("Expr"), one, 10, func(term *extract.Term) bool {
		got = append(got, zoo.Printed(t, term))
		return true
	})
	if want := []string{"(Neg (Zero))", "(Num 1)", "(Add (Zero) (Num 1))", "(Add (Num 1) (Zero))"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRootIsReplacedByItsLeader(t *testing.T) {
	program := *zoo.Program
	program.Sorts = slices.Clone(program.Sorts)
	program.Sorts[zoo.SortID("Expr")].Leaders = []engine.TableID{zoo.TableID("Times")}
	f := zoo.New(t, &program)
	one, two, three := f.Make("Num", 1), f.Make("Num", 2), f.Make("Num", 3)
	f.Make("Times", one, three)
	f.Make("Times", one, two)
	f.Make("Times", two, three)
	f.Settle()
	if got := zoo.Printed(t, extract.New(f.DB, nil).Best(zoo.SortID("Expr"), one)); got != "(Num 2)" {
		t.Errorf("got %s, want one hop by the last row", got)
	}
}

// smallExtraction writes to the graph on each call, so that it extracts from scratch.
func smallExtraction(tb testing.TB) func() {
	f := zoo.New(tb, zoo.Program)
	two, x, three := f.Make("Num", 2), f.Make("Zero"), f.Make("Num", 3)
	root := f.Make("Times", two, f.Make("Add", x, three))
	f.Union(f.Make("Add", x, three), f.Make("Add", three, x))
	f.Union(f.Make("Times", two, three), f.Make("Num", 6))
	f.Union(root, f.Make("Add", f.Make("Times", two, x), f.Make("Num", 6)))
	f.Settle()
	terms, sort, total := extract.New(f.DB, nil), zoo.SortID("Expr"), zoo.TableID("total")
	return func() {
		before := f.Version()
		f.Set(total, 0)
		if err := f.Commit(); err != nil || f.Version() == before {
			tb.Fatal("the graph did not change:", err)
		}
		terms.Best(sort, root)
	}
}

func TestSmallExtractionDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, smallExtraction(t)); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkSmallExtraction(b *testing.B) {
	run := smallExtraction(b)
	for b.Loop() {
		run()
	}
}
