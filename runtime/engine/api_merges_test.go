package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/merges"
)

func pairsGraph(lefts, rights int64, threads int) *merges.Graph {
	g := merges.New(merges.WithThreads(threads))
	for x := range lefts {
		g.LeftTable().Insert(x)
	}
	for y := range rights {
		g.RightTable().Insert(y)
	}
	return g
}

func reloaded(t *testing.T, g *merges.Graph) *merges.Graph {
	t.Helper()
	var saved bytes.Buffer
	expect.NoError(t, g.Save(&saved))
	loaded, err := merges.Load(&saved)
	expect.NoError(t, err)
	return loaded
}

// The staged writes alone would take 50 MB.
func TestStagedWritesFollowRows(t *testing.T) {
	const lefts, rights, start = 30, 30_000, 7
	for _, threads := range []int{1, 3} {
		g := pairsGraph(lefts, rights, threads)
		for x := range int64(lefts) {
			expect.NoError(t, g.TotalTable().Set(x, start))
			expect.NoError(t, g.MixedTable().Set(x, start))
			expect.NoError(t, g.RenewedTable().Set(x, start))
			g.SeenTable().Insert(x)
			g.Slot(x)
		}
		g.GoneTable().Insert(1)
		oldSlots := []merges.Item{g.Slot(0), g.Slot(1)}
		fixtures.Run[merges.Schedule](t, g, merges.PairsRules, merges.Limits{Memory: 16 << 20, Rows: rights + 1000}, merges.Finished)

		kept, anew := int64(start), int64(0)
		for y := range int64(rights) {
			kept, anew = merges.Mix(kept, y), merges.Mix(anew, y)
		}
		for x := range int64(lefts) {
			total, _ := g.TotalTable().Lookup(x)
			expect.Equal(t, "sum", total, start+rights*(rights-1)/2)
			before, _ := g.TotalBeforeTable().Lookup(x)
			expect.Equal(t, "the sum that a later rule saw", before, start)
			mixed, _ := g.MixedTable().Lookup(x)
			expect.Equal(t, "merged in order", mixed, kept)
			renewed, _ := g.RenewedTable().Lookup(x)
			expect.Equal(t, fmt.Sprint("merged after a deletion of 1, at ", x), renewed, map[bool]int64{false: kept, true: anew}[x == 1])
			expect.Equal(t, "subsumed", g.NamedNodes().Subsumed(x), true)
			expect.Equal(t, "united", g.EqualItem(g.Slot(x), g.Named(2)), true)
		}
		expect.Equal(t, "rows not deleted", g.SeenTable().Len(), 0)
		expect.Equal(t, "the class of a kept row is united", g.EqualItem(oldSlots[0], g.Named(0)), true)
		expect.Equal(t, "the class of a deleted row is united", g.EqualItem(oldSlots[1], g.Named(0)), false)
	}
}

func TestErrorsOfEarlyMergesWaitForTheCommit(t *testing.T) {
	const rights = 50_000
	g := pairsGraph(2, rights, 1)
	expect.NoError(t, g.TotalTable().Set(0, math.MaxInt64))
	_, err := g.Run(t.Context(), merges.PairsRules, fixtures.Unlimited)
	expect.ErrorHas(t, err, "primitive + failed")
	total, _ := g.TotalTable().Lookup(1)
	expect.Equal(t, "the other sum", total, rights*(rights-1)/2)

	g = pairsGraph(2, rights, 1)
	expect.NoError(t, g.SameTable().Set(1, 5))
	_, err = g.Run(t.Context(), merges.PairsRules, fixtures.Unlimited)
	expect.ErrorHas(t, err, "(same 1) is 5 and cannot be set to 1")
}

func TestWritesThatMustWaitCountAsRows(t *testing.T) {
	const side = 300
	g := pairsGraph(side, side, 1)
	for stop := merges.RowLimit; stop == merges.RowLimit; {
		report, err := g.Run(t.Context(), merges.WeighingRules, merges.Limits{Rows: 10_000})
		expect.NoError(t, err)
		if stop = report.Stop; matches(report) > 11_000 {
			t.Fatalf("%d writes under a limit of 10000", matches(report))
		}
	}
	for row := range g.WeightedTable().All() {
		expect.Equal(t, "sum", row.Value, side*(side-1)/2)
	}
}

// Interning every intermediate value would take gigabytes.
func TestAssociativeMergesAreNotQuadratic(t *testing.T) {
	const rights = 60_000
	g := pairsGraph(0, rights, 1)
	fixtures.Run[merges.Schedule](t, g, merges.CollectRules, merges.Limits{Memory: 48 << 20}, merges.Finished)
	odd := slices.DeleteFunc(upTo(rights), func(y int64) bool { return y%2 == 0 })
	members, _ := g.MembersTable().Lookup(1)
	expect.Equal(t, "set is right", slices.Equal(members, odd), true)
	list, _ := g.ListTable().Lookup(1)
	expect.Equal(t, "vec is right", slices.Equal(list, odd), true)
	backward, _ := g.BackwardTable().Lookup(1)
	slices.Reverse(backward)
	expect.Equal(t, "backward vec is right", slices.Equal(backward, odd), true)
	text, _ := g.TextTable().Lookup(1)
	expect.Equal(t, "string is right", text == strings.Repeat("13579", rights/10), true)
	bag, _ := g.BagTable().Lookup(1)
	expect.Equal(t, "distinct elements", len(bag), len(odd))
	for i, entry := range bag {
		if want := map[bool]int64{true: 1 + rights/10, false: 1}[i < 5]; entry.Value != odd[i] || entry.Count != want {
			t.Fatalf("entry %d is %+v", i, entry)
		}
	}
}

