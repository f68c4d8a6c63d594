package apitest

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/joingen/joingen/internal/apitest/facts"
)

// product is a workload with one match for each pair of numbers below its side.
type product struct {
	name  string
	rules facts.Ruleset
	fill  func(g *facts.Graph, i int64)
}

var (
	grid = product{"grid", facts.GridRules, func(g *facts.Graph, i int64) {
		g.LeftTable().Insert(i)
		g.RightTable().Insert(i)
	}}
	wheel = product{"wheel", facts.WheelRules, func(g *facts.Graph, i int64) {
		g.HubTable().Insert(0)
		g.SpokeTable().Insert(0, i)
		g.RimTable().Insert(0, i)
	}}
	tags = product{"tags", facts.TagsRules, func(g *facts.Graph, i int64) {
		g.TaggedTable().Insert(i, g.Named(i))
		g.RightTable().Insert(i)
	}}
)

func (p product) graph(side int64, threads int) *facts.Graph {
	g := facts.New(facts.WithThreads(threads))
	for i := range side {
		p.fill(g, i)
	}
	return g
}

func wantEachMatchOnce(t *testing.T, g *facts.Graph, side int64) {
	t.Helper()
	equal(t, "cells", int64(g.CellTable().Len()), side*side)
	equal(t, "counts", int64(g.VisitsTable().Len()), side)
	for row := range g.VisitsTable().All() {
		equal(t, fmt.Sprint("matches applied for ", row.Arg0), row.Value, side)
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
	g := facts.New()
	g.CounterTable().Insert(0)
	for round := range 3 {
		report := run(t, g, facts.Saturate(facts.CountUpRules), facts.Limits{Iterations: 7}, facts.IterationLimit)
		equal(t, "iterations", report.Iterations, 7)
		equal(t, "counters", g.CounterTable().Len(), 7*round+8)
		equal(t, "reported rows", report.Rows, g.NumRows())
	}
}

func TestRowLimitHoldsAndResumes(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 400
		g := p.graph(side, threads)
		var applied int64
		for limit := 1000; limit < side*side; limit *= 3 {
			applied += matches(run(t, g, facts.Saturate(p.rules), facts.Limits{Rows: limit}, facts.RowLimit))
			if rows := g.NumRows(); rows > limit+limit/10 {
				t.Fatalf("%d rows under a limit of %d", rows, limit)
			}
			if g.CellTable().Len() == 0 {
				t.Fatal("the run made no progress")
			}
		}
		applied += matches(run(t, g, facts.Saturate(p.rules), unlimited, facts.Saturated))
		equal(t, "matches reported", applied, side*side)
		wantEachMatchOnce(t, g, side)
	})
}

func TestOneRowWithMillionsOfMatches(t *testing.T) {
	const side = 1500
	g := facts.New()
	for i := range int64(side) {
		g.SpokeTable().Insert(0, i)
		g.RimTable().Insert(0, i)
	}
	run(t, g, facts.Saturate(facts.WheelRules), unlimited, facts.Saturated)
	g.HubTable().Insert(0)
	for _, limit := range []int{10_000, 100_000, 1_000_000} {
		run(t, g, facts.Saturate(facts.WheelRules), facts.Limits{Rows: limit}, facts.RowLimit)
		if rows := g.NumRows(); rows > limit+limit/10 {
			t.Fatalf("%d rows under a limit of %d", rows, limit)
		}
	}
	run(t, g, facts.Saturate(facts.WheelRules), unlimited, facts.Saturated)
	wantEachMatchOnce(t, g, side)
}

func TestFactsAddedBetweenLimits(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		side := int64(200)
		g := p.graph(side, threads)
		for limit := 2000; limit < 30_000; limit += 3000 {
			run(t, g, facts.Saturate(p.rules), facts.Limits{Rows: limit}, facts.RowLimit)
			p.fill(g, side)
			side++
			g = g.Clone()
		}
		run(t, g, facts.Saturate(p.rules), unlimited, facts.Saturated)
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
		run(t, g, facts.Saturate(facts.TagsRules), facts.Limits{Rows: g.NumRows() + 3000}, facts.RowLimit)
		for loser := steps + step; loser < side; loser += 2 * steps {
			lost[loser] = true
			must(t, g.UnionItem(g.Named(step), g.Named(loser)))
		}
	}
	run(t, g, facts.Saturate(facts.TagsRules), unlimited, facts.Saturated)
	equal(t, "cells", g.CellTable().Len(), side*side)
	equal(t, "rows about classes", g.OwnsTable().Len(), (side-len(lost))*side)
	for row := range g.VisitsTable().All() {
		if row.Value != side && (!lost[row.Arg0] || row.Value < side || row.Value > 2*side) {
			t.Fatalf("%d matches applied for %d, whose class lost a union: %t", row.Value, row.Arg0, lost[row.Arg0])
		}
	}
}

