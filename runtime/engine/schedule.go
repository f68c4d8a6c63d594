package engine

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/internal/join"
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

const (
	defaultMatchLimit = 1000
	defaultBanLength  = 5
)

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
func (r *runner) step(rules []RuleID, bans *backOff) bool {
	if limit := r.limits.Iterations; limit > 0 && r.tally.iterations >= limit && !r.interrupted() {
		r.limit = runtime.IterationLimit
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

// backOff bans a rule whose matches exceed a limit, and doubles both the limit
// and the ban each time. A banned rule keeps its marks, and so loses no match.
type backOff struct {
	rules                 []RuleID
	matchLimit, banLength int
	bans, waits           []int // by place in rules: bans so far, and iterations left to sit out
	withheld              bool  // a rule with work was kept from this iteration
}

func (r *runner) backOff(s *Schedule) bool {
	rules := r.db.Program.Rulesets[s.Ruleset].Rules
	b := &backOff{
		rules: rules, matchLimit: defaultMatchLimit, banLength: defaultBanLength,
		bans: make([]int, len(rules)), waits: make([]int, len(rules)),
	}
	if s.MatchLimit > 0 {
		b.matchLimit = s.MatchLimit
	}
	if s.BanLength > 0 {
		b.banLength = s.BanLength
	}
	updated := false
	for !r.done(s) {
		b.withheld = false
		changed := r.step(rules, b)
		if updated = updated || changed; !changed && !b.withheld {
			break
		}
		b.tick(changed)
	}
	return updated
}

// limit returns the match limit of the i-th rule, which has work, and whether it may run.
func (b *backOff) limit(i int) (int, bool) {
	if b == nil {
		return join.Unlimited, true
	}
	if b.waits[i] > 0 {
		b.withheld = true
		return 0, false
	}
	return doubled(b.matchLimit, b.bans[i]), true
}

func (b *backOff) ban(rule RuleID) {
	i := slices.Index(b.rules, rule)
	b.waits[i] = doubled(b.banLength, b.bans[i]) + 1 // this iteration's tick takes one
	b.bans[i]++
	b.withheld = true
}

// tick ends an iteration. If it changed nothing, waiting is pointless and time skips to the next release.
func (b *backOff) tick(changed bool) {
	passed := 1
	if !changed {
		passed = math.MaxInt
		for _, wait := range b.waits {
			if wait > 0 {
				passed = min(passed, wait)
			}
		}
	}
	for i, wait := range b.waits {
		b.waits[i] = max(0, wait-passed)
	}
}

func doubled(n, times int) int {
	const most = math.MaxInt / 2
	if n > most>>times {
		return most
	}
	return n << times
}
