package apitest

import (
	"testing"

	"github.com/joingen/joingen/internal/apitest/arith"
	"github.com/joingen/joingen/internal/apitest/facts"
)

func TestSchedules(t *testing.T) {
	closure := facts.ClosureRules
	reaches := func(to int64) func(*facts.Graph) bool {
		return func(g *facts.Graph) bool { return g.PathTable().Has(0, to) }
	}
	for name, c := range map[string]struct {
		schedule facts.Schedule
		longest  int64
		stop     facts.StopReason
	}{
		"one iteration":    {closure, 1, facts.Finished},
		"combined":         {facts.EverythingRules, 1, facts.Finished},
		"sequence":         {facts.Sequence(closure, closure), 2, facts.Finished},
		"repeat":           {facts.Repeat(3, closure), 3, facts.Finished},
		"nested":           {facts.Repeat(2, closure, facts.Repeat(2, closure)), 6, facts.Finished},
		"no repeats":       {facts.Repeat(0, closure), 0, facts.Finished},
		"negative repeat":  {facts.Repeat(-1, closure), 0, facts.Finished},
		"ample repeat":     {facts.Repeat(1000, closure), 10, facts.Saturated},
		"saturate":         {facts.Saturate(closure), 10, facts.Saturated},
		"until":            {facts.Until(reaches(4), closure), 4, facts.Finished},
		"until, never":     {facts.Until(reaches(99), closure), 10, facts.Saturated},
		"until, in a pass": {facts.Until(reaches(3), closure, closure, facts.GridRules), 3, facts.Finished},
		"until, in a loop": {facts.Until(reaches(4), facts.Saturate(closure)), 4, facts.Finished},
		"until, back-off":  {facts.Until(reaches(4), facts.BackOff(closure, 0, 0)), 4, facts.Finished},
		"until, twice":     {facts.Until(reaches(2), facts.Until(reaches(5), closure)), 2, facts.Finished},
		"until, then more": {facts.Sequence(facts.Until(reaches(2), closure), closure), 3, facts.Finished},
		"back-off":         {facts.BackOff(closure, 2, 1), 10, facts.Saturated},
	} {
		t.Run(name, func(t *testing.T) {
			g := chain(10)
			run(t, g, c.schedule, unlimited, c.stop)
			equal(t, "has the longest path", reaches(c.longest)(g), c.longest > 0)
			equal(t, "has a longer one", reaches(c.longest+1)(g), false)
		})
	}
}

func TestUntilMayExtract(t *testing.T) {
	g := arith.New()
	e := g.Mul(g.Num(2), g.Add(g.Num(3), g.Num(4)))
	folded := func(g *arith.Graph) bool {
		_, cost, err := g.ExtractExpr(e)
		return err == nil && cost == 2
	}
	report := run(t, g, arith.Until(folded, arith.DefaultRules), unlimited, arith.Finished)
	equal(t, "iterations", report.Iterations, 2)
	equal(t, "best", best(t, g, e), "(Num 14)")
}

func TestReportNamesRules(t *testing.T) {
	report := run(t, chain(4), facts.Saturate(facts.ClosureRules), unlimited, facts.Saturated)
	for i := range report.Rules {
		report.Rules[i].Time = 0
	}
	same(t, "rules", report.Rules, []facts.RuleReport{{Name: "base", Matches: 4}, {Name: "step", Matches: 6}})
}

func TestFailedActionHasAPosition(t *testing.T) {
	g := facts.New()
	g.ReadyTable().Insert()
	report, err := g.Run(t.Context(), facts.FaultyRules, unlimited)
	errorHas(t, err, "facts.egg:", "not now")
	equal(t, "stop reason", report.Stop, facts.Failed)
	g.EdgeTable().Insert(1, 2)
	run(t, g, facts.Saturate(facts.ClosureRules), unlimited, facts.Saturated)
}

func TestSecondRunMatchesOnlyWhatIsNew(t *testing.T) {
	const n = 100
	g, closure := chain(n), facts.Saturate(facts.ClosureRules)
	equal(t, "first matches", matches(run(t, g, closure, unlimited, facts.Saturated)), n*(n+1)/2)
	equal(t, "matches with nothing new", matches(run(t, g, closure, unlimited, facts.Saturated)), 0)
	g.EdgeTable().Insert(n, n+1)
	equal(t, "matches of one more edge", matches(run(t, g.Clone(), closure, unlimited, facts.Saturated)), n+1)
	equal(t, "the same in the original", matches(run(t, g, closure, unlimited, facts.Saturated)), n+1)
}

func TestBackOffLosesNoMatch(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 60
		g := p.graph(side, threads)
		run(t, g, facts.BackOff(p.rules, 10, 2), facts.Limits{Iterations: 1}, facts.IterationLimit)
		if cells := g.CellTable().Len(); cells > 10 {
			t.Fatalf("a rule with a limit of 10 matches made %d cells", cells)
		}
		run(t, g, facts.BackOff(p.rules, 10, 2), unlimited, facts.Saturated)
		wantEachMatchOnce(t, g, side)
	})
}

func TestBackOffReachesTheSameFixedPoint(t *testing.T) {
	plain, patient := arith.New(), arith.New()
	longSum(plain, 6)
	longSum(patient, 6)
	run(t, plain, arith.Saturate(arith.RegroupRules), unlimited, arith.Saturated)
	run(t, patient, arith.BackOff(arith.RegroupRules, 20, 3), unlimited, arith.Saturated)
	// Each way to split each subset of two or more variables in two: 3^6 - 2*2^6 + 1.
	equal(t, "sums", plain.AddNodes().Len(), 602)
	equal(t, "sums under back-off", patient.AddNodes().Len(), 602)
}

func TestRulesHaveTheirLateGlobals(t *testing.T) {
	g := facts.New()
	g.ReadyTable().Insert()
	run(t, g, facts.Saturate(facts.AnsweringRules), unlimited, facts.Saturated)
	answer, _ := g.SumTable().Lookup("answer")
	equal(t, "answer", answer, 42)
	equal(t, "base", g.Globals().Base(), 40)
	equal(t, "items, of which $late is none", g.NamedNodes().Len(), 1)
}
