package apitest

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/apitest/shapes"
)

// roundTrip checks a class's text, and that its term leads back to it, here and in a new graph.
func roundTrip(t *testing.T, g *shapes.Graph, class shapes.Shape, want string) shapes.ShapeTerm {
	t.Helper()
	term, _, err := g.ExtractShape(class)
	must(t, err)
	equal(t, "text", term.String(), want)
	equal(t, "class", g.InsertShape(term), g.FindShape(class))

	other := shapes.New()
	again, _, err := other.ExtractShape(other.InsertShape(term))
	must(t, err)
	equal(t, "text in another graph", again.String(), want)
	return term
}

func TestEverySortInATerm(t *testing.T) {
	g := shapes.New()
	one, two := g.Leaf(1), g.Leaf(2)
	huge := new(big.Int).Lsh(big.NewInt(-1), 70)
	roundTrip(t, g, g.Scalars(struct{}{}, true, 3, "s", huge, big.NewRat(2, -6)),
		`(Scalars () true 3.0 "s" (from-string "-1180591620717411303424") (bigrat (from-string "-1") (from-string "3")))`)
	roundTrip(t, g, g.List(nil), "(List (vec-empty))")
	roundTrip(t, g, g.List([]shapes.Shape{two, one, two}), "(List (vec-of (Leaf 2) (Leaf 1) (Leaf 2)))")
	roundTrip(t, g, g.Group([]shapes.Shape{two, one, two}), "(Group (set-of (Leaf 1) (Leaf 2)))")
	roundTrip(t, g, g.Tagged(shapes.Tag{First: "t", Second: one}), `(Tagged (pair "t" (Leaf 1)))`)
	roundTrip(t, g, g.Grid(shapes.Matrix{{1, -2}, {}}), "(Grid (vec-of (vec-of 1 -2) (vec-empty)))")
	roundTrip(t, g, g.Bag(shapes.ShapeBag{{Value: two, Count: 1}, {Value: g.Leaf(3)}, {Value: one, Count: 1}, {Value: two, Count: 1}}),
		"(Bag (multiset-of (Leaf 1) (Leaf 2) (Leaf 2)))")
	roundTrip(t, g, g.Bag(shapes.ShapeBag{{Value: one, Count: 1 << 40}, {Value: two, Count: 1}, {Value: g.Leaf(3), Count: 2}}),
		"(Bag (multiset-sum (multiset-sum (multiset-single (Leaf 1) 1099511627776) (multiset-single (Leaf 2) 1)) (multiset-single (Leaf 3) 2)))")

	scope := g.Scope(shapes.Bindings{{Key: "b", Value: shapes.Shapes{one}}, {Key: "a"}, {Key: "b", Value: shapes.Shapes{two}}})
	term := roundTrip(t, g, scope, `(Scope (map-of "a" (vec-empty) "b" (vec-of (Leaf 2))))`)
	same[shapes.ShapeTerm](t, "term", term, &shapes.ScopeTerm{Arg0: shapes.BindingsTerm{
		{Key: "a", Value: shapes.ShapesTerm{}},
		{Key: "b", Value: shapes.ShapesTerm{&shapes.LeafTerm{Arg0: 2}}},
	}})
}

func TestFunctionValues(t *testing.T) {
	g := shapes.New()
	applied := g.Apply(g.Globals().WrapZero(), g.Leaf(1))
	term := roundTrip(t, g, applied, `(Apply (unstable-fn "Wrap" (Leaf 0)) (Leaf 1))`)
	equal(t, "function's text", term.(*shapes.ApplyTerm).Arg0.String(), `(unstable-fn "Wrap" (Leaf 0))`)
	run(t, g, shapes.Saturate(shapes.DefaultRules), unlimited, shapes.Saturated)
	equal(t, "applied", g.EqualShape(applied, g.Wrap(g.Leaf(0), g.Leaf(1))), true)

	wantMisuse(t, "zero value", func() { g.Apply(shapes.Transform{}, applied) })
	wantMisuse(t, "nil", func() { g.InsertShape(&shapes.ApplyTerm{Arg1: term}) })
}

