package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
	"github.com/joingen/joingen/runtime"
)

// product is a workload with one match for each pair of numbers below its side.
type product struct {
	name  string
	rules mixed.Ruleset
	fill  func(g *mixed.Graph, i int64)
}

var (
	grid = product{"grid", mixed.GridRules, func(g *mixed.Graph, i int64) {
		g.LeftTable().Insert(i)
		g.RightTable().Insert(i)
	}}
	wheel = product{"wheel", mixed.WheelRules, func(g *mixed.Graph, i int64) {
		g.HubTable().Insert(0)
		g.SpokeTable().Insert(0, i)
		g.RimTable().Insert(0, i)
	}}
	tags = product{"tags", mixed.TagsRules, func(g *mixed.Graph, i int64) {
		g.TaggedTable().Insert(i, g.Named(i))
		g.RightTable().Insert(i)
	}}
)

func (p product) graph(side int64, threads int) *mixed.Graph {
	g := mixed.New(mixed.WithThreads(threads))
	for i := range side {
		p.fill(g, i)
	}
	return g
}

func wantEachMatchOnce(t *testing.T, g *mixed.Graph, side int64) {
	t.Helper()
	expect.Equal(t, "cells", int64(g.CellTable().Len()), side*side)
	expect.Equal(t, "counts", int64(g.VisitsTable().Len()), side)
	for row := range g.VisitsTable().All() {
		expect.Equal(t, fmt.Sprint("matches applied for ", row.Arg0), row.Value, side)
	}
}

func eachProduct(t *testing.T, test func(t *testing.T, p product, threads int)) {
	for _, p := range []product{grid, wheel} {
		for _, threads := range []int{1, 3} {
			t.Run(fmt.Sprint(p.name, threads), func(t *testing.T) { test(t, p, threads) })
		}
	}
}

func TestIterationLimit(t *testing.T) {
	g := mixed.New()
	g.CounterTable().Insert(0)
	for round := range 3 {
		report := fixtures.Run(t, g, mixed.Saturate(mixed.CountUpRules), mixed.Limits{Iterations: 7}, mixed.IterationLimit)
		expect.Equal(t, "iterations", report.Iterations, 7)
		expect.Equal(t, "counters", g.CounterTable().Len(), 7*round+8)
		expect.Equal(t, "reported rows", report.Rows, g.NumRows())
	}
}

func TestRowLimitHoldsAndResumes(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 400
		g := p.graph(side, threads)
		var applied int64
		for limit := 1000; limit < side*side; limit *= 3 {
			applied += matches(fixtures.Run(t, g, mixed.Saturate(p.rules), mixed.Limits{Rows: limit}, mixed.RowLimit))
			if rows := g.NumRows(); rows > limit+limit/10 {
				t.Fatalf("%d rows under a limit of %d", rows, limit)
			}
			if g.CellTable().Len() == 0 {
				t.Fatal("the run made no progress")
			}
		}
		applied += matches(fixtures.Run(t, g, mixed.Saturate(p.rules), fixtures.Unlimited, mixed.Saturated))
		expect.Equal(t, "matches reported", applied, side*side)
		wantEachMatchOnce(t, g, side)
	})
}

func TestOneRowWithMillionsOfMatches(t *testing.T) {
	const side = 1500
	g := mixed.New()
	for i := range int64(side) {
		g.SpokeTable().Insert(0, i)
		g.RimTable().Insert(0, i)
	}
	fixtures.Run(t, g, mixed.Saturate(mixed.WheelRules), fixtures.Unlimited, mixed.Saturated)
	g.HubTable().Insert(0)
	for _, limit := range []int{10_000, 100_000, 1_000_000} {
		fixtures.Run(t, g, mixed.Saturate(mixed.WheelRules), mixed.Limits{Rows: limit}, mixed.RowLimit)
		if rows := g.NumRows(); rows > limit+limit/10 {
			t.Fatalf("%d rows under a limit of %d", rows, limit)
		}
	}
	fixtures.Run(t, g, mixed.Saturate(mixed.WheelRules), fixtures.Unlimited, mixed.Saturated)
	wantEachMatchOnce(t, g, side)
}

func TestFactsAddedBetweenLimits(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		side := int64(200)
		g := p.graph(side, threads)
		for limit := 2000; limit < 30_000; limit += 3000 {
			fixtures.Run(t, g, mixed.Saturate(p.rules), mixed.Limits{Rows: limit}, mixed.RowLimit)
			p.fill(g, side)
			side++
			g = g.Clone()
		}
		fixtures.Run(t, g, mixed.Saturate(p.rules), fixtures.Unlimited, mixed.Saturated)
		wantEachMatchOnce(t, g, side)
	})
}

// A union rewrites the row of the class that loses, so its matches are new
// again. Every other row must still match exactly once.
func TestUnionsBetweenLimits(t *testing.T) {
	t.Setenv("JOINGEN_DEBUG", "check")
	const side, steps = 200, 9
	g := tags.graph(side, 1)
	lost := map[int64]bool{}
	for step := range int64(steps) {
		fixtures.Run(t, g, mixed.Saturate(mixed.TagsRules), mixed.Limits{Rows: g.NumRows() + 3000}, mixed.RowLimit)
		for loser := steps + step; loser < side; loser += 2 * steps {
			lost[loser] = true
			expect.NoError(t, g.UnionItem(g.Named(step), g.Named(loser)))
		}
	}
	fixtures.Run(t, g, mixed.Saturate(mixed.TagsRules), fixtures.Unlimited, mixed.Saturated)
	expect.Equal(t, "cells", g.CellTable().Len(), side*side)
	expect.Equal(t, "rows about classes", g.OwnsTable().Len(), (side-len(lost))*side)
	for row := range g.VisitsTable().All() {
		if row.Value != side && (!lost[row.Arg0] || row.Value < side || row.Value > 2*side) {
			t.Fatalf("%d matches applied for %d, whose class lost a union: %t", row.Value, row.Arg0, lost[row.Arg0])
		}
	}
}

