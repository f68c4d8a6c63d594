package opt

import (
	"context"
	"flag"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/joingen/joingen/examples/ssaopt/ssa"
)

var functions = flag.Int("functions", 3000, "how many random functions to optimise")

var targets = []Target{
	{MaxShlAdd: 3, AndNot: true, Rotl: true, MulCost: 3, DivCost: 20},
	{MulCost: 1, DivCost: 2},
	{MaxShlAdd: 31, Rotl: true, MulCost: 10, DivCost: 40},
}

func TestRandomFunctionsKeepTheirResults(t *testing.T) {
	var optimizers []*Optimizer
	for _, target := range targets {
		optimizers = append(optimizers, NewOptimizer(target))
	}
	var before, after uint64
	made := map[ssa.Op]bool{}
	for seed := range *functions {
		random, o := rand.New(rand.NewPCG(uint64(seed), 0)), optimizers[seed%len(targets)]
		f := randomFunc(random, 6+random.IntN(60))
		better, err := o.Optimize(t.Context(), f)
		if err != nil {
			t.Fatalf("function %d: %v", seed, err)
		}
		if _, err := ssa.Parse(better.String()); err != nil {
			t.Fatalf("function %d is malformed: %v\n%s", seed, err, better)
		}
		for range 20 {
			args := [numArgs]uint64{randomNumber(random), randomNumber(random), random.Uint64(), random.Uint64()}
			if got, want := better.Run(args[:]...), f.Run(args[:]...); !slices.Equal(got, want) {
				t.Fatalf("function %d gives %x for %x, want %x\n%s\nbecame\n%s", seed, got, args, want, f, better)
			}
		}
		for _, in := range better.Code {
			if made[in.Op] = true; in.Op == ssa.ShlAdd && !o.target.canShlAdd(in.Imm) || in.Op == ssa.AndNot && !o.target.AndNot || in.Op == ssa.Rotl && !o.target.Rotl {
				t.Fatalf("function %d has a %s that its target lacks", seed, in.Op)
			}
		}
		if o.target.Cost(better) > o.target.Cost(f) {
			t.Fatalf("function %d has become dearer", seed)
		}
		before, after = before+o.target.Cost(f), after+o.target.Cost(better)
	}
	t.Logf("the cost went from %d to %d", before, after)
	if len(made) < ssa.NumOps || after > before*3/4 {
		t.Errorf("too little was optimised: the cost went from %d to %d, and %d kinds of instruction are left", before, after, len(made))
	}
}

// TestKnownBitsHoldAndFold checks each transfer function against the interpreter, on operands that are partly or wholly known.
func TestKnownBitsHoldAndFold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	transfers := binaryTransfers
	transfers[ssa.ShlAdd] = func(a, b Known) Known { return a.shlAdd(b, 3) }
	for op := range ssa.Op(ssa.NumOps) {
		transfer := transfers[op]
		if op.Operands() != 2 {
			continue
		}
		for range 5000 {
			w, a, b := Width(32<<random.IntN(2)), randomNumber(random), randomNumber(random)
			f := ssa.Func{Results: []ssa.Value{2}, Code: []ssa.Instr{
				{Op: ssa.Arg, Width: w}, {Op: ssa.Arg, Width: w, Imm: 1}, {Op: op, Width: w, Args: [3]ssa.Value{0, 1}, Imm: 3},
			}}
			partly := func(n uint64) Known {
				hidden := randomNumber(random)
				return unknown(w).with(^n&^hidden, n&^hidden)
			}
			want := exactly(w, f.Run(a, b)[0])
			if got := transfer(exactly(w, a), exactly(w, b)); got != want {
				t.Fatalf("%s.%d of %#x and %#x: got %#x, want %#x", op, w, a, b, got, want)
			}
			if ka, kb := partly(a), partly(b); transfer(ka, kb).meet(want) != want {
				t.Fatalf("%s of %#x and %#x: %#x contradicts %#x", op, ka, kb, transfer(ka, kb), want)
			}
		}
	}
}

// sample returns the functions that are measured, and what optimises number i of them.
func sample(tb testing.TB) (n int, optimize func(i int)) {
	random, o := rand.New(rand.NewPCG(2, 0)), NewOptimizer(targets[0])
	sample := make([]*ssa.Func, 200)
	for i := range sample {
		sample[i] = randomFunc(random, 50)
	}
	return len(sample), func(i int) {
		if _, err := o.Optimize(context.Background(), sample[i%len(sample)]); err != nil {
			tb.Fatal(err)
		}
	}
}

func TestAFunctionAllocatesLittle(t *testing.T) {
	n, optimize := sample(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range n {
		optimize(i)
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / uint64(n); each > 50_000 {
		t.Errorf("a function of 50 instructions allocates %d bytes", each)
	}
}

// BenchmarkOptimize takes a function of 50 instructions from its SSA form to the optimised one.
func BenchmarkOptimize(b *testing.B) {
	_, optimize := sample(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		optimize(i)
	}
}