func TestContainersInRows(t *testing.T) {
	g := shapes.New()
	same(t, "global", g.Globals().Primes(), shapes.Ints{2, 3, 5})
	matrix := shapes.Matrix{{1, 2}, {math.MinInt64}}
	must(t, g.RowSumsTable().Set(matrix, []int64{3, math.MinInt64}))
	same(t, "rows", slices.Collect(g.RowSumsTable().All()), []shapes.RowSumsRow{{Arg0: matrix, Value: shapes.Ints{3, math.MinInt64}}})

	sums, _ := g.RowSumsTable().Lookup(matrix)
	sums[0] = 99
	sums, _ = g.RowSumsTable().Lookup(matrix)
	same(t, "sums after changing a copy", sums, shapes.Ints{3, math.MinInt64})
	_, found := g.RowSumsTable().Lookup(shapes.Matrix{{1, 2}, {7}})
	equal(t, "found another matrix", found, false)
}

func TestContainersFollowUnions(t *testing.T) {
	g := shapes.New()
	one, two := g.Leaf(1), g.Leaf(2)
	g.MemberTable().InsertAll([]shapes.MemberRow{{Arg0: shapes.Shapes{one, two}}, {Arg0: shapes.Shapes{two, two}}})
	group, bag := g.Group(shapes.ShapeSet{one, two}), g.Bag(shapes.ShapeBag{{Value: one, Count: 2}, {Value: two, Count: 3}})

	rows := 0
	for row := range g.MemberTable().All() {
		must(t, g.UnionShape(one, two))
		equal(t, "length", len(row.Arg0), 2)
		rows++
	}
	equal(t, "rows in the loop", rows, 2)
	equal(t, "rows after it", g.MemberTable().Len(), 1)
	equal(t, "has", g.MemberTable().Has(shapes.Shapes{two, one}), true)
	equal(t, "set", g.EqualShape(group, g.Group(shapes.ShapeSet{two})), true)
	for node := range g.NodesOfShape(bag) {
		if got, want := node.(shapes.BagNode).Arg0, (shapes.ShapeBag{{Value: one, Count: 5}}); !slices.Equal(got, want) {
			t.Fatalf("got bag %v, want %v", got, want)
		}
	}
	run(t, g, shapes.Saturate(shapes.DefaultRules), unlimited, shapes.Saturated)
	size, _ := g.SizeTable().Lookup(shapes.ShapeSet{one, two})
	equal(t, "size", size, 1)
}

func TestBigNumbersAreCopied(t *testing.T) {
	g := shapes.New()
	n := big.NewInt(math.MaxInt64)
	must(t, g.BigTable().Set("n", n))
	must(t, g.BigTable().Set("n", n))
	must(t, g.RatioTable().Set(n, big.NewRat(1, 3)))
	n.SetInt64(0)
	for range 2 {
		square, _ := g.BigTable().Lookup("n")
		equal(t, "square", square.String(), "85070591730234615847396907784232501249")
		square.SetInt64(0)
		ratio, _ := g.RatioTable().Lookup(big.NewInt(math.MaxInt64))
		equal(t, "ratio", ratio.String(), "1/3")
		ratio.SetInt64(0)
	}
	wantMisuse(t, "nil", func() { g.RatioTable().Delete(nil) })
	wantMisuse(t, "negative count", func() { g.Bag(shapes.ShapeBag{{Value: g.Leaf(1), Count: -1}}) })
}

func TestAllNaNsAreOneKey(t *testing.T) {
	seen := shapes.New().SeenTable()
	must(t, seen.Set(math.NaN(), true, struct{}{}))
	_, found := seen.Lookup(-math.NaN(), true)
	equal(t, "found", found, true)
	_, found = seen.Lookup(math.NaN(), false)
	equal(t, "found with false", found, false)
}
