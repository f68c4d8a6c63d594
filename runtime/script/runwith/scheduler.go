package runwith

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/backoff"
	"github.com/joingen/joingen/runtime/internal/join"
)

// scheduler is one back-off scheduler.
type scheduler struct {
	set    *set
	origin *scheduler // that it is a copy of, or itself
	bans   backoff.Bans[engine.RuleID]
	rules  []progress
}

// progress is how far a scheduler has got with a rule.
type progress struct {
	marks []uint32 // by atom; nil until it has searched
	queue []uint32 // frames that a ban holds back. The rule does not search while there are any.
	count int      // what they count as
}

func newScheduler(s *set, matchLimit, banLength int64) *scheduler {
	made := &scheduler{set: s, rules: make([]progress, len(s.db.Program.Rules))}
	made.bans.MatchLimit, made.bans.BanLength = int(min(matchLimit, math.MaxInt)), int(min(banLength, math.MaxInt))
	made.origin = made
	return made
}

func (s *scheduler) clone() *scheduler {
	clone := *s
	clone.bans.Records, clone.rules = maps.Clone(s.bans.Records), slices.Clone(s.rules)
	for i := range clone.rules {
		p := &clone.rules[i]
		p.marks, p.queue = slices.Clone(p.marks), slices.Clone(p.queue)
	}
	return &clone
}

// steers reports whether the scheduler finds matches itself. It cannot if the program has rules that wait
// for others or that keep :derived tables, since those go by the engine's marks. Its bans then work alone, as in the Go API.
func (s *scheduler) steers() bool { return s.set.db.Program.Deriver == nil }

// Begin does the work of the iteration, and leaves the engine no rule to run.
func (s *scheduler) Begin(rules []engine.RuleID) []engine.RuleID {
	if !s.steers() {
		return s.bans.Begin(rules)
	}
	uncounted, ok := s.runCounted(rules)
	for i := 0; i < len(uncounted) && ok; i++ {
		ok = s.runUncounted(uncounted[i])
	}
	return nil
}

// runCounted gives each rule its turn, but for those that it returns, whose matches are
// too many to count. Like the others below, it reports whether the iteration goes on.
func (s *scheduler) runCounted(rules []engine.RuleID) (uncounted []engine.RuleID, ok bool) {
	db := s.set.db
	defer db.BeginMatching()()
	jobs := make([][]*join.Job, len(rules))
	for i, id := range rules {
		if !s.searches(id) {
			continue
		}
		if jobs[i] = s.set.searchOf(id).plan(s.rules[id].marks); db.Halted(id) {
			return nil, false
		}
	}
	for i, id := range rules {
		if jobs[i] != nil {
			if queue, count, counted := s.set.searches[id].run(jobs[i]); !counted {
				uncounted = append(uncounted, id)
			} else if !s.enqueue(id, queue, count) {
				return nil, false
			}
		}
		if !s.decide(id) {
			return nil, false
		}
	}
	return uncounted, true
}

func (s *scheduler) runUncounted(id engine.RuleID) bool {
	defer s.set.db.BeginMatching()()
	queue, count := s.set.searches[id].runUncounted(s.set.db.Program.Rules[id].Reads, s.rules[id].marks)
	return s.enqueue(id, queue, count) && s.decide(id)
}

// searches reports whether a rule is free to search, and may have new matches. If it cannot have any, its search is done.
func (s *scheduler) searches(id engine.RuleID) bool {
	db, p := s.set.db, &s.rules[id]
	q := &db.Program.Rules[id].Query
	if !db.Rules[id].Active || q.Never || p.count > 0 {
		return false
	}
	if q.Reads && db.Program.Rules[id].Naive {
		p.marks = nil // its answers can change without a new row
	}
	fresh := p.marks == nil
	for i, atom := range q.Atoms {
		visible := db.Tables[atom.Table].Visible()
		if visible == 0 {
			p.marks = endsOf(db, q, p.marks)
			return false
		}
		fresh = fresh || p.marks[i] < visible
	}
	return fresh
}

// enqueue ends a rule's search, unless that was cut short.
func (s *scheduler) enqueue(id engine.RuleID, queue []uint32, count int) bool {
	db, p := s.set.db, &s.rules[id]
	if db.Halted(id) {
		return false
	}
	*p = progress{endsOf(db, &db.Program.Rules[id].Query, p.marks), queue, count}
	return true
}

// decide bans a rule or applies its queue.
func (s *scheduler) decide(id engine.RuleID) bool {
	p := &s.rules[id]
	if p.count == 0 || s.bans.Records[id].Wait > 0 {
		return true
	}
	if !s.bans.Admit(id, p.count) {
		record := s.bans.Records[id]
		record.Wait-- // here the iteration of the ban is part of it
		s.bans.Records[id] = record
		return true
	}
	queue := p.queue
	p.queue, p.count = nil, 0
	s.set.db.Apply(id, queue)
	return !s.set.db.Halted(id)
}

func (s *scheduler) Limit(id engine.RuleID) (int, bool) { return s.bans.Limit(id) }

func (s *scheduler) Admit(id engine.RuleID, matches int) bool { return s.bans.Admit(id, matches) }

// End lets an iteration pass. If it changed nothing, the rules that are not waiting
// are forgiven their bans, and the others skip the shortest of their waits.
func (s *scheduler) End(rules []engine.RuleID, updated bool) (withheld bool) {
	if !s.steers() {
		return s.bans.End(rules, updated)
	}
	if !updated {
		for _, id := range rules {
			if s.bans.Records[id].Wait > 0 {
				withheld = true
			} else {
				delete(s.bans.Records, id)
			}
		}
		s.bans.End(rules, false)
	}
	s.bans.End(rules, true)
	return withheld
}

// mostBans is more doublings than any limit but 0 can need.
const mostBans = 64

func (s *scheduler) Err() error {
	for _, record := range s.bans.Records {
		if record.Bans > mostBans {
			return errors.New("a rule has been banned for good, since doubling does not raise a :match-limit of 0")
		}
	}
	return nil
}
