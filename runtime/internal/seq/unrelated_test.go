package seq_test

import (
	"fmt"
	"testing"

	"github.com/joingen/joingen/internal/tablebench"
	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
)

// These benchmarks show what functions that a rule never touches cost it:
//
//	go test ./runtime/internal/seq -run '^$' -bench Unrelated -benchtime 200ms

func BenchmarkUnrelatedInsertLoop(b *testing.B) {
	for _, rows := range []int{1000, 100_000} {
		for _, unrelated := range []int{0, 200, 2000} {
			b.Run(fmt.Sprintf("rows=%d/unrelated=%d", rows, unrelated), func(b *testing.B) {
				iterate(b, "copy", "target", rows, unrelated)
			})
		}
	}
}

func BenchmarkUnrelatedTableAction(b *testing.B) {
	for _, unrelated := range []int{0, 200} {
		b.Run(fmt.Sprintf("rows=50000/unrelated=%d", unrelated), func(b *testing.B) {
			iterate(b, "act", "weight", 50_000, unrelated)
		})
	}
}

// iterate times one iteration of a ruleset over new facts, each of which adds a
// row to a table. Between iterations it deletes both, so that one graph serves
// throughout and the cost of making it leaves no trace in the caches.
func iterate(b *testing.B, ruleset, written string, rows, unrelated int) {
	db, facts := newDB(b, 1, unrelated), make([]uint32, rows)
	for i := range facts {
		facts[i] = uint32(i)
	}
	schedule := engine.Schedule{Kind: engine.Iterate, Ruleset: tablebench.RulesetNamed(ruleset)}
	source, table := tablebench.TableNamed("source"), &db.Tables[tablebench.TableNamed(written)]
	var emptied []engine.TableID
	for _, name := range []string{"source", "target", "weight", "Left", "Right"} {
		emptied = append(emptied, tablebench.TableNamed(name))
	}
	for b.Loop() {
		b.StopTimer()
		for _, t := range emptied {
			db.Remove(t, facts, rows)
		}
		commit(b, db)
		db.Insert(source, facts, rows)
		commit(b, db)
		before := table.Size()
		b.StartTimer()
		if _, err := db.Run(b.Context(), &schedule, runtime.Limits{}); err != nil || table.Size()-before != rows {
			b.Fatalf("added %d rows, want %d; error %v", table.Size()-before, rows, err)
		}
	}
}
