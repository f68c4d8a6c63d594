// Package runwith has the schedulers that a script makes with let-scheduler. They ban rules by
// the policy of package backoff, but treat matches as egglog-experimental does, so that tables
// grow as they do there: a scheduler has marks of its own, and the matches that got a rule
// banned wait in a queue, which is tested against the doubled limit when the ban ends.
//
// Only generated code may use this package: see the engine package's contract.
package runwith

import (
	"maps"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/script"
)

// set is the schedulers of one graph.
type set struct {
	db       *engine.DB
	equated  map[engine.RuleID][]engine.Reg
	current  map[int]*scheduler
	saved    []map[int]*scheduler // by Push
	searches []*search            // by rule, made on first use
}

// New returns what makes a graph's set of schedulers. Equated has the registers
// of each rule that count as used by its actions, though they are not in its frame.
func New(equated map[engine.RuleID][]engine.Reg) func(*engine.DB) script.Schedulers {
	return func(db *engine.DB) script.Schedulers {
		s := &set{db: db, equated: equated, current: map[int]*scheduler{}, searches: make([]*search, len(db.Program.Rules))}
		db.AfterCompaction = append(db.AfterCompaction, s.renumber)
		return s
	}
}

func (s *set) Start(slot int, matchLimit, banLength int64) {
	s.current[slot] = newScheduler(s, matchLimit, banLength)
}

func (s *set) Scheduler(slot int) script.Scheduler { return s.current[slot] }

func (s *set) Push() {
	saved := maps.Clone(s.current)
	for slot, original := range saved {
		saved[slot] = original.clone()
	}
	s.saved = append(s.saved, saved)
}

// Pop restarts the schedulers that were made since the Push, since their marks are gone.
func (s *set) Pop() {
	last := len(s.saved) - 1
	for slot, now := range s.current {
		if saved := s.saved[last][slot]; saved != nil && saved.origin == now.origin {
			s.current[slot] = saved
		} else {
			s.Start(slot, int64(now.bans.MatchLimit), int64(now.bans.BanLength))
		}
	}
	s.saved = slices.Delete(s.saved, last, last+1)
}

func (s *set) Visit(visit contents.Visitor) {
	for _, scheduler := range s.current {
		for id, p := range scheduler.rules {
			sorts := s.db.Program.Rules[id].Query.FrameSorts
			for i, word := range p.queue {
				p.queue[i] = visit(sorts[i%len(sorts)], word)
			}
		}
	}
}

// renumber moves the marks to where a compaction has put their rows.
func (s *set) renumber(id engine.TableID, live *engine.Ranks) {
	for _, scheduler := range s.current {
		for rule, p := range scheduler.rules {
			for i, mark := range p.marks {
				if s.db.Program.Rules[rule].Query.Atoms[i].Table == id {
					p.marks[i] = live.Rank(mark)
				}
			}
		}
	}
}
