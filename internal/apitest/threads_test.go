package apitest

import (
	"bytes"
	"context"
	"fmt"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/joingen/joingen/internal/apitest/arith"
	"github.com/joingen/joingen/internal/apitest/facts"
)

// wantNoGoroutineLeft fails the test if, at its end, a goroutine is still in joingen's runtime.
func wantNoGoroutineLeft(t *testing.T) {
	t.Cleanup(func() {
		stacks := make([]byte, 1<<20)
		// A goroutine that has reported its end needs a moment more to exit.
		for range 1000 {
			stacks = stacks[:goruntime.Stack(stacks[:cap(stacks)], true)]
			if !bytes.Contains(stacks, []byte("joingen/runtime/")) {
				return
			}
			time.Sleep(time.Millisecond)
		}
		t.Errorf("a goroutine outlived its call:\n%s", stacks)
	})
}

func TestNoGoroutineOutlivesACall(t *testing.T) {
	t.Setenv("JOINGEN_DEBUG", "eager")
	rows := make([]facts.EdgeRow, 1000)
	for i := range rows {
		rows[i].From = int64(i)
	}
	for name, call := range map[string]func(*testing.T, *facts.Graph){
		"run": func(t *testing.T, g *facts.Graph) {
			run(t, g, facts.Saturate(facts.TagsRules), unlimited, facts.Saturated)
		},
		"limit": func(t *testing.T, g *facts.Graph) {
			run(t, g, facts.Saturate(facts.TagsRules), facts.Limits{Rows: 999}, facts.RowLimit)
		},
		"bulk":  func(_ *testing.T, g *facts.Graph) { g.EdgeTable().InsertAll(rows) },
		"union": func(t *testing.T, g *facts.Graph) { must(t, g.UnionItem(g.Named(1), g.Named(2))) },
		"nodes": func(_ *testing.T, g *facts.Graph) {
			for range g.NodesOfItem(g.Named(1)) {
			}
		},
		"save and load": func(t *testing.T, g *facts.Graph) {
			var saved bytes.Buffer
			must(t, g.Save(&saved))
			_, err := facts.Load(&saved, facts.WithThreads(4))
			must(t, err)
		},
		"cancel": func(t *testing.T, g *facts.Graph) {
			g.CounterTable().Insert(0)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := g.Run(ctx, facts.Saturate(facts.TagsRules, facts.CountUpRules), facts.Limits{Progress: func(facts.Progress) { cancel() }})
			equal(t, "error", err, context.Canceled)
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantNoGoroutineLeft(t)
			call(t, tags.graph(100, 4))
		})
	}
}

// history returns all that can be seen of a run that is stopped twice: ids, row order, reports and terms.
func history(t *testing.T, threads int) string {
	var out strings.Builder
	g := arith.New(arith.WithThreads(threads))
	sum := g.Mul(g.Num(2), longSum(g, 7))
	schedule := arith.Saturate(arith.RegroupRules, arith.DefaultRules)
	for _, limits := range []arith.Limits{{Rows: 700}, {Rows: 2000}, {Iterations: 1}} {
		report, err := g.Run(t.Context(), schedule, limits)
		must(t, err)
		fmt.Fprintln(&out, report.Stop, report.Iterations, report.Rows, matches(report), best(t, g, sum))
		for node := range g.AddNodes().All() {
			fmt.Fprintln(&out, node)
		}
	}
	must(t, g.WriteJSON(&out, sum))
	must(t, g.Save(&out))
	return out.String()
}

func TestSameResultAtEveryThreadCount(t *testing.T) {
	want := history(t, 1)
	for _, debug := range []string{"", "eager,check"} {
		t.Setenv("JOINGEN_DEBUG", debug)
		for _, threads := range []int{1, 2, 3, 8} {
			if history(t, threads) != want {
				t.Errorf("the result differs on %d threads with JOINGEN_DEBUG=%s", threads, debug)
			}
		}
	}
}

func TestGraphsAreIndependent(t *testing.T) {
	base := arith.New()
	sum := longSum(base, 6)
	schedule := arith.Saturate(arith.RegroupRules)
	var group sync.WaitGroup
	for range 4 {
		g := base.Clone()
		group.Go(func() {
			_, runErr := g.Run(t.Context(), schedule, unlimited)
			_, cost, err := g.ExtractExpr(sum)
			if runErr != nil || err != nil || cost != 17 || g.AddNodes().Len() != 602 {
				t.Errorf("got errors %v and %v, cost %d and %d sums", runErr, err, cost, g.AddNodes().Len())
			}
		})
	}
	group.Wait()
	equal(t, "sums in the original", base.AddNodes().Len(), 5)
}
