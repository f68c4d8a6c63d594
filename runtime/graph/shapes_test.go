package graph_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

// roundTrip checks a class's text, and that its term leads back to it, here and in a new graph.
func roundTrip(t *testing.T, g *mixed.Graph, class mixed.Shape, want string) mixed.ShapeTerm {
	t.Helper()
	term, _, err := g.ExtractShape(class)
	expect.NoError(t, err)
	expect.Equal(t, "text", term.String(), want)
	expect.Equal(t, "class", g.InsertShape(term), g.FindShape(class))

	other := mixed.New()
	again, _, err := other.ExtractShape(other.InsertShape(term))
	expect.NoError(t, err)
	expect.Equal(t, "text in another graph", again.String(), want)
	return term
}

func TestEverySortInATerm(t *testing.T) {
	g := mixed.New()
	one, two := g.Leaf(1), g.Leaf(2)
	huge := new(big.Int).Lsh(big.NewInt(-1), 70)
	roundTrip(t, g, g.Scalars(struct{}{}, true, 3, "s", huge, big.NewRat(2, -6)),
		`(Scalars () true 3.0 "s" (from-string "-1180591620717411303424") (bigrat (from-string "-1") (from-string "3")))`)
	roundTrip(t, g, g.List(nil), "(List (vec-empty))")
	roundTrip(t, g, g.List([]mixed.Shape{two, one, two}), "(List (vec-of (Leaf 2) (Leaf 1) (Leaf 2)))")
	roundTrip(t, g, g.Group([]mixed.Shape{two, one, two}), "(Group (set-of (Leaf 1) (Leaf 2)))")
	roundTrip(t, g, g.Tagged(mixed.Tag{First: "t", Second: one}), `(Tagged (pair "t" (Leaf 1)))`)
	roundTrip(t, g, g.Grid(mixed.Matrix{{1, -2}, {}}), "(Grid (vec-of (vec-of 1 -2) (vec-empty)))")
	roundTrip(t, g, g.Bag(mixed.ShapeBag{{Value: two, Count: 1}, {Value: g.Leaf(3)}, {Value: one, Count: 1}, {Value: two, Count: 1}}),
		"(Bag (multiset-of (Leaf 1) (Leaf 2) (Leaf 2)))")
	roundTrip(t, g, g.Bag(mixed.ShapeBag{{Value: one, Count: 1 << 40}, {Value: two, Count: 1}, {Value: g.Leaf(3), Count: 2}}),
		"(Bag (multiset-sum (multiset-sum (multiset-single (Leaf 1) 1099511627776) (multiset-single (Leaf 2) 1)) (multiset-single (Leaf 3) 2)))")

	scope := g.Scope(mixed.Bindings{{Key: "b", Value: mixed.Shapes{one}}, {Key: "a"}, {Key: "b", Value: mixed.Shapes{two}}})
	term := roundTrip(t, g, scope, `(Scope (map-of "a" (vec-empty) "b" (vec-of (Leaf 2))))`)
	expect.Same[mixed.ShapeTerm](t, "term", term, &mixed.ScopeTerm{Arg0: mixed.BindingsTerm{
		{Key: "a", Value: mixed.ShapesTerm{}},
		{Key: "b", Value: mixed.ShapesTerm{&mixed.LeafTerm{Arg0: 2}}},
	}})
}

func TestFunctionValues(t *testing.T) {
	g := mixed.New()
	applied := g.Apply(g.Globals().WrapZero(), g.Leaf(1))
	term := roundTrip(t, g, applied, `(Apply (unstable-fn "Wrap" (Leaf 0)) (Leaf 1))`)
	expect.Equal(t, "function's text", term.(*mixed.ApplyTerm).Arg0.String(), `(unstable-fn "Wrap" (Leaf 0))`)
	fixtures.Run(t, g, mixed.Saturate(mixed.DefaultRules), fixtures.Unlimited, mixed.Saturated)
	expect.Equal(t, "applied", g.EqualShape(applied, g.Wrap(g.Leaf(0), g.Leaf(1))), true)

	fixtures.WantMisuse(t, "zero value", func() { g.Apply(mixed.Transform{}, applied) })
	fixtures.WantMisuse(t, "nil", func() { g.InsertShape(&mixed.ApplyTerm{Arg1: term}) })
}

