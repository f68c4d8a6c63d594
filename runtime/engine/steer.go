package engine

import "github.com/joingen/joingen/runtime/internal/join"

// Steering lets a Scheduler that keeps marks of its own match and apply rules, in its Begin.
type Steering struct {
	*join.Matcher
	db *DB
}

// Steer runs work as the start of an iteration.
func (db *DB) Steer(work func(Steering)) {
	db.queries.begin(false)
	defer db.queries.end()
	work(Steering{&db.queries.matcher, db})
}

// Body prepares a query for the matcher.
func (s Steering) Body(q *Query, reads bool) *join.Body { return s.db.main.Body(q, reads) }

// Halted reports whether a limit, or an error in a rule's query or actions, has ended the iteration.
func (s Steering) Halted(rule RuleID) bool {
	s.db.main.failIfAborted(s.db.Program.Rules[rule].Pos, "in the query of this rule")
	s.db.runner.tally.of(rule).time += s.db.runner.lap()
	return s.db.runner.interrupted()
}

// Apply runs a rule's actions on frames, which may hold old ids.
func (s Steering) Apply(rule RuleID, frames []uint32) {
	s.db.runner.stream.begin(&s.db.runner, rule)
	s.db.runner.stream.applyPending(frames)
}
