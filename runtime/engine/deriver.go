package engine

// Deriver is package derive, which this file serves.
type Deriver interface {
	// Step stands in for an iteration of the rules that the scheduler, if any, has chosen among those that are running.
	Step(running, chosen []RuleID, scheduler Scheduler) (updated bool)
	// Lose follows the death of a row, other than in a rebuild.
	Lose(t *Table, row uint32)
	// Drops follows the death of rows in a rebuild, and reports whether they must not be written again.
	Drops(t *Table, rows []uint32) bool
	// Forget says that the rows that were lost no longer fit the graph.
	Forget()
}

func (r *runner) advance(running, chosen []RuleID, scheduler Scheduler) bool {
	if r.db.Deriver != nil {
		return r.db.Deriver.Step(running, chosen, scheduler)
	}
	return r.iterate(chosen, scheduler)
}

func (db *DB) forgetLosses() {
	if db.Deriver != nil {
		db.Deriver.Forget()
	}
}

// Iterate runs rules once, within a Step.
func (db *DB) Iterate(rules []RuleID, s Scheduler) (updated bool) { return db.runner.iterate(rules, s) }

// Bill moves the time of one rule in this run to another.
func (db *DB) Bill(from, to RuleID) {
	db.runner.tally.of(to).time += db.runner.tally.of(from).time
	db.runner.tally.of(from).time = 0
}

// Ended reports whether the run is over, and its error.
func (db *DB) Ended() (bool, *Error) { return db.runner.interrupted(), db.runner.err }

// Kill deletes a row at once. A commit must follow.
func (db *DB) Kill(t *Table, row uint32) {
	db.touch(t)
	db.noteChange(t, row, Dead)
	db.kill(t, row)
}

// Naive reports whether a rule matches everything in every iteration.
func (db *DB) Naive(r RuleID) bool { return db.runner.naive(r) }

// HasWork reports whether a rule may have matches that it has not applied.
func (db *DB) HasWork(r RuleID) bool {
	return db.Rules[r].Resume != nil || db.Rules[r].hasWork(db.Tables, &db.Program.Rules[r].Query, db.runner.marksOf(r))
}
