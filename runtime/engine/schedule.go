package engine

import (
	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/internal/backoff"
)

// ScheduleKind is the form of a Schedule.
type ScheduleKind uint8

// The forms of schedule.
const (
	Iterate  ScheduleKind = iota // one iteration of Ruleset, unless Until holds
	Sequence                     // Body once
	Repeat                       // Body at most Times times, while it updates
	Saturate                     // Body while it updates
	BackOff                      // Ruleset while it updates, with explosive rules banned for a while
)

// Schedule says which rulesets run, and how often.
type Schedule struct {
	Kind    ScheduleKind
	Ruleset RulesetID
	Until   *Query
	// Done, if set, is asked before each pass of Repeat, Saturate or BackOff, and ends it.
	Done  func() bool
	Times int64
	Body  []Schedule
	// The first match limit and ban length of BackOff. Zero means the default.
	MatchLimit, BanLength int
}

// follow runs a schedule and reports whether it updated the graph.
func (r *runner) follow(s *Schedule) bool {
	switch s.Kind {
	case Iterate:
		if s.Until != nil && r.db.Holds(s.Until) {
			r.saturated = false
			return false
		}
		return r.step(r.db.Program.Rulesets[s.Ruleset].Rules, nil)
	case Sequence:
		return r.followAll(s.Body)
	case BackOff:
		return r.backOff(s)
	}
	updated := false
	for pass := int64(0); (s.Kind == Saturate || pass < s.Times) && !r.done(s) && r.followAll(s.Body); pass++ {
		updated = true
	}
	return updated
}

func (r *runner) done(s *Schedule) bool {
	if r.interrupted() || s.Done != nil && s.Done() {
		r.saturated = false
		return true
	}
	return false
}

func (r *runner) followAll(body []Schedule) bool {
	updated := false
	for i := 0; i < len(body) && !r.interrupted(); i++ {
		updated = r.follow(&body[i]) || updated
	}
	r.saturated = r.saturated && !updated || r.saturated && len(body) == 1
	return updated
}

// step runs one iteration, if the limits allow.
func (r *runner) step(rules []RuleID, bans *backoff.Bans) bool {
	if limit := r.limits.Iterations; limit > 0 && r.tally.iterations >= limit && !r.interrupted() {
		r.limit = runtime.IterationLimit
	}
	if r.db.BeforeIteration != nil && !r.interrupted() {
		r.db.BeforeIteration(r.limits.Memory)
	}
	if !r.mayContinue() {
		return false
	}
	updated := r.iterate(rules, bans)
	r.tally.iterations++
	r.saturated = !updated
	r.tell()
	return updated
}

func (r *runner) backOff(s *Schedule) bool {
	rules := r.db.Program.Rulesets[s.Ruleset].Rules
	bans, updated := backoff.New(len(rules), s.MatchLimit, s.BanLength), false
	for !r.done(s) {
		bans.Withheld = false
		changed := r.step(rules, bans)
		if updated = updated || changed; !changed && !bans.Withheld {
			break
		}
		bans.Tick(changed)
	}
	return updated
}
