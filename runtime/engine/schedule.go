package engine

import "github.com/joingen/joingen/runtime"

// ScheduleKind is the form of a Schedule.
type ScheduleKind uint8

// The forms of schedule.
const (
	Iterate  ScheduleKind = iota // one iteration of Ruleset, unless Until holds
	Sequence                     // Body once
	Repeat                       // Body at most Times times, while it updates
	Saturate                     // Body while it updates
	BackOff                      // Ruleset until an iteration updates nothing and holds nothing back
)

// Schedule says which rulesets run, and how often.
type Schedule struct {
	Kind    ScheduleKind
	Ruleset RulesetID
	Rules   []RuleID // if not nil, the only ones of Ruleset that run
	Until   *Query
	// Done, if set, is asked before an Iterate and each pass of a loop, and ends it.
	Done  func() bool
	Times int64
	Body  []Schedule
	// Scheduler, if set, is asked once each time that an Iterate or a BackOff starts.
	Scheduler func() Scheduler
}

// Scheduler holds back rules that have too many matches.
type Scheduler interface {
	// Begin returns the rules that take part in an iteration.
	Begin(rules []RuleID) []RuleID
	// Limit says whether a rule with new rows may look for matches, and past how many it gives up.
	Limit(rule RuleID) (most int, allowed bool)
	// Admit says whether those matches are applied. If the rule gave up, they count as math.MaxInt and
	// are found again later. Other refused ones wait in its Resume until it next takes part.
	Admit(rule RuleID, matches int) bool
	// End follows the commit, and reports whether any work was held back.
	End(rules []RuleID, updated bool) (withheld bool)
}

// follow runs a schedule and reports whether it updated the graph, or left work held back.
func (r *runner) follow(s *Schedule) bool {
	switch s.Kind {
	case Iterate:
		if s.Done != nil && r.done(s) || s.Until != nil && r.db.Holds(s.Until) {
			r.saturated = false
			return false
		}
		var scheduler Scheduler
		if s.Scheduler != nil {
			scheduler = s.Scheduler()
		}
		updated, withheld := r.step(s, scheduler)
		return updated || withheld
	case Sequence:
		return r.followAll(s.Body)
	case BackOff:
		scheduler, updated := s.Scheduler(), false
		for more := true; more && !r.done(s); {
			changed, withheld := r.step(s, scheduler)
			updated, more = updated || changed, changed || withheld
		}
		return updated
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
func (r *runner) step(s *Schedule, scheduler Scheduler) (updated, withheld bool) {
	if limit := r.limits.Iterations; limit > 0 && r.steps >= limit && !r.interrupted() {
		r.limit = runtime.IterationLimit
	}
	if r.db.BeforeIteration != nil && !r.interrupted() {
		r.db.BeforeIteration(r.limits.Memory)
	}
	if !r.mayContinue() {
		return false, false
	}
	rules := s.Rules
	if rules == nil {
		rules = r.db.Program.Rulesets[s.Ruleset].Rules
	}
	if scheduler == nil {
		updated = r.advance(rules, rules, nil)
	} else {
		updated = r.advance(rules, scheduler.Begin(rules), scheduler)
		withheld = scheduler.End(rules, updated)
	}
	r.steps++
	r.saturated = !updated && !withheld
	r.tell()
	return updated, withheld
}

// Halted reports whether a limit, or an error in a rule's query or actions, has ended the iteration.
// It and Apply serve a Scheduler that matches and applies rules in its Begin.
func (db *DB) Halted(rule RuleID) bool {
	db.main.failIfAborted(db.Program.Rules[rule].Pos, "in the query of this rule")
	db.runner.tally.of(rule).time += db.runner.lap()
	return db.runner.interrupted()
}

// Apply runs a rule's actions on frames, which may hold old ids.
func (db *DB) Apply(rule RuleID, frames []uint32) {
	db.runner.stream.begin(&db.runner, rule)
	db.runner.stream.applyPending(frames)
}
