// Command ssaopt optimises a function in a small SSA form for a target.
//
//	ssaopt [-target x86|arm|basic] FILE
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/joingen/joingen/examples/ssaopt/opt"
	"github.com/joingen/joingen/examples/ssaopt/ssa"
)

// The costs are made up, but in the usual proportions.
var targets = map[string]opt.Target{
	"x86":   {MaxShlAdd: 3, Rotl: true, MulCost: 3, DivCost: 25},
	"arm":   {MaxShlAdd: 31, AndNot: true, Rotl: true, MulCost: 3, DivCost: 12},
	"basic": {MulCost: 4, DivCost: 35},
}

func main() {
	target := flag.String("target", "x86", "x86, arm or basic")
	flag.Parse()
	err := errors.New("usage: ssaopt [-target x86|arm|basic] FILE")
	if target, known := targets[*target]; known && flag.NArg() == 1 {
		err = run(context.Background(), target, flag.Arg(0), os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, target opt.Target, file string, out io.Writer) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	f, err := ssa.Parse(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	better, err := opt.NewOptimizer(target).Optimize(ctx, f)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "; cost %d, was %d\n%s", target.Cost(better), target.Cost(f), better)
	return err
}
