package view_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func textsOfEveryShape(tb testing.TB) (texts []string) {
	g := mixed.New()
	all := shapes(g)
	for _, x := range []float64{math.Copysign(0, -1), math.NaN(), math.Inf(-1), 5e-324, 0.1} {
		texts = append(texts, (&mixed.ScalarsTerm{Arg2: x, Arg4: big.NewInt(1), Arg5: big.NewRat(1, 1)}).String())
	}
	wide := g.List(all)
	for range 40 {
		wide = g.Wrap(wide, wide)
	}
	for _, shape := range append(all, wide) {
		term, _, err := g.ExtractShape(shape)
		expect.NoError(tb, err)
		texts = append(texts, term.String())
	}
	return texts
}

func TestTheTextOfATermParsesBack(t *testing.T) {
	texts := textsOfEveryShape(t)
	expect.Equal(t, "the last has lets", strings.HasPrefix(texts[len(texts)-1], "(let $t1 "), true)
	for _, text := range texts {
		term, err := mixed.GraphParse[mixed.ShapeTerm](text)
		expect.NoError(t, err)
		expect.Equal(t, "text", term.String(), text)
	}
	g := mixed.New()
	for _, shape := range shapes(g) {
		term, _, _ := g.ExtractShape(shape)
		parsed, _ := mixed.GraphParse[mixed.ShapeTerm](term.String())
		expect.Equal(t, "class", g.InsertShape(parsed), shape)
	}
}

func TestAVeryDeepTermParses(t *testing.T) {
	const depth = 200_000
	text := strings.Repeat("(Double ", depth) + "(Num 1)" + strings.Repeat(")", depth)
	term, err := arith.GraphParse[arith.GraphTerm](text)
	expect.NoError(t, err)
	expect.Equal(t, "the same text", term.String() == text, true)
}

func TestEqualSubtermsParseAsOnePointer(t *testing.T) {
	term, err := arith.GraphParse[*arith.AddTerm]("; a sum\n(Add\t(Var \"a\\tb\") ; and again\n (Var \"a\tb\"))\n")
	expect.NoError(t, err)
	expect.Equal(t, "right", term.Right, term.Left)
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "1:1: want a term, found the end of the text",
		"(Leaf 1":                       "1:1: this ( is never closed",
		")":                             "1:1: this ) closes nothing",
		"(Leaf 1) (Leaf 2)":             "1:10: there is more after the term",
		"7":                             `1:1: want a call of a constructor, found "7"`,
		"(Wrap (Leaf 1)\n  (Lead 2))":   `2:3: there is no constructor "Lead"`,
		"(size (set-of))":               `1:1: there is no constructor "size"`,
		"(Wrap (Leaf 1))":               "1:1: Wrap has 1 arguments, want 2",
		"(Wrap (Leaf 1) $t1)":           `1:16: want a call of a constructor, found "$t1"`,
		`(Wrap (Leaf 1) (Named 1))`:     `1:16: want a value of sort Shape, found a call of "Named"`,
		`(Named 1)`:                     "1:1: want a mixed.ShapeTerm, found a term of sort Item",
		`(Leaf "1")`:                    "1:7: want a value of sort i64, found a string",
		"(Leaf 9223372036854775808)":    "1:7: want a value of sort i64",
		"(Leaf (+ 1 2))":                `1:7: want a value of sort i64, found a call of "+"`,
		`(Tagged (pair "é\q" (Leaf 1))`: "1:17: unknown escape",
		`(Tagged (pair "\"`:             "1:15: this string is never closed",
		`(Scope (map-of "k"))`:          "1:8: want a value of sort Bindings",
		"(List (set-of))":               "1:7: want a value of sort Shapes",
		"(let t (Leaf 1)) t":            "1:1: want (let $NAME TERM)",

		"(let $t (Leaf 1)) (let $t (Leaf 2)) $t":                                              "1:19: want (let $NAME TERM), with a new name",
		"(Bag (multiset-single (Leaf 1) 0))":                                                  "1:32: want a positive count",
		`(Apply (unstable-fn "Leaf") (Leaf 1))`:                                               `1:8: the program makes no Transform of "Leaf" with 0 arguments`,
		`(Scalars () true 1.0 "" (bigint 1) (bigrat (bigint 1) (bigint 0)))`:                  "1:36: want a value of sort BigRat",
		"(Bag (multiset-sum (multiset-of (Leaf 1)) (multiset-single (Leaf 1) " + most + ")))": "1:6: a count of this multiset does not fit",
	} {
		term, err := mixed.GraphParse[mixed.ShapeTerm](text)
		expect.ErrorHas(t, err, want)
		expect.Equal(t, "term", term, nil)
	}
}

const most = "9223372036854775807"

func FuzzParse(f *testing.F) {
	for _, text := range textsOfEveryShape(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		term, err := mixed.GraphParse[mixed.ShapeTerm](text)
		if err != nil {
			return
		}
		again, err := mixed.GraphParse[mixed.ShapeTerm](term.String())
		expect.NoError(t, err)
		expect.Equal(t, "text", again.String(), term.String())
	})
}
