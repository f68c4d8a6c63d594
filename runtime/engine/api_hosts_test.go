package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func given(threads int, numbers ...int64) *mixed.Graph {
	g := mixed.New(mixed.WithThreads(threads))
	for _, n := range numbers {
		g.GivenTable().Insert(n)
	}
	return g
}

func upTo(n int64) (numbers []int64) {
	for i := range n {
		numbers = append(numbers, i)
	}
	return numbers
}

func TestPrimitivesOfEveryType(t *testing.T) {
	g := given(1, 3, 22)
	fixtures.Run(t, g, mixed.Saturate(mixed.DefaultRules), fixtures.Unlimited, mixed.Saturated)
	expect.Same(t, "halves", slices.Collect(g.HalvedTable().All()), []mixed.HalvedRow{{Arg0: 22, Value: 11}})
	expect.Same(t, "labels", slices.Collect(g.LabelTable().All()), []mixed.LabelRow{{Arg0: 3, Value: "3!"}, {Arg0: 22, Value: "22"}})
	expect.Same(t, "parities", slices.Collect(g.ParityTable().All()), []mixed.ParityRow{{Arg0: 3, Value: true}, {Arg0: 22}})
	root, _ := g.RootTable().Lookup(3)
	expect.Equal(t, "root", root, 5)
	factorial, _ := g.FactorialOfTable().Lookup(22)
	expect.Equal(t, "factorial", factorial.String(), "1124000727777607680000")
	inverse, _ := g.InverseOfTable().Lookup(22)
	expect.Equal(t, "inverse", inverse.String(), "1/22")
}

func TestPrimitiveInAMerge(t *testing.T) {
	divisors := mixed.New().DivisorTable()
	expect.NoError(t, divisors.SetAll([]mixed.DivisorRow{{Arg0: "d", Value: 12}, {Arg0: "d", Value: 18}}))
	if err := divisors.Set("d", -1); !errors.Is(err, mixed.ErrNegative) {
		t.Fatalf("got error %v", err)
	}
	divisor, _ := divisors.Lookup("d")
	expect.Equal(t, "divisor", divisor, 6)
}

func TestPrimitiveWithoutAResultFailsAnAction(t *testing.T) {
	report, err := given(1, 3).Run(t.Context(), mixed.HalvingRules, fixtures.Unlimited)
	expect.ErrorHas(t, err, "hosts.egg:", "half")
	expect.Equal(t, "stop reason", report.Stop, mixed.Failed)
}

func TestPrimitiveErrorStopsTheRun(t *testing.T) {
	var accepted []int
	for _, threads := range []int{1, 3} {
		numbers := upTo(100_000)
		numbers[70_000] = -1
		g := given(threads, numbers...)
		report, err := g.Run(t.Context(), mixed.Saturate(mixed.CheckingRules), fixtures.Unlimited)
		if !errors.Is(err, mixed.ErrNegative) {
			t.Fatalf("got error %v", err)
		}
		expect.ErrorHas(t, err, "hosts.egg:")
		expect.Equal(t, "stop reason", report.Stop, mixed.Failed)
		accepted = append(accepted, g.AcceptedTable().Len())

		g.GivenTable().Delete(-1)
		fixtures.Run(t, g, mixed.Saturate(mixed.CheckingRules), fixtures.Unlimited, mixed.Saturated)
		expect.Equal(t, "accepted in the end", g.AcceptedTable().Len(), len(numbers)-1)
	}
	expect.Equal(t, "rows accepted before the error, on three threads", accepted[1], accepted[0])
}

func setHook(body func(int64)) { mixed.Hook.Store(&body) }

func TestPanicInAPrimitiveReachesTheCaller(t *testing.T) {
	t.Setenv("JOINGEN_DEBUG", "eager")
	boom := errors.New("boom")
	for _, threads := range []int{1, 2, 8} {
		t.Run(fmt.Sprint(threads), func(t *testing.T) {
			wantNoGoroutineLeft(t)
			g := given(threads, upTo(300)...)
			setHook(func(n int64) {
				if n > 400 {
					panic(boom)
				}
			})
			err := expect.PanicOf(func() { _, _ = g.Run(t.Context(), mixed.CallingRules, fixtures.Unlimited) })
			if !errors.Is(err, boom) {
				t.Fatalf("got panic %v", err)
			}
			fixtures.WantMisuse(t, "must be Reset", func() { g.GivenTable().Len() })

			g.Reset()
			g.GivenTable().InsertAll([]mixed.GivenRow{{Arg0: 1}, {Arg0: 2}})
			fixtures.Run(t, g, mixed.Saturate(mixed.CallingRules), fixtures.Unlimited, mixed.Saturated)
			expect.Equal(t, "sums", g.AcceptedTable().Len(), 3)
		})
	}
}

func TestPrimitiveCannotUseTheGraph(t *testing.T) {
	t.Setenv("JOINGEN_DEBUG", "eager")
	for _, threads := range []int{1, 3} {
		g := given(threads, upTo(300)...)
		setHook(func(int64) { g.LabelTable().Lookup(1) })
		fixtures.WantMisuse(t, "from a primitive", func() { _, _ = g.Run(t.Context(), mixed.CallingRules, fixtures.Unlimited) })
	}
}

func TestNewPanicsIfAGlobalFails(t *testing.T) {
	mixed.Seed.Store(-1)
	defer mixed.Seed.Store(0)
	err := expect.PanicOf(func() { mixed.New() })
	if !errors.Is(err, mixed.ErrNegative) {
		t.Fatalf("got panic %v", err)
	}
	expect.ErrorHas(t, err, "hosts.egg:")
}

func TestLoadDefinesOnlyMissingGlobals(t *testing.T) {
	g := mixed.New()
	var with, without bytes.Buffer
	expect.NoError(t, g.Save(&with))
	fixtures.Run(t, g, mixed.Saturate(mixed.ForgettingRules), fixtures.Unlimited, mixed.Saturated)
	fixtures.WantMisuse(t, "$seed has been deleted", func() { g.Globals().Seed() })
	expect.NoError(t, g.Save(&without))

	mixed.Seed.Store(7)
	defer mixed.Seed.Store(0)
	for saved, want := range map[*bytes.Buffer]int64{&with: 0, &without: 7} {
		loaded, err := mixed.Load(saved)
		expect.NoError(t, err)
		expect.Equal(t, "seed", loaded.Globals().Seed(), want)
	}
}
