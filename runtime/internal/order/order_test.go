package order_test

import (
	"context"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/order"
)

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func best(g zoo.Graph, sort string, word uint32) *extract.Term {
	g.Settle()
	return extract.New(g.DB, nil).Best(zoo.SortID(sort), word)
}

// sortedArgs returns the words of a container's arguments, once it is sorted.
func sortedArgs(g zoo.Graph, sort string, words ...uint32) (args []uint32) {
	term := best(g, sort, g.Container(sort, words...))
	expect.NoError(g.TB, order.Sort(term))
	for _, arg := range term.Nodes[len(term.Nodes)-1].Args {
		args = append(args, term.Nodes[arg].Value)
	}
	return args
}

func TestSetsSortByStructureAndNotByAge(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	scalars := func(s string, f float64, n, num int64) uint32 {
		v := g.Values
		return g.Make("Scalars", v.StringWord(s), v.FloatWord(f), 0, 0, bignum.Of(v).BigIntWord(big.NewInt(n)), bignum.Of(v).BigRatWord(big.NewRat(num, 1)))
	}
	last, nan := scalars("b", 0, 0, 0), scalars("a", math.NaN(), 0, 0)
	nine, two, one := scalars("a", 1, 9, 0), scalars("a", 1, 10, 2), scalars("a", 1, 10, 1)
	positive, negative := g.Make("Num", 1), g.Make("Num", g.Values.IntWord(-1))
	want := []uint32{negative, positive, one, two, nine, nan, last} // big numbers go by their digits
	same(t, "elements", sortedArgs(g, "ExprSet", last, nan, nine, two, one, positive, negative), want)

	long, short := g.Container("Ints", 1, 2), g.Container("Ints", 3)
	same(t, "sets of sets", sortedArgs(g, "Nested", long, short), []uint32{short, long})
}

func TestValuesAndCountsStayWithTheirKeys(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	two, one := g.Make("Num", 2), g.Make("Num", 1)
	late, early := g.Values.StringWord("zz"), g.Values.StringWord("aa")
	same(t, "map", sortedArgs(g, "Env", late, one, early, two), []uint32{early, two, late, one})

	bag := best(g, "Bag", g.Container("Bag", two, 7, 0, one, 5, 0))
	expect.NoError(t, order.Sort(bag))
	expect.Equal(t, "text", zoo.Printed(t, bag)[:20], "(multiset-of (Num 1)")
	same(t, "counts", bag.Nodes[len(bag.Nodes)-1].Counts, []uint64{5, 7})
}

func TestAContextStopsALongSort(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	elements := make([]uint32, 10_000)
	for i := range elements {
		elements[i] = uint32(i)
	}
	term := best(g, "Ints", g.Container("Ints", elements...))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	term.Context = ctx
	expect.Equal(t, "error", order.Sort(term), context.Canceled)
}
