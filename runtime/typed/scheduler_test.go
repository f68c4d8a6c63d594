package typed_test

import (
	"fmt"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

// fillGrid gives the rule "grid" 9 matches.
func fillGrid(g *mixed.Graph) *mixed.Graph {
	for i := range int64(3) {
		g.LeftTable().Insert(i)
		g.RightTable().Insert(i)
	}
	return g
}

// stepsToCells counts the runs of a schedule until the rule "grid" has fired.
func stepsToCells(t *testing.T, g *mixed.Graph, s mixed.Schedule) (steps int) {
	for ; g.CellTable().Len() == 0 && steps < 20; steps++ {
		fixtures.Run(t, g, s, fixtures.Unlimited, mixed.Finished)
	}
	return steps
}

func TestASchedulerKeepsItsBansInTheGraph(t *testing.T) {
	step := (&mixed.Scheduler{MatchLimit: 2, BanLength: 1}).Step(mixed.GridRules)
	g := fillGrid(mixed.New())
	fixtures.Run(t, g, step, fixtures.Unlimited, mixed.Finished)
	// The limits still to come are 4, 8 and 16.
	expect.Equal(t, "steps in a clone", stepsToCells(t, g.Clone(), step), 3)
	expect.Equal(t, "steps in another graph", stepsToCells(t, fillGrid(mixed.New()), step), 4)
	other := (&mixed.Scheduler{MatchLimit: 2, BanLength: 1}).Step(mixed.GridRules)
	expect.Equal(t, "steps of another scheduler", stepsToCells(t, g.Clone(), other), 4)
	g.Compact()
	expect.Equal(t, "steps after Compact", stepsToCells(t, g, step), 3)
	expect.Equal(t, "cells", g.CellTable().Len(), 9)
	fixtures.Run(t, g, step, fixtures.Unlimited, mixed.Saturated)
	g.Reset()
	expect.Equal(t, "steps after Reset", stepsToCells(t, fillGrid(g), step), 4)
}

func TestABannedRuleSitsOutWhileOthersRun(t *testing.T) {
	g := fillGrid(fixtures.Chain(4))
	step := (&mixed.Scheduler{MatchLimit: 5, BanLength: 2}).Step(mixed.EverythingRules)
	expect.Equal(t, "steps", stepsToCells(t, g, step), 4)
	expect.Equal(t, "paths", g.PathTable().Len(), 10)
}

func TestALoopOfStepsEndsOnlyAtTheFixedPoint(t *testing.T) {
	g := arith.New()
	fixtures.LongSum(g, 6)
	scheduler := &arith.Scheduler{MatchLimit: 20, BanLength: 3}
	loop := arith.Saturate(arith.Saturate(arith.DefaultRules), scheduler.Step(arith.RegroupRules))
	fixtures.Run(t, g, loop, fixtures.Unlimited, arith.Saturated)
	expect.Equal(t, "sums", g.AddNodes().Len(), 602)
}

func TestRulesThatAreOffCatchUpLater(t *testing.T) {
	closure, never := mixed.ClosureRules, func(*mixed.Graph) bool { return false }
	for _, s := range []mixed.Schedule{
		mixed.Saturate(closure),
		mixed.Until(never, mixed.Repeat(2, mixed.EverythingRules)),
		mixed.BackOff(closure, 1, 1),
		mixed.Saturate(new(mixed.Scheduler).Step(closure)),
		mixed.WithRulesOff(mixed.Saturate(closure), "grid"),
	} {
		t.Run(s.String(), func(t *testing.T) {
			g := fixtures.Chain(4)
			fixtures.Run(t, g, mixed.WithRulesOff(s, "base", "step"), fixtures.Unlimited, mixed.Saturated)
			expect.Equal(t, "paths with no rule", g.PathTable().Len(), 0)
			fixtures.Run(t, g, mixed.WithRulesOff(s, "step"), fixtures.Unlimited, mixed.Saturated)
			expect.Equal(t, "paths with one rule", g.PathTable().Len(), 4)
			fixtures.Run(t, g, s, fixtures.Unlimited, mixed.Saturated)
			expect.Equal(t, "paths with both", g.PathTable().Len(), 10)
		})
	}
}

func TestABirewriteGoesOffInBothDirections(t *testing.T) {
	g := arith.New()
	g.Add(g.Var("x"), g.Var("x"))
	g.Double(g.Var("y"))
	rows := g.NumRows()
	fixtures.Run(t, g, arith.WithRulesOff(arith.Saturate(arith.DoublingRules), "doubling"), fixtures.Unlimited, arith.Saturated)
	expect.Equal(t, "rows while it is off", g.NumRows(), rows)
	fixtures.Run(t, g, arith.Saturate(arith.DoublingRules), fixtures.Unlimited, arith.Saturated)
	expect.Equal(t, "rows once it is on", g.NumRows(), rows+2)
}

func TestMisusedSchedulesLeaveTheGraphUsable(t *testing.T) {
	g := fixtures.Chain(4)
	run := func(s mixed.Schedule) func() { return func() { _, _ = g.Run(t.Context(), s, fixtures.Unlimited) } }
	fixtures.WantMisuse(t, `there is no rule "stpe"`, run(mixed.WithRulesOff(mixed.ClosureRules, "stpe")))
	fixtures.WantMisuse(t, "negative", run((&mixed.Scheduler{BanLength: -1}).Step(mixed.ClosureRules)))
	fixtures.WantMisuse(t, "the scheduler is nil", func() { (*mixed.Scheduler)(nil).Step(mixed.ClosureRules) })
	fixtures.WantMisuse(t, "the schedule is nil", func() { mixed.WithRulesOff(nil) })
	fixtures.Run(t, g, mixed.Saturate(mixed.ClosureRules), fixtures.Unlimited, mixed.Saturated)
}

func TestSchedulesPrintAsWhatTheyAre(t *testing.T) {
	closure, grid := mixed.ClosureRules, mixed.GridRules
	for want, s := range map[string]mixed.Schedule{
		"closure": closure,
		"(seq)":   mixed.Sequence(),
		"(repeat 3 (saturate closure grid) (run))":                              mixed.Repeat(3, mixed.Saturate(closure, grid), mixed.DefaultRules),
		"(until <func> grid)":                                                   mixed.Until(func(*mixed.Graph) bool { return true }, grid),
		"(run-with (back-off :match-limit 1000 :ban-length 5) grid)":            new(mixed.Scheduler).Step(grid),
		"(saturate (run-with (back-off :match-limit 7 :ban-length 2) closure))": mixed.BackOff(closure, 7, 2),
		`(rules-off ["base" "step"] closure)`:                                   mixed.WithRulesOff(closure, "base", "step"),
	} {
		expect.Equal(t, "text", fmt.Sprint(s), want)
	}
}
