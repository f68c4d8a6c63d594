package engine_test

import (
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func TestSchedules(t *testing.T) {
	closure := mixed.ClosureRules
	reaches := func(to int64) func(*mixed.Graph) bool {
		return func(g *mixed.Graph) bool { return g.PathTable().Has(0, to) }
	}
	for name, c := range map[string]struct {
		schedule mixed.Schedule
		longest  int64
		stop     mixed.StopReason
	}{
		"one iteration":    {closure, 1, mixed.Finished},
		"combined":         {mixed.EverythingRules, 1, mixed.Finished},
		"sequence":         {mixed.Sequence(closure, closure), 2, mixed.Finished},
		"repeat":           {mixed.Repeat(3, closure), 3, mixed.Finished},
		"nested":           {mixed.Repeat(2, closure, mixed.Repeat(2, closure)), 6, mixed.Finished},
		"no repeats":       {mixed.Repeat(0, closure), 0, mixed.Finished},
		"negative repeat":  {mixed.Repeat(-1, closure), 0, mixed.Finished},
		"ample repeat":     {mixed.Repeat(1000, closure), 10, mixed.Saturated},
		"saturate":         {mixed.Saturate(closure), 10, mixed.Saturated},
		"until":            {mixed.Until(reaches(4), closure), 4, mixed.Finished},
		"until, never":     {mixed.Until(reaches(99), closure), 10, mixed.Saturated},
		"until, in a pass": {mixed.Until(reaches(3), closure, closure, mixed.GridRules), 3, mixed.Finished},
		"until, in a loop": {mixed.Until(reaches(4), mixed.Saturate(closure)), 4, mixed.Finished},
		"until, back-off":  {mixed.Until(reaches(4), mixed.BackOff(closure, 0, 0)), 4, mixed.Finished},
		"until, twice":     {mixed.Until(reaches(2), mixed.Until(reaches(5), closure)), 2, mixed.Finished},
		"until, then more": {mixed.Sequence(mixed.Until(reaches(2), closure), closure), 3, mixed.Finished},
		"back-off":         {mixed.BackOff(closure, 2, 1), 10, mixed.Saturated},
	} {
		t.Run(name, func(t *testing.T) {
			g := fixtures.Chain(10)
			fixtures.Run(t, g, c.schedule, fixtures.Unlimited, c.stop)
			expect.Equal(t, "has the longest path", reaches(c.longest)(g), c.longest > 0)
			expect.Equal(t, "has a longer one", reaches(c.longest+1)(g), false)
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
	report := fixtures.Run(t, g, arith.Until(folded, arith.DefaultRules), fixtures.Unlimited, arith.Finished)
	expect.Equal(t, "iterations", report.Iterations, 2)
	expect.Equal(t, "best", fixtures.Best(t, g, e), "(Num 14)")
}

func TestReportNamesRules(t *testing.T) {
	report := fixtures.Run(t, fixtures.Chain(4), mixed.Saturate(mixed.ClosureRules), fixtures.Unlimited, mixed.Saturated)
	var busy []mixed.RuleReport
	for _, rule := range report.Rules {
		if !strings.Contains(rule.Pos, ".egg:") {
			t.Errorf("%s is at %q", rule.Name, rule.Pos)
		}
		if rule.Time, rule.Pos = 0, ""; rule.Matches > 0 {
			busy = append(busy, rule)
		}
	}
	expect.Same(t, "rules", busy, []mixed.RuleReport{
		{Name: "base", Ruleset: "closure", Matches: 4, Rows: 4}, {Name: "step", Ruleset: "closure", Matches: 6, Rows: 6},
	})
	if len(report.Rules) == len(busy) {
		t.Error("the idle rules are missing")
	}
}

func TestFailedActionHasAPosition(t *testing.T) {
	g := mixed.New()
	g.ReadyTable().Insert()
	report, err := g.Run(t.Context(), mixed.FaultyRules, fixtures.Unlimited)
	expect.ErrorHas(t, err, "facts.egg:", "not now")
	expect.Equal(t, "stop reason", report.Stop, mixed.Failed)
	g.EdgeTable().Insert(1, 2)
	fixtures.Run(t, g, mixed.Saturate(mixed.ClosureRules), fixtures.Unlimited, mixed.Saturated)
}

func TestSecondRunMatchesOnlyWhatIsNew(t *testing.T) {
	const n = 100
	g, closure := fixtures.Chain(n), mixed.Saturate(mixed.ClosureRules)
	expect.Equal(t, "first matches", matches(fixtures.Run(t, g, closure, fixtures.Unlimited, mixed.Saturated)), n*(n+1)/2)
	expect.Equal(t, "matches with nothing new", matches(fixtures.Run(t, g, closure, fixtures.Unlimited, mixed.Saturated)), 0)
	g.EdgeTable().Insert(n, n+1)
	expect.Equal(t, "matches of one more edge", matches(fixtures.Run(t, g.Clone(), closure, fixtures.Unlimited, mixed.Saturated)), n+1)
	expect.Equal(t, "the same in the original", matches(fixtures.Run(t, g, closure, fixtures.Unlimited, mixed.Saturated)), n+1)
}

func TestBackOffLosesNoMatch(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 60
		g := p.graph(side, threads)
		fixtures.Run(t, g, mixed.BackOff(p.rules, 10, 2), mixed.Limits{Iterations: 1}, mixed.IterationLimit)
		if cells := g.CellTable().Len(); cells > 10 {
			t.Fatalf("a rule with a limit of 10 matches made %d cells", cells)
		}
		fixtures.Run(t, g, mixed.BackOff(p.rules, 10, 2), fixtures.Unlimited, mixed.Saturated)
		wantEachMatchOnce(t, g, side)
	})
}

func TestBackOffReachesTheSameFixedPoint(t *testing.T) {
	plain, patient := arith.New(), arith.New()
	fixtures.LongSum(plain, 6)
	fixtures.LongSum(patient, 6)
	fixtures.Run(t, plain, arith.Saturate(arith.RegroupRules), fixtures.Unlimited, arith.Saturated)
	fixtures.Run(t, patient, arith.BackOff(arith.RegroupRules, 20, 3), fixtures.Unlimited, arith.Saturated)
	// Each way to split each subset of two or more variables in two: 3^6 - 2*2^6 + 1.
	expect.Equal(t, "sums", plain.AddNodes().Len(), 602)
	expect.Equal(t, "sums under back-off", patient.AddNodes().Len(), 602)
}

func TestRulesHaveTheirLateGlobals(t *testing.T) {
	g := mixed.New()
	g.ReadyTable().Insert()
	fixtures.Run(t, g, mixed.Saturate(mixed.AnsweringRules), fixtures.Unlimited, mixed.Saturated)
	answer, _ := g.SumTable().Lookup("answer")
	expect.Equal(t, "answer", answer, 42)
	expect.Equal(t, "base", g.Globals().Base(), 40)
	expect.Equal(t, "items, of which $late is none", g.NamedNodes().Len(), 1)
}
