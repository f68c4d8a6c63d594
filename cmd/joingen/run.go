package main

import (
	"context"
	"errors"
	"flag"

	"github.com/joingen/joingen/runtime/host/interrupt"
	"github.com/joingen/joingen/runtime/script"
)

const runHelp = `
Runs the files as one program, and prints what egglog prints. The executable is
cached, so only the first run of a program waits for the Go compiler.

` + script.FlagHelp

func run(args []string) error {
	parsed, err := script.ParseArgs(args)
	switch {
	case err != nil:
		return usageError(err.Error())
	case parsed.Help:
		return flag.ErrHelp
	case len(parsed.Files) == 0:
		return errNoFiles
	}
	builder := newBuilder(parsed.Files)
	builder.Naive, builder.Proofs, builder.Debug = parsed.Naive, parsed.Proofs(), parsed.WhyNot != ""
	return interruptible(func(ctx context.Context) error {
		return builder.Run(ctx, func(path string) error { return execute(path, parsed.Flags) })
	})
}

// interruptible lets work clean up after a first signal. A second one ends the process.
func interruptible(work func(context.Context) error) error {
	ctx, stop := interrupt.Watch()
	defer stop()
	if err := work(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return errors.New("interrupted")
}
