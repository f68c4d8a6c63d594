package backoff

import (
	"math"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
)

func TestEachBanDoublesTheLimitAndTheWait(t *testing.T) {
	b := New(1, 0, 0)
	for _, want := range []struct{ limit, wait int }{{1000, 5}, {2000, 10}, {4000, 20}} {
		limit, _ := b.Limit(0)
		expect.Equal(t, "the limit", limit, want.limit)
		b.Ban(0)
		waited := 0
		for ; waited < 100; waited++ {
			b.Tick(true)
			b.Withheld = false
			if _, allowed := b.Limit(0); allowed {
				break
			}
			expect.Equal(t, "withheld", b.Withheld, true)
		}
		expect.Equal(t, "iterations sat out", waited, want.wait)
	}
}

func TestAnIdleIterationSkipsToTheNextRelease(t *testing.T) {
	b := New(2, 10, 3)
	b.Ban(0)
	b.Tick(true)
	b.Ban(1)
	b.Tick(false)
	_, first := b.Limit(0)
	_, second := b.Limit(1)
	expect.Equal(t, "the earlier ban is over", first, true)
	expect.Equal(t, "the later ban is over", second, false)
}

func TestTheLimitDoesNotOverflow(t *testing.T) {
	b := New(1, 3, 1)
	for range 100 {
		b.Ban(0)
		b.Tick(false)
	}
	limit, _ := b.Limit(0)
	expect.Equal(t, "the limit", limit, math.MaxInt/2)
}
