package seq_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/joingen/joingen/internal/testing/fixtures/tablebench"
	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
)

// These benchmarks show what functions that a rule never touches cost it:
//
//	go test ./runtime/internal/seq -run '^$' -bench Unrelated -benchtime 200x

func BenchmarkUnrelatedInsertLoop(b *testing.B) {
	for _, rows := range []int{1000, 100_000} {
		for _, unrelated := range []int{0, 200, 2000} {
			b.Run(fmt.Sprintf("rows=%d/unrelated=%d", rows, unrelated), func(b *testing.B) {
				compare(b, "copy", "target", rows, unrelated)
			})
		}
	}
}

func BenchmarkUnrelatedTableAction(b *testing.B) {
	for _, unrelated := range []int{0, 200} {
		b.Run(fmt.Sprintf("rows=50000/unrelated=%d", unrelated), func(b *testing.B) {
			compare(b, "act", "weight", 50_000, unrelated)
		})
	}
}

// compare reports the median time of an iteration, and its ratio to that in a
// program with no unrelated functions. The two take turns, so that drift in the
// machine's speed falls on both.
func compare(b *testing.B, ruleset, written string, rows, unrelated int) {
	plain, crowded := iteration(b, ruleset, written, rows, 0), iteration(b, ruleset, written, rows, unrelated)
	var baseline, times []time.Duration
	for b.Loop() {
		baseline, times = append(baseline, plain()), append(times, crowded())
	}
	b.ReportMetric(median(times), "ns/op")
	b.ReportMetric(median(times)/median(baseline), "ratio")
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// iteration returns a function that times one iteration of a ruleset over new
// facts, each of which adds a row to the written table.
func iteration(b *testing.B, ruleset, written string, rows, unrelated int) func() time.Duration {
	db, facts := newDB(b, 1, unrelated), make([]uint32, rows)
	for i := range facts {
		facts[i] = uint32(i)
	}
	schedule := engine.Schedule{Kind: engine.Iterate, Ruleset: tablebench.RulesetNamed(ruleset)}
	table := &db.Tables[tablebench.TableNamed(written)]
	return func() time.Duration {
		for _, name := range []string{"source", "target", "weight", "Left", "Right"} {
			deleteKeys(db, tablebench.TableNamed(name), facts, rows)
		}
		commit(b, db)
		db.Insert(tablebench.TableNamed("source"), facts, rows)
		commit(b, db)
		before, start := table.Size(), time.Now()
		_, err := db.Run(context.Background(), &schedule, runtime.Limits{})
		elapsed := time.Since(start)
		if err != nil || table.Size()-before != rows {
			b.Fatalf("added %d rows, want %d; error %v", table.Size()-before, rows, err)
		}
		return elapsed
	}
}
