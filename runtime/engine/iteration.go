package engine

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/internal/join"
)

// job is one run of a rule.
type job struct {
	*join.Job
	rule   RuleID
	resume *Resume // what is left of an interrupted run, if this job finishes one
	held   bool    // no action may run until its matches are known to be few enough
}

// iterate runs the rules once, commits, and reports whether anything was updated.
func (r *runner) iterate(rules []RuleID, bans Scheduler) bool {
	db := r.db
	db.queries.begin(db.pool != nil && slices.Equal(rules, r.lastRules))
	r.lastRules, r.jobs = rules, r.jobs[:0]
	if r.planRules(rules, bans); db.err == nil {
		r.execute(bans)
	}
	db.queries.end()
	updated, err := db.commit()
	if len(r.jobs) > 0 {
		r.tally.rebuild += r.lap()
	}
	if err != nil {
		r.err = err
	}
	if db.checks && Verify != nil {
		Verify(db)
	}
	return updated
}

// planRules first finishes interrupted runs. The others start after the first of
// those, so that a rule that always hits the limit cannot starve the rest.
func (r *runner) planRules(rules []RuleID, bans Scheduler) {
	db, first := r.db, 0
	for i, id := range rules {
		if p := &db.Rules[id]; p.Resume != nil && p.Active {
			if first == 0 {
				first = i + 1
			}
			r.planRule(id, r.marksOf(id), p.Resume, join.Unlimited)
		}
	}
	for i := range rules {
		if i += first; i >= len(rules) {
			i -= len(rules)
		}
		id := rules[i]
		p, q := &db.Rules[id], &db.Program.Rules[id].Query
		if !p.Active || q.Never {
			continue
		}
		marks := r.marksOf(id)
		if p.Resume != nil && !r.naive(id) {
			marks = nonNil(p.Resume.Ends)
		}
		if p.hasWork(db.Tables, q, marks) && db.err == nil {
			if bans == nil {
				r.planRule(id, marks, nil, join.Unlimited)
			} else if limit, allowed := bans.Limit(id); allowed {
				r.planRule(id, marks, nil, limit)
			}
		}
	}
}

func (r *runner) naive(id RuleID) bool { return r.db.options.Naive || r.db.Program.Rules[id].Naive }

// marksOf returns nil if the rule is to see everything.
func (r *runner) marksOf(id RuleID) []uint32 {
	if p := &r.db.Rules[id]; p.Ran && !r.naive(id) {
		return nonNil(p.Marks)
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

func (r *runner) planRule(id RuleID, marks []uint32, resume *Resume, most int) {
	db := r.db
	if len(r.jobs) == 0 {
		r.lap()
	}
	request := join.Request{Body: db.queries.ofRule(id), Marks: marks, Most: most}
	if resume != nil {
		request.Rest = &resume.Rest
	}
	r.jobs = append(r.jobs, job{db.queries.matcher.Add(request), id, resume, most != join.Unlimited})
	db.main.failIfAborted(db.Program.Rules[id].Pos, "in the query of this rule")
	r.tally.of(id).time += r.lap()
}

// execute matches and acts, job by job, until done or interrupted.
func (r *runner) execute(bans Scheduler) {
	for _, j := range r.jobs {
		if j.resume == nil && !r.db.queries.matcher.HasWork(j.Job) {
			r.db.Rules[j.rule].finish(j.Ends)
			continue
		}
		r.runJob(j, bans)
		if r.tally.of(j.rule).time += r.lap(); r.interrupted() {
			return
		}
	}
}

func (r *runner) runJob(j job, bans Scheduler) {
	db, s, matcher := r.db, &r.stream, &r.db.queries.matcher
	s.begin(r, j.rule)
	var applied multiset
	if j.resume != nil {
		if j.resume.Pending = s.applyPending(j.resume.Pending); r.interrupted() {
			return
		}
		applied = newMultiset(j.resume.Applied, s.width)
	}
	for frames, ok := matcher.Next(j.Job); ok; frames, ok = matcher.Next(j.Job) {
		if matcher.Marked {
			frames = applied.take(frames, false)
		}
		if s.Add(frames); !j.held {
			s.applyFullBatches()
		}
	}
	db.main.failIfAborted(s.rule.Pos, "in the query of this rule")
	if j.Exceeded {
		bans.Admit(j.rule, math.MaxInt)
		s.Drop() // a ban leaves the rule as if it had not run
		return
	}
	pending := s.finish(!j.held || bans.Admit(j.rule, s.Words/s.width))
	if progress := &db.Rules[j.rule]; db.incurable() || pending == nil && !matcher.HasWork(j.Job) {
		progress.finish(j.Ends)
	} else {
		progress.Resume = &Resume{matcher.Rest(j.Job), pending, applied.take(applied.all, true)}
	}
}
