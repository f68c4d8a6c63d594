package terms_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
)

func TestExtractGivesATypedTree(t *testing.T) {
	g := arith.New()
	e := g.Mul(g.Add(g.Num(1), g.Num(2)), g.Var(`a "b"`))
	fixtures.Run(t, g, arith.Saturate(arith.DefaultRules), fixtures.Unlimited, arith.Saturated)
	term, cost, err := g.ExtractExpr(e)
	expect.NoError(t, err)
	expect.Equal(t, "cost", cost, 5)
	g.Reset()
	expect.Same[arith.ExprTerm](t, "term", term, &arith.MulTerm{Left: &arith.NumTerm{Value: 3}, Right: &arith.VarTerm{Name: `a "b"`}})
	expect.Equal(t, "text", term.String(), `(Mul (Num 3) (Var "a \"b\""))`)
	expect.Equal(t, "class of the term", g.InsertExpr(term), g.Mul(g.Num(3), g.Var(`a "b"`)))
}

func TestExtractSkipsWhatIsHidden(t *testing.T) {
	g := arith.New()
	hidden := g.Opaque("h")
	term, _, err := g.ExtractExpr(hidden)
	expect.ErrorHas(t, err, hidden.String(), "no term")
	expect.Equal(t, "term", term, nil)

	expect.NoError(t, g.UnionExpr(hidden, g.Num(1)))
	expect.NoError(t, g.UnionExpr(hidden, g.Double(g.Var("x"))))
	expect.Equal(t, "best", fixtures.Best(t, g, hidden), "(Num 1)")
	g.NumNodes().Subsume(1)
	expect.Equal(t, "subsumed", g.NumNodes().Subsumed(1), true)
	expect.Equal(t, "best after Subsume", fixtures.Best(t, g, hidden), `(Double (Var "x"))`)
}

func TestCostFunctions(t *testing.T) {
	g := arith.New()
	x := g.Var("x")
	sum := g.Add(x, x)
	fixtures.Run(t, g, arith.Saturate(arith.DoublingRules), fixtures.Unlimited, arith.Saturated)
	expect.Equal(t, "declared", fixtures.Best(t, g, sum), `(Add (Var "x") (Var "x"))`)

	expect.NoError(t, g.WeightTable().Set(x, 100))
	weighted := g.NewExtractor(arith.ExtractOptions{Cost: func(node arith.GraphNode, declared uint64) uint64 {
		if v, ok := node.(arith.VarNode); ok {
			weight, _ := g.WeightTable().Lookup(v.Class)
			return uint64(weight)
		}
		return declared
	}})
	term, cost, err := weighted.ExtractExpr(sum)
	expect.NoError(t, err)
	expect.Equal(t, "weighted", term.String(), `(Double (Var "x"))`)
	expect.Equal(t, "weighted cost", cost, 5+100+1)

	g.WeightTable().Delete(x)
	term, _, err = weighted.ExtractExpr(sum)
	expect.NoError(t, err)
	expect.Equal(t, "weighted, after a change", term.String(), `(Add (Var "x") (Var "x"))`)

	_, cost, err = g.NewExtractor(arith.ExtractOptions{Cost: func(arith.GraphNode, uint64) uint64 { return math.MaxUint64 - 1 }}).ExtractExpr(sum)
	expect.NoError(t, err)
	expect.Equal(t, "a saturated cost", cost, math.MaxUint64)
}

func TestCombineFindsTheShallowestTerm(t *testing.T) {
	g := arith.New()
	sum := fixtures.LongSum(g, 4)
	fixtures.Run(t, g, arith.Saturate(arith.RegroupRules), fixtures.Unlimited, arith.Saturated)
	depth := func(own uint64, args []uint64) uint64 { return own + slices.Max(args) }
	_, cost, err := g.NewExtractor(arith.ExtractOptions{Combine: depth}).ExtractExpr(sum)
	expect.NoError(t, err)
	expect.Equal(t, "two sums, a variable and its name", cost, 4)
}

func TestSharedCountsASubtermOnce(t *testing.T) {
	g := arith.New()
	big := fixtures.LongSum(g, 4)
	sum := g.Add(big, big)
	fixtures.Run(t, g, arith.Saturate(arith.DoublingRules), fixtures.Unlimited, arith.Saturated)
	if text := fixtures.Best(t, g, sum); !strings.HasPrefix(text, "(Double ") {
		t.Fatalf("the best tree is %s", text)
	}
	term, cost, err := g.NewExtractor(arith.ExtractOptions{Shared: true}).ExtractExpr(sum)
	expect.NoError(t, err)
	add, ok := term.(*arith.AddTerm)
	if !ok || add.Left != add.Right {
		t.Fatalf("got %s, want a sum of one pointer twice", term)
	}
	expect.Equal(t, "cost", cost, 4*2+3+1)
}

func TestOneExtractorServesManyRoots(t *testing.T) {
	g := arith.New()
	fixtures.LongSum(g, 50)
	priced := 0
	x := g.NewExtractor(arith.ExtractOptions{Cost: func(_ arith.GraphNode, declared uint64) uint64 {
		priced++
		return declared
	}})
	for node := range g.AddNodes().All() {
		term, _, err := x.ExtractExpr(node.Class)
		expect.NoError(t, err)
		expect.Equal(t, "term", term.String(), fixtures.Best(t, g, node.Class))
	}
	expect.Equal(t, "nodes priced", priced, g.NumRows())
}

func TestDeepTerm(t *testing.T) {
	const depth = 100_000
	g := arith.New()
	e := g.Num(0)
	for range depth {
		e = g.Double(e)
	}
	term, _, err := g.ExtractExpr(e)
	expect.NoError(t, err)
	if term.String() != strings.Repeat("(Double ", depth)+"(Num 0)"+strings.Repeat(")", depth) {
		t.Fatal("the text is wrong")
	}
	expect.Equal(t, "class", g.InsertExpr(term), e)
}

func TestExponentialTermStaysShared(t *testing.T) {
	const depth = 200
	g := arith.New()
	e := g.Var("x")
	for range depth {
		e = g.Mul(e, e)
	}
	term, cost, err := g.ExtractExpr(e)
	expect.NoError(t, err)
	expect.Equal(t, "cost", cost, math.MaxUint64)
	lines := strings.Split(term.String(), "\n")
	expect.Equal(t, "lines", len(lines), depth+1)
	expect.Same(t, "text", []string{lines[0], lines[1], lines[depth]}, []string{`(let $t1 (Var "x"))`, "(let $t2 (Mul $t1 $t1))", "(Mul $t200 $t200)"})

	other := arith.New()
	other.InsertExpr(term)
	expect.Equal(t, "rows", other.NumRows(), depth+1)
}

func TestBadTerms(t *testing.T) {
	g := arith.New()
	cyclic := &arith.DoubleTerm{}
	cyclic.Arg0 = &arith.AddTerm{Left: cyclic, Right: &arith.NumTerm{}}
	partial := &arith.AddTerm{Left: &arith.NumTerm{Value: 1}, Right: &arith.MulTerm{Left: (*arith.NumTerm)(nil)}}
	expect.Equal(t, "cyclic text", cyclic.String(), "<cyclic term>")
	expect.Equal(t, "partial text", partial.String(), "(Add (Num 1) (Mul <nil> <nil>))")
	fixtures.WantMisuse(t, "contains itself", func() { g.InsertExpr(cyclic) })
	fixtures.WantMisuse(t, "nil", func() { g.InsertExpr(partial) })
	fixtures.WantMisuse(t, "nil", func() { g.InsertExpr(nil) })
	expect.Equal(t, "rows", g.NumRows(), 0)
}
