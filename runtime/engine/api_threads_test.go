package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

var ourFrame = regexp.MustCompile(`(?m)^(created by )?github.com/joingen/joingen/runtime/`)

// wantNoGoroutineLeft fails the test if, at its end, a goroutine is still in joingen's runtime.
func wantNoGoroutineLeft(t *testing.T) {
	t.Cleanup(func() {
		stacks := make([]byte, 1<<20)
		// A goroutine that has reported its end needs a moment more to exit.
		for range 1000 {
			stacks = stacks[:goruntime.Stack(stacks[:cap(stacks)], true)]
			if !ourFrame.Match(bytes.ReplaceAll(stacks, []byte("runtime/engine_test."), nil)) {
				return
			}
			time.Sleep(time.Millisecond)
		}
		t.Errorf("a goroutine outlived its call:\n%s", stacks)
	})
}

func TestNoGoroutineOutlivesACall(t *testing.T) {
	t.Setenv("JOINGEN_DEBUG", "eager")
	rows := make([]mixed.EdgeRow, 1000)
	for i := range rows {
		rows[i].From = int64(i)
	}
	for name, call := range map[string]func(*testing.T, *mixed.Graph){
		"run": func(t *testing.T, g *mixed.Graph) {
			fixtures.Run(t, g, mixed.Saturate(mixed.TagsRules), fixtures.Unlimited, mixed.Saturated)
		},
		"limit": func(t *testing.T, g *mixed.Graph) {
			fixtures.Run(t, g, mixed.Saturate(mixed.TagsRules), mixed.Limits{Rows: 999}, mixed.RowLimit)
		},
		"bulk":  func(_ *testing.T, g *mixed.Graph) { g.EdgeTable().InsertAll(rows) },
		"union": func(t *testing.T, g *mixed.Graph) { expect.NoError(t, g.UnionItem(g.Named(1), g.Named(2))) },
		"nodes": func(_ *testing.T, g *mixed.Graph) {
			for range g.NodesOfItem(g.Named(1)) {
			}
		},
		"save and load": func(t *testing.T, g *mixed.Graph) {
			var saved bytes.Buffer
			expect.NoError(t, g.Save(&saved))
			_, err := mixed.Load(&saved, mixed.WithThreads(4))
			expect.NoError(t, err)
		},
		"cancel": func(t *testing.T, g *mixed.Graph) {
			g.CounterTable().Insert(0)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := g.Run(ctx, mixed.Saturate(mixed.TagsRules, mixed.CountUpRules), mixed.Limits{Progress: func(mixed.Progress) { cancel() }})
			expect.Equal(t, "error", err, context.Canceled)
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
	sum := g.Mul(g.Num(2), fixtures.LongSum(g, 7))
	schedule := arith.Saturate(arith.RegroupRules, arith.DefaultRules)
	for _, limits := range []arith.Limits{{Rows: 700}, {Rows: 2000}, {Iterations: 1}} {
		report, err := g.Run(t.Context(), schedule, limits)
		expect.NoError(t, err)
		fmt.Fprintln(&out, report.Stop, report.Iterations, report.Rows, matches(report), fixtures.Best(t, g, sum))
		for node := range g.AddNodes().All() {
			fmt.Fprintln(&out, node)
		}
	}
	expect.NoError(t, g.WriteJSON(&out, sum))
	expect.NoError(t, g.Save(&out))
	return out.String()
}

func TestSameResultAtEveryThreadCount(t *testing.T) {
	for _, debug := range []string{"", "eager", "eager,check"} {
		// Checking collects garbage very eagerly, which renumbers classes.
		t.Setenv("JOINGEN_DEBUG", strings.TrimPrefix(debug, "eager"))
		want := history(t, 1)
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
	sum := fixtures.LongSum(base, 6)
	schedule := arith.Saturate(arith.RegroupRules)
	var group sync.WaitGroup
	for range 4 {
		g := base.Clone()
		group.Go(func() {
			_, runErr := g.Run(t.Context(), schedule, fixtures.Unlimited)
			_, cost, err := g.ExtractExpr(sum)
			if runErr != nil || err != nil || cost != 17 || g.AddNodes().Len() != 602 {
				t.Errorf("got errors %v and %v, cost %d and %d sums", runErr, err, cost, g.AddNodes().Len())
			}
		})
	}
	group.Wait()
	expect.Equal(t, "sums in the original", base.AddNodes().Len(), 5)
}