func TestMemoryLimitHoldsInMerges(t *testing.T) {
	const rights, limit = 3000, 1 << 20
	for _, schedule := range []merges.Schedule{merges.PilingRules, merges.Sequence(merges.SpreadingRules, merges.CollapsingRules)} {
		g := pairsGraph(0, rights, 1)
		fixtures.Run(t, g, schedule, merges.Limits{Memory: limit}, merges.MemoryLimit)
		pile, _ := g.PileTable().Lookup(g.Named(0))
		if bytes := 2 * len(pile) * len(pile); bytes > limit+limit/5 || len(pile) < 2 {
			t.Fatalf("the merges made %d bytes of vecs under a limit of %d", bytes, limit)
		}
		for _, resumed := range []*merges.Graph{g.Clone(), reloaded(t, g), g} {
			fixtures.Run[merges.Schedule](t, resumed, merges.DefaultRules, fixtures.Unlimited, merges.Saturated)
			pile, _ = resumed.PileTable().Lookup(resumed.Named(0))
			expect.Equal(t, "every write is merged once, in order", slices.Equal(pile, upTo(rights)), true)
		}
	}
}

func TestMemoryLimitHoldsInABatch(t *testing.T) {
	const limit = 1 << 20
	g := pairsGraph(0, 2000, 1)
	fixtures.Run[merges.Schedule](t, g, merges.RangingRules, merges.Limits{Memory: limit}, merges.MemoryLimit)
	if n := g.RangeTable().Len(); n == 0 || n*2000*4 > limit+limit/5 {
		t.Fatalf("%d vecs of 8000 bytes under a limit of %d", n, limit)
	}
}

// runCancelled cancels at the first call of a Go primitive, each of which then takes a millisecond. It returns their number.
func runCancelled(t *testing.T, g *merges.Graph, rules merges.Ruleset) int64 {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls atomic.Int64
	hook := func() {
		cancel()
		calls.Add(1)
		time.Sleep(time.Millisecond)
	}
	merges.Hook.Store(&hook)
	defer merges.Hook.Store(nil)
	_, err := g.Run(ctx, rules, fixtures.Unlimited)
	expect.Equal(t, "error", err, context.Canceled)
	return calls.Load()
}

func TestCancellationHoldsInCostlyWork(t *testing.T) {
	const rights = 2000
	for _, rules := range []merges.Ruleset{merges.PilingRules, merges.ActingRules, merges.AskingRules} {
		g := pairsGraph(0, rights, 1)
		done := func() int {
			pile, _ := g.PileTable().Lookup(g.Named(0))
			return len(pile) + g.SeenTable().Len()
		}
		for range 3 {
			before := done()
			if calls := runCancelled(t, g, rules); calls > 200 {
				t.Errorf("%v: %d calls after the cancellation", rules, calls)
			}
			if g = reloaded(t, g); done() == before && rules != merges.AskingRules {
				t.Errorf("%v: a run did not advance", rules)
			}
		}
		fixtures.Run(t, g, merges.Saturate(rules), fixtures.Unlimited, merges.Saturated)
		expect.Equal(t, "results", done(), rights)
		if total, counted := g.TotalTable().Lookup(0); counted {
			expect.Equal(t, "matches applied", total, rights)
		}
	}
}

func TestALongPrimitiveIsInterruptedOnce(t *testing.T) {
	const steps = 400
	g := merges.New()
	g.LeftTable().Insert(steps + 1)
	if calls := runCancelled(t, g, merges.ReducingRules); calls > steps/2 || g.TotalTable().Len() > 0 {
		t.Errorf("%d calls after the cancellation, and %d writes", calls, g.TotalTable().Len())
	}
	expect.Equal(t, "calls of the retry", runCancelled(t, g, merges.ReducingRules), steps)
	total, _ := g.TotalTable().Lookup(0)
	expect.Equal(t, "matches applied", total, 1)
}

func TestAMergeAsData(t *testing.T) {
	long := merges.New().LongTable()
	expect.NoError(t, long.Set(0, 60))
	expect.NoError(t, long.Set(0, 3))
	expect.ErrorHas(t, long.Set(0, 0), "primitive / failed")
	value, _ := long.Lookup(0)
	expect.Equal(t, "value", value, 60/3+120)
}

func TestAClassThatKeepsLosingWins(t *testing.T) {
	const n = 1000
	g := merges.New()
	for i := range int64(n) {
		g.HoldsTable().Insert(merges.Items{g.Named(i)})
		g.Wrap(g.Named(i), i)
	}
	changes := 0
	for i := int64(n - 2); i >= 0; i-- {
		if i == n/2 {
			g = g.Clone()
		}
		leader := g.Named(n - 1)
		expect.NoError(t, g.UnionItem(leader, g.Named(i)))
		if g.Named(n-1) != leader {
			changes++
		}
	}
	if changes < 16 || changes > 100 {
		t.Errorf("the leader changed %d times", changes)
	}
	// The vec that is left is older than the leader of its element.
	g = reloaded(t, g)
	expect.Equal(t, "the one vec is there", g.HoldsTable().Len() == 1 && g.HoldsTable().Has(merges.Items{g.Named(5)}), true)
}