// The matches of the deleted row may or may not have been applied. Those of its twins all must be.
func TestDeletionBetweenLimits(t *testing.T) {
	const spokes, rims, least = 200, 3000, 199 * 3000
	g := facts.New()
	for y := range int64(rims) {
		g.RimTable().Insert(0, y)
	}
	for x := range int64(spokes) {
		g.SpokeTable().Insert(0, x)
	}
	run(t, g, facts.Saturate(facts.TwinsRules), facts.Limits{Rows: g.NumRows() + rims/2}, facts.RowLimit)
	g.SpokeTable().Delete(0, 0)
	run(t, g, facts.Saturate(facts.TwinsRules), unlimited, facts.Saturated)
	if visits, _ := g.VisitsTable().Lookup(0); visits < least || visits > spokes*rims {
		t.Errorf("%d matches applied, want %d to %d", visits, least, spokes*rims)
	}
}

func TestMemoryLimit(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side, limit = 450, 1 << 20
		g := p.graph(side, threads)
		run(t, g, facts.Saturate(p.rules), facts.Limits{Memory: limit}, facts.MemoryLimit)
		if cells := g.CellTable().Len(); cells*8 > limit {
			t.Fatalf("%d cells of 8 bytes under a limit of %d", cells, limit)
		}
		run(t, g, facts.Saturate(p.rules), unlimited, facts.Saturated)
		wantEachMatchOnce(t, g, side)
	})
}

func TestALimitIsNeverSaturation(t *testing.T) {
	for _, schedule := range []facts.Schedule{
		facts.ClosureRules,
		facts.Saturate(facts.Saturate(facts.ClosureRules)),
		facts.Repeat(100, facts.ClosureRules, facts.GridRules),
		facts.BackOff(facts.ClosureRules, 0, 0),
	} {
		g := chain(50)
		run(t, g, schedule, facts.Limits{Rows: 10}, facts.RowLimit)
		run(t, g, schedule, facts.Limits{Memory: 1}, facts.MemoryLimit)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		report, err := g.Run(ctx, schedule, unlimited)
		equal(t, "error", err, context.Canceled)
		equal(t, "stop reason", report.Stop, facts.Canceled)
		equal(t, "paths", g.PathTable().Len(), 0)
	}
}

func TestCancellationResumes(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 400
		g := p.graph(side, threads)
		for wait := 100 * time.Microsecond; ; wait += wait / 2 {
			ctx, cancel := context.WithTimeout(t.Context(), wait)
			report, err := g.Run(ctx, facts.Saturate(p.rules), unlimited)
			cancel()
			if err == nil {
				equal(t, "last stop reason", report.Stop, facts.Saturated)
				break
			}
			equal(t, "error", err, context.DeadlineExceeded)
			equal(t, "stop reason", report.Stop, facts.Canceled)
		}
		wantEachMatchOnce(t, g, side)
	})
}

// The search has 10^12 candidates and no match, so only a check inside the join can end it.
func TestCancellationEndsAFruitlessJoin(t *testing.T) {
	for _, threads := range []int{1, 3} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := grid.graph(10_000, threads).Run(ctx, facts.SearchRules, unlimited)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got error %v", err)
		}
	}
}

func TestProgress(t *testing.T) {
	g := chain(20)
	var last facts.Progress
	calls := 0
	report := run(t, g, facts.Saturate(facts.ClosureRules), facts.Limits{Progress: func(p facts.Progress) {
		if p.Iterations < last.Iterations || p.Rows < last.Rows || p.Matches < last.Matches {
			t.Errorf("progress went from %+v back to %+v", last, p)
		}
		last = p
		calls++
	}}, facts.Saturated)
	if calls < report.Iterations {
		t.Errorf("%d calls in %d iterations", calls, report.Iterations)
	}
	last.Elapsed = 0
	equal(t, "last progress", last, facts.Progress{Iterations: 21, Rows: g.NumRows(), Matches: 20 * 21 / 2})
}
