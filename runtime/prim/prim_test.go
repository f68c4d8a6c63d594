package prim

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
)

// The edge cases of each primitive are egglog programs, in gen/internal/prims.

const (
	vec int32 = iota
	set
	multiset
	dictionary
	fn
)

// newWorker returns a worker whose one function target appends to a Vec and gives its length.
func newWorker() *engine.Worker {
	ints := []engine.SortID{engine.SortID(engine.I64), engine.SortID(engine.I64)}
	return engine.New(&engine.Program{
		Contract: engine.NewestContract,
		Sorts: []engine.Sort{
			{Kind: engine.Vec, Args: ints}, {Kind: engine.Set, Args: ints}, {Kind: engine.MultiSet, Args: ints},
			{Kind: engine.Map, Args: ints}, {Kind: engine.Fn, Args: ints, HoldsIDs: true},
		},
		Targets: []engine.Target{{Table: -1, Captured: ints[:1]}},
		Primitives: []engine.Primitive{{Call: func(w *engine.Worker, args []uint32) (uint32, bool) {
			return uint32(Length(w, vec, VecPush(w, vec, args[0], args[1]))), true
		}}},
	}, engine.Options{}).Worker()
}

func TestKnownResultsAllocateNothing(t *testing.T) {
	w := newWorker()
	v, s, m := Sequence(w, vec, 1, 2), Normalized(w, set, 2, 1), MultiSetOf(w, multiset, 1, 1, 2)
	f, text := Sequence(w, fn, 0, v), w.Values.StringWord("a-b")
	three, large := BigInt(w, 3), BigInt(w, math.MinInt64)
	q, _ := BigRat(w, three, BigInt(w, -7))
	for name, call := range map[string]func(){
		"vec": func() { VecAppend(w, vec, VecPush(w, vec, v, 3), Sequence(w, vec, 4, 5)) },
		"set": func() { SetUnion(w, set, SetInsert(w, set, s, 0), Normalized(w, set, 9, 8, 9)) },
		"map": func() { MapInsert(w, dictionary, Normalized(w, dictionary, 5, 1, 4, 2), 3, 3) },
		"multiset": func() {
			MultiSetInsert(w, multiset, MultiSetIntersection(w, multiset, m, MultiSetOf(w, multiset, 2, 1)), 7)
		},
		"apply":   func() { Apply(w, fn, f, 7) },
		"vec-map": func() { VecMap(w, fn, vec, vec, f, v) },
		"string":  func() { StringConcat(w, text, IntToString(w, -12345), FloatToString(w, -1.2345678901234567e-300)) },
		"replace": func() { StringReplace(w, text, text, text) },
		"bigint":  func() { BigIntMul(w, BigIntAdd(w, large, large), BigInt(w, 5)) },
		"divide":  func() { BigIntDiv(w, large, three) },
		"bigrat":  func() { BigRatAdd(w, q, BigRatFloor(w, BigRatNeg(w, q))) },
	} {
		if allocations := testing.AllocsPerRun(10, call); allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}

func TestScratchSurvivesGrowthInANestedCall(t *testing.T) {
	w := newWorker()
	long := store(w).Intern(vec, make([]uint32, 5000))
	got, _ := VecMap(w, fn, vec, vec, Sequence(w, fn, 0, long), Sequence(w, vec, 1, 2, 3))
	if got != Sequence(w, vec, 5001, 5001, 5001) || len(w.Scratch) != 0 {
		t.Errorf("got %v, and %d words are still held", store(w).Contents(vec, got), len(w.Scratch))
	}
}

func TestRationalsAgreeWithBigRat(t *testing.T) {
	w, random := newWorker(), rand.New(rand.NewPCG(1, 2))
	part := func() int64 { return 1 + random.Int64N(1<<[]int{3, 31, 32}[random.IntN(3)]) }
	for name, op := range map[string]struct {
		interned func(w *engine.Worker, a, b uint32) (uint32, bool)
		exact    func(z, a, b *big.Rat) *big.Rat
	}{"+": {BigRatAdd, (*big.Rat).Add}, "-": {BigRatSub, (*big.Rat).Sub}, "*": {BigRatMul, (*big.Rat).Mul}, "/": {BigRatDiv, (*big.Rat).Quo}} {
		for range 2000 {
			x, y := big.NewRat(part(), part()), big.NewRat(-part(), part())
			a, b := bignum.Of(w.Values).BigRatWord(x), bignum.Of(w.Values).BigRatWord(y)
			if got, ok := op.interned(w, a, b); !ok || got != bignum.Of(w.Values).BigRatWord(op.exact(new(big.Rat), x, y)) {
				t.Fatalf("%v %s %v = %v, %v", x, name, y, bignum.Of(w.Values).BigRat(got), ok)
			}
		}
	}
}

func TestLongDecimalsReadBack(t *testing.T) {
	w := newWorker()
	text := w.Values.StringWord("-9" + strings.Repeat("0000000000000000000000123456789", 100))
	if n, ok := BigIntFromString(w, text); !ok || BigIntToString(w, n) != text {
		t.Errorf("got %v, %v", bignum.Of(w.Values).BigInt(n), ok)
	}
}
