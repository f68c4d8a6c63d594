package engine

import "slices"

// iterate runs the rules once, commits, and reports whether anything was updated.
// With bans, the back-off scheduler decides which rules run.
func (r *runner) iterate(rules []RuleID, bans *backOff) bool {
	db := r.db
	if db.pool != nil {
		r.refreshAhead(rules)
	}
	r.planner.reset()
	r.planRules(rules, bans)
	if r.planner.count > 0 && db.err == nil {
		db.matching = true
		r.execute(bans)
		db.matching = false
		db.releaseRetired()
	}
	if r.planner.count > 0 {
		for _, w := range db.workers {
			w.endRound(!r.interrupted() && !r.overshot)
		}
	}
	updated, err := db.commit()
	if r.planner.count > 0 {
		r.tally.rebuild += r.lap()
	}
	if err != nil {
		r.err = err
	}
	if db.checks {
		db.verify()
	}
	return updated
}

// planRules first finishes interrupted runs. The others start after the first of
// those, so that a rule that always hits the limit cannot starve the rest.
func (r *runner) planRules(rules []RuleID, bans *backOff) {
	db, first := r.db, 0
	for i, id := range rules {
		if p := &db.rules[id]; p.resume != nil && p.active {
			if first == 0 {
				first = i + 1
			}
			r.planRule(id, r.marksOf(id), p.resume, 0)
		}
	}
	for i := range rules {
		if i += first; i >= len(rules) {
			i -= len(rules)
		}
		id := rules[i]
		p, q := &db.rules[id], &db.Program.Rules[id].Query
		if !p.active || q.Never {
			continue
		}
		marks := r.marksOf(id)
		if p.resume != nil && !r.naive(id) {
			marks = nonNil(p.resume.Ends)
		}
		if p.hasWork(db.Tables, q, marks) && db.err == nil {
			if limit, allowed := bans.limit(i); allowed {
				r.planRule(id, marks, nil, limit)
			}
		}
	}
}

func (r *runner) naive(id RuleID) bool { return r.db.options.Naive || r.db.Program.Rules[id].Naive }

// marksOf returns nil if the rule is to see everything.
func (r *runner) marksOf(id RuleID) []uint32 {
	if p := &r.db.rules[id]; p.ran && !r.naive(id) {
		return nonNil(p.marks)
	}
	return nil
}

// nonNil keeps the marks of a rule without atoms from reading as "never ran".
func nonNil(marks []uint32) []uint32 {
	if marks == nil {
		return []uint32{}
	}
	return marks
}

func (r *runner) planRule(id RuleID, marks []uint32, resume *Resume, hold int) {
	db, w := r.db, r.db.main
	if r.planner.count == 0 {
		r.lap()
	}
	rule := &db.Program.Rules[id]
	j := r.planner.newJob(db, db.shapeOf(id))
	j.rule, j.resume, j.hold = id, resume, hold
	if resume != nil {
		copy(j.ends, resume.Ends)
	}
	w.CanRead, w.CanWrite = rule.Reads, false
	r.planner.plan(w, j, marks)
	w.failIfAborted(rule.Pos, "in the query of this rule")
	r.tally.of(id).time += r.lap()
}

// execute matches and acts, job by job, until done or interrupted.
func (r *runner) execute(bans *backOff) {
	r.ahead.begin(r.db.pool, r.planner.tasks)
	r.overshot = false
	first := 0
	for _, j := range r.planner.jobs[:r.planner.count] {
		if first == j.endTask && j.resume == nil {
			r.db.rules[j.rule].finish(j.ends)
			continue
		}
		r.runJob(j, first)
		first = j.endTask
		r.tally.of(j.rule).time += r.lap()
		if r.stream.banned {
			r.db.stop.And(^halted)
			r.overshot = true
			bans.ban(j.rule)
		}
		if r.interrupted() {
			return
		}
	}
}

func (r *runner) runJob(j *job, first int) {
	db, s := r.db, &r.stream
	progress, rule := &db.rules[j.rule], &db.Program.Rules[j.rule]
	out := s.begin(r, j)
	if j.resume != nil {
		if s.applyPending(j.resume); s.cut {
			j.resume.Pending = s.pending
			return
		}
	}
	for i := first; i < j.endTask; i++ {
		t := &r.planner.tasks[i]
		for lo, n := 0, t.units(); lo < n; lo += t.chunk {
			hi := min(lo+t.chunk, n)
			s.beginChunk(out, t)
			if frames, took, ok := r.ahead.take(db, i, lo); ok {
				r.tally.of(j.rule).time += took
				r.lapStart += r.ahead.waited
				out = s.feed(out, frames)
			} else {
				out = db.main.match(t, lo, hi, out)
			}
			db.main.failIfAborted(rule.Pos, "in the query of this rule")
			if db.stop.Load() != 0 {
				r.suspend(j, s.interrupt(out, t, lo, hi))
				return
			}
			out = s.endChunk(out)
			db.releaseRetired()
		}
	}
	s.collect()
	if s.apply(out); s.cut {
		r.suspend(j, &Resume{Variant: len(j.ends) + 1, Start: -1, Pending: s.pending})
		return
	}
	progress.finish(j.ends)
}

// suspend records where a job stopped. An error that a retry cannot cure ends the
// rule's run instead, as in egglog, and a ban leaves the rule as if it had not run.
func (r *runner) suspend(j *job, resume *Resume) {
	progress := &r.db.rules[j.rule]
	switch err := r.db.err; {
	case r.stream.banned:
	case err != nil && (err.Cause == nil || !r.resumable):
		progress.finish(j.ends)
	default:
		resume.Ends = slices.Clone(j.ends)
		progress.resume = resume
	}
}

// Holds reports whether a query has a match. An error counts as none.
func (db *DB) Holds(q *Query) bool {
	defer db.pool.Stop()
	for _, atom := range q.Atoms {
		if db.Tables[atom.Table].visible == 0 {
			return false
		}
	}
	if q.Never {
		return false
	}
	if db.queries[q] == nil {
		if db.queries == nil {
			db.queries = map[*Query]*shape{}
		}
		db.queries[q] = db.newShape(q)
	}
	w, p := db.main, &db.runner.planner
	p.reset()
	w.CanWrite = false
	p.plan(w, p.newJob(db, db.queries[q]), nil)
	found := false
	for i := range p.tasks {
		t := &p.tasks[i]
		w.prepare(t)
		for lo, n := 0, t.units(); lo < n && !found && !w.Stopped(); lo += t.chunk {
			found = w.sequencer.match(t, w.starts(t, lo, min(lo+t.chunk, n)), &sink{})
		}
	}
	w.endRound(true)
	w.CanWrite, w.aborted = true, nil
	db.stop.And(^halted)
	return found
}
