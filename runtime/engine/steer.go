package engine

// Main returns the worker that acts. This file serves a Scheduler that matches and applies rules in its Begin.
func (db *DB) Main() *Worker { return db.main }

// Halted reports whether a limit, or an error in a rule's query or actions, has ended the iteration.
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
