package view_test

import (
	"math"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/gotypes"
)

func TestGoValuesInViewsCostsAndText(t *testing.T) {
	g := gotypes.New(gotypes.WithTarget(&gotypes.Target{Registers: 4}))
	known := gotypes.Known{Zero: 1, One: math.MaxUint64 - 1}
	masked := g.And(g.Const(math.MaxUint64), g.Assume(known, g.In(3)))
	var priced []any
	x := g.NewExtractor(gotypes.ExtractOptions{ValueCost: func(value any) uint64 {
		priced = append(priced, value)
		return 1
	}})
	var built []any
	_, _, err := gotypes.GraphBuild(x, func(v gotypes.GraphView[int]) int {
		built = append(built, v.Values...)
		return 0
	}, masked)
	expect.NoError(t, err)
	want := []any{uint64(math.MaxUint64), gotypes.Reg(3), known}
	expect.Same(t, "priced", priced, want)
	expect.Same(t, "built", built, want)

	for _, class := range []gotypes.Expr{masked, g.Among(gotypes.KnownSet{known, {}}), g.Globals().Later()} {
		term, _, err := g.ExtractExpr(class)
		expect.NoError(t, err)
		parsed, err := gotypes.GraphParse[gotypes.ExprTerm](term.String())
		expect.NoError(t, err)
		expect.Equal(t, term.String(), g.InsertExpr(parsed), class)
	}
	_, err = gotypes.GraphParse[gotypes.ExprTerm]("(In 256)")
	expect.ErrorHas(t, err, "1:5: ", "Reg")
}

func TestANilInterfaceIsAValue(t *testing.T) {
	g := gotypes.New(gotypes.WithTarget(&gotypes.Target{}))
	v := gotypes.GraphNodeView(gotypes.MixedNode{})
	class := gotypes.GraphAdd(g, v.Op, v.Children, v.Values...)
	for node := range g.NodesOfExpr(class.(gotypes.Expr)) {
		expect.Same(t, "values", gotypes.GraphNodeView(node).Values, v.Values)
	}
	expect.Equal(t, "nodes", g.MixedNodes().Len(), 1)
}
