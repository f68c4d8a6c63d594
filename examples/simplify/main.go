// Simplify finds the shortest form of polynomials and their derivatives by
// equality saturation.
//
//	go run ./examples/simplify
//	go run ./examples/simplify 'a*x + a*y - x*a' 'diff(x*x*y, x)'
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/joingen/joingen/examples/simplify/algebra"
)

var samples = []string{
	"(x + 0) * 1 + 2*3",
	"a*x + b*x + c*x",
	"(x + y) - (y + x)",
	"3*(x + 2) - 2*(x + 3)",
	"(x + 1)*(x - 1) + 1",
	"2*x*x*x + 3*x*x + 5*x",
	"diff(x*x*x + 4*x*y, x)",
}

func main() {
	inputs := os.Args[1:]
	if len(inputs) == 0 {
		inputs = samples
	}
	if err := simplifyAll(context.Background(), os.Stdout, inputs); err != nil {
		fmt.Fprintln(os.Stderr, "simplify:", err)
		os.Exit(1)
	}
}

func simplifyAll(ctx context.Context, out io.Writer, inputs []string) error {
	g := algebra.New()
	for _, input := range inputs {
		term, err := parse(input)
		if err != nil {
			return fmt.Errorf("%s: %w", input, err)
		}
		best, report, err := simplify(ctx, g, term)
		if err != nil {
			return fmt.Errorf("%s: %w", input, err)
		}
		if _, err := fmt.Fprintf(out, "%-24s = %-24s (%d rows, %s)\n", input, format(best), report.Rows, report.Stop); err != nil {
			return err
		}
	}
	return nil
}

// simplify returns the cheapest form of a term that it finds within its limits. It reuses g's memory.
func simplify(ctx context.Context, g *algebra.Graph, term algebra.ExprTerm) (algebra.ExprTerm, algebra.Report, error) {
	g.Reset()
	root := g.InsertExpr(term)
	limits := algebra.Limits{Rows: 20_000, Iterations: 500}
	report, err := g.Run(ctx, algebra.Saturate(algebra.DeriveRules), limits)
	if err == nil {
		report, err = g.Run(ctx, algebra.Saturate(algebra.Saturate(algebra.ReduceRules), algebra.ExpandRules), limits)
	}
	if err != nil {
		return nil, report, err
	}
	best, _, err := g.ExtractExpr(root)
	return best, report, err
}
