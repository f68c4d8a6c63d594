package apitest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/apitest/arith"
	"github.com/joingen/joingen/internal/apitest/facts"
	"github.com/joingen/joingen/runtime"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func errorHas(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// runner is the Graph of any generated package, whose Schedule is S.
type runner[S any] interface {
	Run(context.Context, S, runtime.Limits) (runtime.Report, error)
}

// run runs a schedule that must end for the given reason.
func run[S any](tb testing.TB, g runner[S], schedule S, limits runtime.Limits, want runtime.StopReason) runtime.Report {
	tb.Helper()
	report, err := g.Run(tb.Context(), schedule, limits)
	must(tb, err)
	equal(tb, "stop reason", report.Stop, want)
	return report
}

var unlimited runtime.Limits

func matches(report runtime.Report) (total int64) {
	for _, rule := range report.Rules {
		total += rule.Matches
	}
	return total
}

// panicOf returns the value that f panics with, as an error.
func panicOf(f func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = cause
		default:
			err = fmt.Errorf("%v", cause)
		}
	}()
	f()
	return nil
}

func wantMisuse(t *testing.T, message string, f func()) {
	t.Helper()
	err := panicOf(f)
	if usage := (*arith.UsageError)(nil); !errors.As(err, &usage) {
		t.Fatalf("got panic %v, want a UsageError", err)
	}
	errorHas(t, err, message)
}

// chain returns a graph with the edges 0 to 1, 1 to 2 and so on up to n.
func chain(n int64, options ...facts.GraphOption) *facts.Graph {
	g := facts.New(options...)
	for i := range n {
		g.EdgeTable().Insert(i, i+1)
	}
	return g
}

// longSum adds v0 + v1 + ... + v(n-1), which the regroup rules make exponentially large.
func longSum(g *arith.Graph, n int) arith.Expr {
	sum := g.Var("v0")
	for i := 1; i < n; i++ {
		sum = g.Add(sum, g.Var(fmt.Sprint("v", i)))
	}
	return sum
}

func best(tb testing.TB, g *arith.Graph, e arith.Expr) string {
	tb.Helper()
	term, _, err := g.ExtractExpr(e)
	must(tb, err)
	return term.String()
}
