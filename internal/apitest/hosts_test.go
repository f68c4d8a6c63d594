package apitest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/apitest/hosts"
)

func given(threads int, numbers ...int64) *hosts.Graph {
	g := hosts.New(hosts.WithThreads(threads))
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
	run(t, g, hosts.Saturate(hosts.DefaultRules), unlimited, hosts.Saturated)
	same(t, "halves", slices.Collect(g.HalvedTable().All()), []hosts.HalvedRow{{Arg0: 22, Value: 11}})
	same(t, "labels", slices.Collect(g.LabelTable().All()), []hosts.LabelRow{{Arg0: 3, Value: "3!"}, {Arg0: 22, Value: "22"}})
	same(t, "parities", slices.Collect(g.ParityTable().All()), []hosts.ParityRow{{Arg0: 3, Value: true}, {Arg0: 22}})
	root, _ := g.RootTable().Lookup(3)
	equal(t, "root", root, 5)
	factorial, _ := g.FactorialOfTable().Lookup(22)
	equal(t, "factorial", factorial.String(), "1124000727777607680000")
	inverse, _ := g.InverseOfTable().Lookup(22)
	equal(t, "inverse", inverse.String(), "1/22")
}

func TestPrimitiveInAMerge(t *testing.T) {
	divisors := hosts.New().DivisorTable()
	must(t, divisors.SetAll([]hosts.DivisorRow{{Arg0: "d", Value: 12}, {Arg0: "d", Value: 18}}))
	if err := divisors.Set("d", -1); !errors.Is(err, hosts.ErrNegative) {
		t.Fatalf("got error %v", err)
	}
	divisor, _ := divisors.Lookup("d")
	equal(t, "divisor", divisor, 6)
}

func TestPrimitiveWithoutAResultFailsAnAction(t *testing.T) {
	report, err := given(1, 3).Run(t.Context(), hosts.HalvingRules, unlimited)
	errorHas(t, err, "hosts.egg:", "half")
	equal(t, "stop reason", report.Stop, hosts.Failed)
}

func TestPrimitiveErrorStopsTheRun(t *testing.T) {
	var accepted []int
	for _, threads := range []int{1, 3} {
		numbers := upTo(100_000)
		numbers[70_000] = -1
		g := given(threads, numbers...)
		report, err := g.Run(t.Context(), hosts.Saturate(hosts.CheckingRules), unlimited)
		if !errors.Is(err, hosts.ErrNegative) {
			t.Fatalf("got error %v", err)
		}
		errorHas(t, err, "hosts.egg:")
		equal(t, "stop reason", report.Stop, hosts.Failed)
		accepted = append(accepted, g.AcceptedTable().Len())

		g.GivenTable().Delete(-1)
		run(t, g, hosts.Saturate(hosts.CheckingRules), unlimited, hosts.Saturated)
		equal(t, "accepted in the end", g.AcceptedTable().Len(), len(numbers)-1)
	}
	equal(t, "rows accepted before the error, on three threads", accepted[1], accepted[0])
}

func setHook(body func(int64)) { hosts.Hook.Store(&body) }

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
			err := panicOf(func() { _, _ = g.Run(t.Context(), hosts.CallingRules, unlimited) })
			if !errors.Is(err, boom) {
				t.Fatalf("got panic %v", err)
			}
			wantMisuse(t, "must be Reset", func() { g.GivenTable().Len() })

			g.Reset()
			g.GivenTable().InsertAll([]hosts.GivenRow{{Arg0: 1}, {Arg0: 2}})
			run(t, g, hosts.Saturate(hosts.CallingRules), unlimited, hosts.Saturated)
			equal(t, "sums", g.AcceptedTable().Len(), 3)
		})
	}
}

func TestPrimitiveCannotUseTheGraph(t *testing.T) {
	t.Setenv("JOINGEN_DEBUG", "eager")
	for _, threads := range []int{1, 3} {
		g := given(threads, upTo(300)...)
		setHook(func(int64) { g.LabelTable().Lookup(1) })
		wantMisuse(t, "from a primitive", func() { _, _ = g.Run(t.Context(), hosts.CallingRules, unlimited) })
	}
}

func TestNewPanicsIfAGlobalFails(t *testing.T) {
	hosts.Seed.Store(-1)
	defer hosts.Seed.Store(0)
	err := panicOf(func() { hosts.New() })
	if !errors.Is(err, hosts.ErrNegative) {
		t.Fatalf("got panic %v", err)
	}
	errorHas(t, err, "hosts.egg:")
}

func TestLoadDefinesOnlyMissingGlobals(t *testing.T) {
	g := hosts.New()
	var with, without bytes.Buffer
	must(t, g.Save(&with))
	run(t, g, hosts.Saturate(hosts.ForgettingRules), unlimited, hosts.Saturated)
	wantMisuse(t, "$seed has been deleted", func() { g.Globals().Seed() })
	must(t, g.Save(&without))

	hosts.Seed.Store(7)
	defer hosts.Seed.Store(0)
	for saved, want := range map[*bytes.Buffer]int64{&with: 0, &without: 7} {
		loaded, err := hosts.Load(saved)
		must(t, err)
		equal(t, "seed", loaded.Globals().Seed(), want)
	}
}
