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
`

func build(args []string) error {
	flags := newFlags()
	output := flags.String("o", "", "")
	files, err := parseFiles(flags, args)
	if err != nil {
		return err
	}
	if *output == "" {
		return usageError("-o is required")
	}
	return interruptible(func(ctx context.Context) error { return newBuilder(files).Write(ctx, *output) })
}

func newBuilder(files []string) *driver.Builder {
	return &driver.Builder{Files: files, Runtime: joingen.RuntimeSource(), Log: os.Stderr}
}
