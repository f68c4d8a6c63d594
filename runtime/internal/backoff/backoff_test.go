package backoff

import (
	"math"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
)

// step is an iteration in which each rule has so many matches. It returns the rules that were applied.
func step(b *Bans[string], updated bool, matches int, rules ...string) (applied string, withheld bool) {
	for _, rule := range b.Begin(rules) {
		if _, allowed := b.Limit(rule); allowed && b.Admit(rule, matches) {
			applied += rule
		}
	}
	return applied, b.End(rules, updated)
}

func TestEachBanDoublesTheLimitAndTheWait(t *testing.T) {
	b := &Bans[string]{MatchLimit: 1000, BanLength: 5}
	for _, want := range []struct{ limit, wait int }{{1000, 5}, {2000, 10}, {4000, 20}} {
		applied, withheld := step(b, true, want.limit, "a")
		expect.Equal(t, "applied at the limit", applied, "a")
		expect.Equal(t, "withheld at the limit", withheld, false)
		for range 1 + want.wait {
			applied, withheld = step(b, true, want.limit+1, "a")
			expect.Equal(t, "applied", applied, "")
			expect.Equal(t, "withheld", withheld, true)
		}
	}
}

func TestAnIdleIterationSkipsToTheNextRelease(t *testing.T) {
	b := &Bans[string]{MatchLimit: 10, BanLength: 3}
	step(b, true, 11, "a")
	step(b, false, 11, "a", "b")
	applied, _ := step(b, true, 11, "a", "b")
	expect.Equal(t, "applied", applied, "a")
}

func TestOnlyARulesOwnIterationsShortenItsWait(t *testing.T) {
	b := &Bans[string]{MatchLimit: 10, BanLength: 1}
	step(b, true, 11, "a")
	step(b, true, 1, "b")
	step(b, false, 1, "b")
	applied, _ := step(b, true, 1, "a")
	expect.Equal(t, "applied", applied, "")
}

func TestTheLimitDoesNotOverflow(t *testing.T) {
	b := &Bans[string]{MatchLimit: 3, BanLength: 1}
	for range 100 {
		step(b, false, math.MaxInt, "a")
	}
	limit, _ := b.Limit("a")
	expect.Equal(t, "the limit", limit, math.MaxInt/2)
}
