// Package backoff bans a rule whose matches exceed a limit, and doubles both the
// limit and the ban each time. A banned rule keeps its marks, and so loses no match.
package backoff

import (
	"cmp"
	"math"
)

const (
	defaultMatchLimit = 1000
	defaultBanLength  = 5
)

// Bans is the scheduler's state. It knows rules by their place in their ruleset.
type Bans struct {
	// Withheld means that a rule with work has been kept from running since the caller cleared it.
	Withheld bool

	matchLimit, banLength int
	bans, waits           []int // bans so far, and iterations left to sit out
}

// New returns the state for so many rules. Zero means the default match limit or ban length.
func New(rules, matchLimit, banLength int) *Bans {
	return &Bans{
		matchLimit: cmp.Or(matchLimit, defaultMatchLimit), banLength: cmp.Or(banLength, defaultBanLength),
		bans: make([]int, rules), waits: make([]int, rules),
	}
}

// Limit returns the match limit of a rule that has work, and whether it may run.
func (b *Bans) Limit(rule int) (int, bool) {
	if b.waits[rule] > 0 {
		b.Withheld = true
		return 0, false
	}
	return doubled(b.matchLimit, b.bans[rule]), true
}

// Ban bans a rule that has exceeded its limit.
func (b *Bans) Ban(rule int) {
	b.waits[rule] = doubled(b.banLength, b.bans[rule]) + 1 // this iteration's tick takes one
	b.bans[rule]++
	b.Withheld = true
}

// Tick ends an iteration. If it changed nothing, waiting is pointless and time skips to the next release.
func (b *Bans) Tick(changed bool) {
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
