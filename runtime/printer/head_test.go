package printer_test

import (
	"math/big"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/printer"
)

func TestValuesOfEachSortPrint(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	v, zero := g.Values, g.Make("Zero")
	for _, c := range []struct {
		sort string
		word uint32
		want string
	}{
		{"Expr", g.Make("Scalars", v.StringWord(`a"b`), v.FloatWord(2), 1, 0, bignum.Of(v).BigIntWord(big.NewInt(-3)), bignum.Of(v).BigRatWord(big.NewRat(1, 2))),
			`(Scalars "a\"b" 2.0 true () (from-string "-3") (bigrat (from-string "1") (from-string "2")))`},
		{"Exprs", g.Container("Exprs"), "(vec-empty)"},
		{"Exprs", g.Container("Exprs", zero), "(vec-of (Zero))"},
		{"Ints", g.Container("Ints", 1, v.IntWord(-1)), "(set-of -1 1)"},
		{"Bag", g.Container("Bag", zero, 2, 0), "(multiset-of (Zero) (Zero))"},
		{"Env", g.Container("Env"), "(map-of)"},
		{"Tagged", g.Container("Tagged", 1, zero), "(pair 1 (Zero))"},
	} {
		g.Settle()
		expect.Equal(t, c.sort, zoo.Printed(t, extract.New(g.DB, nil).Best(zoo.SortID(c.sort), c.word)), c.want)
	}
}

func TestAHugeMultiSetIsRefused(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	bag := g.Container("Bag", g.Make("Num", 1), 0, 1<<29) // its size in bytes is 2^64
	g.Settle()
	if new(printer.Printer).Prepare(extract.New(g.DB, nil).Best(zoo.SortID("Bag"), bag)) == nil {
		t.Error("2^61 elements were accepted for printing")
	}
}