func TestContainersInRows(t *testing.T) {
	g := mixed.New()
	expect.Same(t, "global", g.Globals().Primes(), mixed.Ints{2, 3, 5})
	matrix := mixed.Matrix{{1, 2}, {math.MinInt64}}
	expect.NoError(t, g.RowSumsTable().Set(matrix, []int64{3, math.MinInt64}))
	expect.Same(t, "rows", slices.Collect(g.RowSumsTable().All()), []mixed.RowSumsRow{{Arg0: matrix, Value: mixed.Ints{3, math.MinInt64}}})

	sums, _ := g.RowSumsTable().Lookup(matrix)
	sums[0] = 99
	sums, _ = g.RowSumsTable().Lookup(matrix)
	expect.Same(t, "sums after changing a copy", sums, mixed.Ints{3, math.MinInt64})
	_, found := g.RowSumsTable().Lookup(mixed.Matrix{{1, 2}, {7}})
	expect.Equal(t, "found another matrix", found, false)
}

func TestContainersFollowUnions(t *testing.T) {
	g := mixed.New()
	one, two := g.Leaf(1), g.Leaf(2)
	g.MemberTable().InsertAll([]mixed.MemberRow{{Arg0: mixed.Shapes{one, two}}, {Arg0: mixed.Shapes{two, two}}})
	group, bag := g.Group(mixed.ShapeSet{one, two}), g.Bag(mixed.ShapeBag{{Value: one, Count: 2}, {Value: two, Count: 3}})

	rows := 0
	for row := range g.MemberTable().All() {
		expect.NoError(t, g.UnionShape(one, two))
		expect.Equal(t, "length", len(row.Arg0), 2)
		rows++
	}
	expect.Equal(t, "rows in the loop", rows, 2)
	expect.Equal(t, "rows after it", g.MemberTable().Len(), 1)
	expect.Equal(t, "has", g.MemberTable().Has(mixed.Shapes{two, one}), true)
	expect.Equal(t, "set", g.EqualShape(group, g.Group(mixed.ShapeSet{two})), true)
	for node := range g.NodesOfShape(bag) {
		if got, want := node.(mixed.BagNode).Arg0, (mixed.ShapeBag{{Value: one, Count: 5}}); !slices.Equal(got, want) {
			t.Fatalf("got bag %v, want %v", got, want)
		}
	}
	fixtures.Run(t, g, mixed.Saturate(mixed.DefaultRules), fixtures.Unlimited, mixed.Saturated)
	size, _ := g.SizeTable().Lookup(mixed.ShapeSet{one, two})
	expect.Equal(t, "size", size, 1)
}

func TestBigNumbersAreCopied(t *testing.T) {
	g := mixed.New()
	n := big.NewInt(math.MaxInt64)
	expect.NoError(t, g.BigTable().Set("n", n))
	expect.NoError(t, g.BigTable().Set("n", n))
	expect.NoError(t, g.RatioTable().Set(n, big.NewRat(1, 3)))
	n.SetInt64(0)
	for range 2 {
		square, _ := g.BigTable().Lookup("n")
		expect.Equal(t, "square", square.String(), "85070591730234615847396907784232501249")
		square.SetInt64(0)
		ratio, _ := g.RatioTable().Lookup(big.NewInt(math.MaxInt64))
		expect.Equal(t, "ratio", ratio.String(), "1/3")
		ratio.SetInt64(0)
	}
	fixtures.WantMisuse(t, "nil", func() { g.RatioTable().Delete(nil) })
	fixtures.WantMisuse(t, "negative count", func() { g.Bag(mixed.ShapeBag{{Value: g.Leaf(1), Count: -1}}) })
}

func TestAllNaNsAreOneKey(t *testing.T) {
	seen := mixed.New().SeenTable()
	expect.NoError(t, seen.Set(math.NaN(), true, struct{}{}))
	_, found := seen.Lookup(-math.NaN(), true)
	expect.Equal(t, "found", found, true)
	_, found = seen.Lookup(math.NaN(), false)
	expect.Equal(t, "found with false", found, false)
}
