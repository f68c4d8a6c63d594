package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/joingen/joingen/internal/driver"
)

const folderHelp = `  -o DIR    the package's folder, as for generate (default: that of the first file,
            or else the current one or one above the file, if it has the Go primitives)
`

const vetHelp = `
Reports whatever generate would refuse, and gives advice: rules that can never
fire, unused declarations, accidental cross products, discarded bool results, and
variables that look like numbers or misspellings. Advice alone does not fail the
command.

` + folderHelp + `  -strict   fail on advice too
`

func vet(args []string) error {
	flags := newFlags()
	dir, strict := flags.String("o", "", ""), flags.Bool("strict", false, "")
	files, err := parseFiles(flags, args)
	if err != nil {
		return err
	}
	advice, err := driver.Vet(context.Background(), files, *dir)
	for _, piece := range advice {
		fmt.Fprintln(os.Stderr, piece)
	}
	if err == nil && *strict && len(advice) > 0 {
		return exitStatus(exitFailure)
	}
	return err
}

const planHelp = `
Prints how each rule is joined, and which choices are left to run time.

` + folderHelp

func plan(args []string) error {
	flags := newFlags()
	dir := flags.String("o", "", "")
	files, err := parseFiles(flags, args)
	if err != nil {
		return err
	}
	text, err := driver.Plan(context.Background(), files, *dir)
	if err == nil {
		_, err = fmt.Print(text)
	}
	return err
}

func version(args []string) error {
	if err := newFlags().Parse(args); errors.Is(err, flag.ErrHelp) {
		return err
	}
	if len(args) > 0 {
		return usageError("unexpected argument " + args[0])
	}
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	_, err := fmt.Printf("joingen %s %s %s/%s\n", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
