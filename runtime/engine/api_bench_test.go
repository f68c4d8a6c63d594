package engine_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

// BenchmarkSmallGraph is a compiler's use: one small graph for each expression.
func BenchmarkSmallGraph(b *testing.B) {
	g, schedule, ctx := arith.New(), arith.Saturate(arith.DefaultRules), context.Background()
	b.ReportAllocs()
	for b.Loop() {
		g.Reset()
		e := g.Mul(g.Num(2), g.Add(g.Var("x"), g.Num(3)))
		report, runErr := g.Run(ctx, schedule, fixtures.Unlimited)
		_, cost, err := g.ExtractExpr(e)
		if runErr != nil || err != nil || report.Stop != arith.Saturated || cost != 8 {
			b.Fatal(runErr, err, report.Stop, cost)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		arith.New().Num(1)
	}
}

// BenchmarkCancellation reports the time from a cancellation to the return of Run, and to the end of matching.
func BenchmarkCancellation(b *testing.B) {
	search := product{"search", mixed.SearchRules, grid.fill}
	for _, p := range []product{search, grid, wheel} {
		for _, threads := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/threads=%d", p.name, threads), func(b *testing.B) {
				var returns, stops []time.Duration
				for b.Loop() {
					g := p.graph(20_000, threads)
					ctx, cancel := context.WithCancel(b.Context())
					canceled := make(chan time.Time, 1)
					time.AfterFunc(100*time.Millisecond, func() {
						canceled <- time.Now()
						cancel()
					})
					report, err := g.Run(ctx, p.rules, fixtures.Unlimited)
					latency := time.Since(<-canceled)
					expect.Equal(b, "error", err, context.Canceled)
					returns, stops = append(returns, latency), append(stops, latency-report.Rebuild)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(slices.Max(stops).Seconds()*1000, "worst-ms-to-stop")
				b.ReportMetric(slices.Max(returns).Seconds()*1000, "worst-ms-to-return")
			})
		}
	}
}

const million = 1_000_000

// BenchmarkCommitMillion reports the commit of a million new rows and a million merges.
func BenchmarkCommitMillion(b *testing.B) {
	var commit time.Duration
	for b.Loop() {
		commit += fixtures.Run[mixed.Schedule](b, grid.graph(1000, 1), mixed.GridRules, fixtures.Unlimited, mixed.Finished).Rebuild
	}
	b.ReportMetric(commit.Seconds()*1000/float64(b.N), "commit-ms")
}

// BenchmarkRebuildMillion times a union that rewrites a million rows.
func BenchmarkRebuildMillion(b *testing.B) {
	base := arith.New()
	x, y := base.Var("x"), base.Var("y")
	for i := range int64(million) {
		base.Add(y, base.Num(i))
	}
	for b.Loop() {
		b.StopTimer()
		g := base.Clone()
		b.StartTimer()
		expect.NoError(b, g.UnionExpr(x, y))
	}
}

func BenchmarkLoadMillion(b *testing.B) {
	rows := make([]mixed.EdgeRow, million)
	for i := range rows {
		rows[i] = mixed.EdgeRow{From: int64(i), To: int64(i / 3)}
	}
	b.Run("Insert", func(b *testing.B) {
		for b.Loop() {
			edges := mixed.New().EdgeTable()
			for _, row := range rows {
				edges.Insert(row.From, row.To)
			}
			expect.Equal(b, "rows", edges.Len(), million)
		}
	})
	b.Run("InsertAll", func(b *testing.B) {
		for b.Loop() {
			mixed.New().EdgeTable().InsertAll(rows)
		}
	})
}
