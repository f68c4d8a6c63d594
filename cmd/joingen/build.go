package main

import (
	"context"
	"os"

	"github.com/joingen/joingen"
	"github.com/joingen/joingen/internal/driver"
)

const buildHelp = `
Compiles the files, as one program, into an executable that takes run's flags
and needs neither Go nor the rule files. GOOS and GOARCH choose its platform.

  -o BIN   the executable to write
  -debug   let it answer -why-not
  -proofs  let it answer that, and keep reasons
`

func build(args []string) error {
	flags := newFlags()
	output, questions := flags.String("o", "", ""), questionFlags(flags)
	files, err := parseFiles(flags, args)
	if err != nil {
		return err
	}
	if *output == "" {
		return usageError("-o is required")
	}
	builder := newBuilder(files)
	builder.Questions = *questions
	return interruptible(func(ctx context.Context) error { return builder.Write(ctx, *output) })
}

func newBuilder(files []string) *driver.Builder {
	return &driver.Builder{Files: files, Runtime: joingen.RuntimeSource(), Log: os.Stderr, Warn: warn}
}
