package typed

import (
	"context"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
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

// BackOff returns the schedule that saturates a ruleset under the back-off scheduler.
func (g *Graph) BackOff(ruleset engine.RulesetID, matchLimit, banLength int) engine.Schedule {
	if matchLimit < 0 || banLength < 0 {
		panic(Misuse("BackOff has a negative match limit or ban length"))
	}
	s := g.Iterate(ruleset)
	s.Kind, s.MatchLimit, s.BanLength = engine.BackOff, matchLimit, banLength
	return s
}

// Until returns s with each of its iterations skipped once done, which may read the graph, reports true.
func (g *Graph) Until(s engine.Schedule, done func() bool) engine.Schedule {
	guard(&s, func() bool {
		defer g.Restore(g.Lend())
		return done()
	})
	return s
}

func guard(s *engine.Schedule, done func() bool) {
	switch inner := s.Done; {
	case s.Kind == engine.Iterate:
		*s = engine.Schedule{Kind: engine.Repeat, Times: 1, Done: done, Body: []engine.Schedule{*s}}
	case inner != nil:
		s.Done = func() bool { return done() || inner() }
	case s.Kind == engine.BackOff:
		s.Done = done
	default:
		for i := range s.Body {
			guard(&s.Body[i], done)
		}
	}
}

// Require panics unless something that must not be nil is present.
func Require(present bool, what string) {
	if !present {
		panic(Misuse("%s is nil", what))
	}
}

// Run runs a schedule. It follows Write.
func (g *Graph) Run(ctx context.Context, s engine.Schedule, limits runtime.Limits) (runtime.Report, error) {
	Require(ctx != nil, "the context")
	defer g.breakIfRunning()
	g.state = running
	report, err := g.db.Run(ctx, &s, limits)
	g.state = idle
	return report, err
}
