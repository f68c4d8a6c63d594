package view_test

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

// shapes adds a node of every constructor, and so a value of every sort.
func shapes(g *mixed.Graph) []mixed.Shape {
	a, b := g.Leaf(1), g.Leaf(-1<<63)
	huge := new(big.Int).Lsh(big.NewInt(-3), 100)
	return []mixed.Shape{
		a,
		g.Scalars(struct{}{}, true, 1e300, "a \"b\"; \\c\n(é\xff", huge, big.NewRat(-2, 3)),
		g.List(mixed.Shapes{a, b, a}),
		g.List(nil),
		g.Bag(mixed.ShapeBag{{Value: a, Count: 2}, {Value: b, Count: 1}}),
		g.Bag(mixed.ShapeBag{{Value: a, Count: 1 << 40}, {Value: b, Count: 3}, {Value: g.Leaf(5), Count: 1}}),
		g.Bag(nil),
		g.Group(mixed.ShapeSet{b, a}),
		g.Scope(mixed.Bindings{{Key: "x", Value: mixed.Shapes{a, b}}, {Key: "y"}}),
		g.Tagged(mixed.Tag{First: "t", Second: b}),
		g.Grid(mixed.Matrix{{1, 2}, {}, {3}}),
		g.Apply(g.Globals().WrapZero(), g.Wrap(a, b)),
	}
}

func TestTheViewOfANodeAddsThatNode(t *testing.T) {
	g := mixed.New()
	all := shapes(g)
	rows := g.NumRows()
	for _, shape := range all {
		for node := range g.NodesOfShape(shape) {
			v := mixed.GraphNodeView(node)
			expect.Equal(t, "class", v.Class, mixed.GraphClass(shape))
			expect.Equal(t, v.Op.String(), mixed.GraphAdd(g, v.Op, v.Children, v.Values...), v.Class)
		}
	}
	expect.Equal(t, "rows", g.NumRows(), rows)
}

func TestBuiltViewsAreThoseOfTheTerms(t *testing.T) {
	g := mixed.New()
	roots := shapes(g)
	roots = roots[:len(roots)-1] // a function value has another type in a term
	x := g.NewExtractor(mixed.ExtractOptions{})
	terms, termsCost, err := x.AllShape(roots...)
	expect.NoError(t, err)
	var describe func(mixed.GraphTerm) string
	describe = func(term mixed.GraphTerm) string {
		v := mixed.GraphTermView(term)
		var children []string
		for _, child := range v.Children {
			children = append(children, describe(child))
		}
		return fmt.Sprint(v.Op, children, v.Values)
	}
	built, cost, err := mixed.GraphBuild(x, func(v mixed.GraphView[string]) string { return fmt.Sprint(v.Op, v.Children, v.Values) }, roots...)
	expect.NoError(t, err)
	expect.Equal(t, "cost", cost, termsCost)
	for i, term := range terms {
		expect.Equal(t, "view", built[i], describe(term))
		expect.Equal(t, "class", g.InsertShape(term), roots[i])
	}
	expect.Equal(t, "a map", built[8], "Scope [Leaf [] [1] Leaf [] [-9223372036854775808]] [2 x 2 y 0]")
	expect.Equal(t, "nested vectors", built[10], "Grid [] [3 2 1 2 0 1 3]")
}

func TestBuildingCanCopyToAnotherGraph(t *testing.T) {
	from, to := arith.New(), arith.New()
	sum := fixtures.LongSum(from, 5)
	var views []arith.GraphView[arith.Expr]
	copies, _, err := arith.GraphBuild(from.NewExtractor(arith.ExtractOptions{}), func(v arith.GraphView[arith.Expr]) arith.Expr {
		views = append(views, v)
		expect.Equal(t, "nodes of its class", len(slices.Collect(from.NodesOfExpr(v.Class.(arith.Expr)))), 1)
		fixtures.Best(t, from, sum) // which takes the graph's lock on extraction
		return arith.GraphAdd(to, v.Op, v.Children, v.Values...)
	}, from.Mul(sum, sum), sum)
	expect.NoError(t, err)
	expect.Equal(t, "calls", len(views), 10)
	expect.Equal(t, "copy", copies[0], to.Mul(copies[1], fixtures.LongSum(to, 5)))
	for _, v := range views { // whose slices are still theirs
		arith.GraphAdd(to, v.Op, v.Children, v.Values...)
	}
	expect.Equal(t, "rows", to.NumRows(), 10)
}

func TestOps(t *testing.T) {
	expect.Equal(t, "ops", fmt.Sprint(arith.GraphOps()), "[Num Var Add Mul Double Opaque]")
	op, found := arith.GraphLookupOp("Mul")
	expect.Equal(t, "Mul", fmt.Sprint(op == arith.GraphOpMul, found), "true true")
	op, found = arith.GraphLookupOp("weight")
	expect.Equal(t, "a function", fmt.Sprint(op, found), "(no such constructor) false")
	inputs, output := mixed.GraphOpApply.Sorts()
	expect.Equal(t, "sorts", fmt.Sprint(inputs, output), "[Transform Shape]Shape")
}

func TestMisusedViewsLeaveTheGraphAsItWas(t *testing.T) {
	g := mixed.New()
	leaf := g.Leaf(1)
	rows, one, x := g.NumRows(), []mixed.Shape{leaf}, g.NewExtractor(mixed.ExtractOptions{})
	add := func(op mixed.GraphOp, children []mixed.Shape, values ...any) func() {
		return func() { mixed.GraphAdd(g, op, children, values...) }
	}
	for message, misuse := range map[string]func(){
		"there is no constructor -1":               add(-1, nil),
		"Wrap was given too few children":          add(mixed.GraphOpWrap, one),
		"Leaf was given too few values":            add(mixed.GraphOpLeaf, nil),
		"1 children and 1 values, want 0 and 1":    add(mixed.GraphOpLeaf, one, int64(2)),
		"a value of type int, want one of sort i6": add(mixed.GraphOpLeaf, nil, 2),
		"int(-1) as a length in Shapes":            add(mixed.GraphOpList, nil, -1),
		"int(2) as a count in ShapeBag":            add(mixed.GraphOpBag, one, 1, 2),
		"List was given too few children":          add(mixed.GraphOpList, one, 1<<30),
		"a zero value":                             add(mixed.GraphOpWrap, []mixed.Shape{leaf, {}}),
		"a class is nil":                           func() { _, _, _ = x.All(nil) },
		"the node is nil":                          func() { mixed.GraphNodeView(nil) },
		"the term is nil":                          func() { mixed.GraphTermView((*mixed.LeafTerm)(nil)) },
		"not made by NewExtractor":                 func() { _, _, _ = new(mixed.Extractor).AllShape(leaf) },
		"can only be read": func() {
			_, _, _ = mixed.GraphBuild(x, func(mixed.GraphView[mixed.Shape]) mixed.Shape { return g.Leaf(7) }, leaf)
		},
		"an extractor cannot be used from": func() {
			_, _, _ = mixed.GraphBuild(x, func(mixed.GraphView[error]) error { _, _, err := x.AllShape(leaf); return err }, leaf)
		},
	} {
		fixtures.WantMisuse(t, message, misuse)
	}
	expect.Equal(t, "rows", g.NumRows(), rows)
	_, _, err := x.AllShape(leaf)
	expect.NoError(t, err)
}