// The matches of the deleted row may or may not have been applied. Those of its twins all must be.
func TestDeletionBetweenLimits(t *testing.T) {
	const spokes, rims, least = 200, 3000, 199 * 3000
	g := mixed.New()
	for y := range int64(rims) {
		g.RimTable().Insert(0, y)
	}
	for x := range int64(spokes) {
		g.SpokeTable().Insert(0, x)
	}
	fixtures.Run(t, g, mixed.Saturate(mixed.TwinsRules), mixed.Limits{Rows: g.NumRows() + rims/2}, mixed.RowLimit)
	g.SpokeTable().Delete(0, 0)
	fixtures.Run(t, g, mixed.Saturate(mixed.TwinsRules), fixtures.Unlimited, mixed.Saturated)
	if visits, _ := g.VisitsTable().Lookup(0); visits < least || visits > spokes*rims {
		t.Errorf("%d matches applied, want %d to %d", visits, least, spokes*rims)
	}
}

func TestMemoryLimit(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side, limit = 450, 1 << 20
		g := p.graph(side, threads)
		fixtures.Run(t, g, mixed.Saturate(p.rules), mixed.Limits{Memory: limit}, mixed.MemoryLimit)
		if cells := g.CellTable().Len(); cells*8 > limit {
			t.Fatalf("%d cells of 8 bytes under a limit of %d", cells, limit)
		}
		fixtures.Run(t, g, mixed.Saturate(p.rules), fixtures.Unlimited, mixed.Saturated)
		wantEachMatchOnce(t, g, side)
	})
}

func TestALimitIsNeverSaturation(t *testing.T) {
	for _, schedule := range []mixed.Schedule{
		mixed.ClosureRules,
		mixed.Saturate(mixed.Saturate(mixed.ClosureRules)),
		mixed.Repeat(100, mixed.ClosureRules, mixed.GridRules),
		mixed.BackOff(mixed.ClosureRules, 0, 0),
	} {
		g := fixtures.Chain(50)
		fixtures.Run(t, g, schedule, mixed.Limits{Rows: 10}, mixed.RowLimit)
		fixtures.Run(t, g, schedule, mixed.Limits{Memory: 1}, mixed.MemoryLimit)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		report, err := g.Run(ctx, schedule, fixtures.Unlimited)
		expect.Equal(t, "error", err, context.Canceled)
		expect.Equal(t, "stop reason", report.Stop, mixed.Canceled)
		expect.Equal(t, "paths", g.PathTable().Len(), 0)
	}
}

func TestCancellationResumes(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 400
		g := p.graph(side, threads)
		for wait := 100 * time.Microsecond; ; wait += wait / 2 {
			ctx, cancel := context.WithTimeout(t.Context(), wait)
			report, err := g.Run(ctx, mixed.Saturate(p.rules), fixtures.Unlimited)
			cancel()
			if err == nil {
				expect.Equal(t, "last stop reason", report.Stop, mixed.Saturated)
				break
			}
			expect.Equal(t, "error", err, context.DeadlineExceeded)
			expect.Equal(t, "stop reason", report.Stop, mixed.Canceled)
		}
		wantEachMatchOnce(t, g, side)
	})
}

// The search has 10^12 candidates and no match, so only a check inside the join can end it.
func TestCancellationEndsAFruitlessJoin(t *testing.T) {
	for _, threads := range []int{1, 3} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := grid.graph(10_000, threads).Run(ctx, mixed.SearchRules, fixtures.Unlimited)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got error %v", err)
		}
	}
}

func TestProgress(t *testing.T) {
	g := fixtures.Chain(20)
	var last mixed.Progress
	calls := 0
	report := fixtures.Run(t, g, mixed.Saturate(mixed.ClosureRules), mixed.Limits{Progress: func(p mixed.Progress) {
		if p.Iterations < last.Iterations || p.Rows < last.Rows || p.Matches < last.Matches {
			t.Errorf("progress went from %+v back to %+v", last, p)
		}
		last = p
		calls++
	}}, mixed.Saturated)
	if calls < report.Iterations {
		t.Errorf("%d calls in %d iterations", calls, report.Iterations)
	}
	last.Elapsed = 0
	expect.Equal(t, "last progress", last, mixed.Progress{Iterations: 21, Rows: g.NumRows(), Matches: 20 * 21 / 2})
}

func TestLoadedGraphResumes(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 150
		g := p.graph(side, threads)
		origin := g.Globals().Origin()
		for _, limit := range []int{2000, 9000} {
			fixtures.Run(t, g, mixed.Saturate(p.rules), mixed.Limits{Rows: limit}, mixed.RowLimit)
			var saved bytes.Buffer
			expect.NoError(t, g.Save(&saved))
			loaded, err := mixed.Load(&saved, mixed.WithThreads(2))
			expect.NoError(t, err)
			expect.Equal(t, "rows", loaded.NumRows(), g.NumRows())
			g = loaded
		}
		fixtures.Run(t, g, mixed.Saturate(p.rules), fixtures.Unlimited, mixed.Saturated)
		wantEachMatchOnce(t, g, side)

		total, _ := g.SumTable().Lookup("start")
		expect.Equal(t, "a fact of the rule file", total, 1)
		expect.Equal(t, "global", g.Globals().Origin(), g.Named(0))
		fixtures.WantMisuse(t, "another graph", func() { g.FindItem(origin) })
	})
}

func matches(report runtime.Report) (total int64) {
	for _, rule := range report.Rules {
		total += rule.Matches
	}
	return total
}
