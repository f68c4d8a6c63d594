// Package backoff bans a rule whose matches exceed a limit, and doubles both the
// limit and the ban each time. A banned rule keeps its marks, and so loses no match.
package backoff

import "math"

// The numbers that egg and egglog start from.
const (
	DefaultMatchLimit = 1000
	DefaultBanLength  = 5
)

// Bans is an engine.Scheduler.
type Bans[Rule comparable] struct {
	MatchLimit, BanLength int
	Records               map[Rule]Record // of the rules that have been banned

	withheld bool // in this iteration, a rule with work was kept from running
}

// Record is how often a rule has been banned, and how many iterations it has yet to sit out.
type Record struct{ Bans, Wait int }

// Begin starts an iteration.
func (b *Bans[Rule]) Begin(rules []Rule) []Rule {
	b.withheld = false
	return rules
}

// Limit returns the match limit of a rule that has work, and whether it may run.
func (b *Bans[Rule]) Limit(rule Rule) (int, bool) {
	record := b.Records[rule]
	b.withheld = b.withheld || record.Wait > 0
	return doubled(b.MatchLimit, record.Bans), record.Wait == 0
}

// Admit bans a rule that has exceeded its limit.
func (b *Bans[Rule]) Admit(rule Rule, matches int) bool {
	bans := b.Records[rule].Bans
	if matches <= doubled(b.MatchLimit, bans) {
		return true
	}
	if b.Records == nil {
		b.Records = map[Rule]Record{}
	}
	b.Records[rule] = Record{bans + 1, doubled(b.BanLength, bans) + 1} // this iteration's End takes one
	b.withheld = true
	return false
}

// End ends an iteration. If it changed nothing, waiting is pointless and time skips to the next release.
func (b *Bans[Rule]) End(rules []Rule, updated bool) (withheld bool) {
	passed := math.MaxInt
	if updated {
		passed = 1
	}
	for _, rule := range rules {
		if wait := b.Records[rule].Wait; wait > 0 {
			passed = min(passed, wait)
		}
	}
	for _, rule := range rules {
		if record := b.Records[rule]; record.Wait > 0 {
			b.Records[rule] = Record{record.Bans, record.Wait - passed}
		}
	}
	return b.withheld
}

func doubled(n, times int) int {
	const most = math.MaxInt / 2
	if n > most>>times {
		return most
	}
	return n << times
}
