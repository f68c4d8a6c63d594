package typed

import (
	"cmp"
	"context"
	"slices"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/backoff"
)

// RulesetName returns the egglog name of a ruleset.
func RulesetName(p *engine.Program, ruleset engine.RulesetID) string {
	if ruleset < 0 || int(ruleset) >= len(p.Rulesets) {
		return "(no such ruleset)"
	}
	return p.Rulesets[ruleset].Name
}

// Iterate returns the schedule of one iteration of a ruleset.
func (g *Graph) Iterate(ruleset engine.RulesetID) engine.Schedule {
	if ruleset < 0 || int(ruleset) >= len(g.pkg.Program.Rulesets) {
		panic(Misuse("there is no ruleset %d", ruleset))
	}
	return engine.Schedule{Kind: engine.Iterate, Ruleset: ruleset}
}

// Scheduler has the fields of the generated type. Its address names its bans in each graph.
type Scheduler struct{ MatchLimit, BanLength int }

type bans = backoff.Bans[engine.RuleID]

func (s Scheduler) configure(b bans) *bans {
	if s.MatchLimit < 0 || s.BanLength < 0 {
		panic(Misuse("a schedule has a negative match limit or ban length"))
	}
	b.MatchLimit, b.BanLength = cmp.Or(s.MatchLimit, backoff.DefaultMatchLimit), cmp.Or(s.BanLength, backoff.DefaultBanLength)
	return &b
}

// BackOff returns the schedule that saturates a ruleset, starting with no bans each time.
func (g *Graph) BackOff(ruleset engine.RulesetID, matchLimit, banLength int) engine.Schedule {
	s, none := g.Iterate(ruleset), Scheduler{matchLimit, banLength}.configure(bans{})
	s.Kind, s.Scheduler = engine.BackOff, func() engine.Scheduler { fresh := *none; return &fresh }
	return s
}

// Step returns the schedule of one iteration of a ruleset under the bans that a scheduler has in g.
func (g *Graph) Step(scheduler *Scheduler, ruleset engine.RulesetID) engine.Schedule {
	s := g.Iterate(ruleset)
	g.bans[scheduler] = scheduler.configure(*cmp.Or(g.bans[scheduler], &bans{}))
	s.Scheduler = func() engine.Scheduler { return g.bans[scheduler] }
	return s
}

// WithRulesOff returns s without the rules of the given names.
func (g *Graph) WithRulesOff(s engine.Schedule, names []string) engine.Schedule {
	p, off := g.pkg.Program, []string{}
	for _, name := range names {
		both := []string{name, name + "=>", name + "<="} // the rules of a birewrite
		if off = append(off, both...); !slices.ContainsFunc(g.pkg.Rules, func(r engine.RuleID) bool { return slices.Contains(both, p.Rules[r].Name) }) {
			panic(Misuse("there is no rule %q", name))
		}
	}
	eachStep(&s, func(step *engine.Schedule) {
		if step.Rules == nil {
			step.Rules = slices.Clone(p.Rulesets[step.Ruleset].Rules)
		}
		step.Rules = slices.DeleteFunc(step.Rules, func(r engine.RuleID) bool { return slices.Contains(off, p.Rules[r].Name) })
	})
	return s
}

// Until returns s with each of its iterations skipped once done, which may read the graph, reports true.
func (g *Graph) Until(s engine.Schedule, done func() bool) engine.Schedule {
	eachStep(&s, func(step *engine.Schedule) {
		inner := step.Done
		step.Done = func() bool {
			defer func(before state) { g.state = before }(g.state)
			g.state = reading
			defer g.detachCursors() // that the condition has left open
			return done() || inner != nil && inner()
		}
	})
	return s
}

// eachStep calls visit on the parts of s that name a ruleset.
func eachStep(s *engine.Schedule, visit func(*engine.Schedule)) {
	for i := range s.Body {
		eachStep(&s.Body[i], visit)
	}
	if s.Kind == engine.Iterate || s.Kind == engine.BackOff {
		visit(s)
	}
}

// Require panics unless something that must not be nil is present.
func Require(present bool, what string) {
	if !present {
		panic(Misuse("%s is nil", what))
	}
}

// Run runs a schedule. It follows Write.
func (g *Graph) Run(ctx context.Context, s engine.Schedule, limits runtime.Limits) (report runtime.Report, err error) {
	Require(ctx != nil, "the context")
	g.work(func() { report, err = g.db.Run(ctx, &s, limits) })
	return report, err
}
