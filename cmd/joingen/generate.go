package main

import (
	"context"
	"fmt"
	"os"

	"github.com/joingen/joingen/internal/driver"
	"github.com/joingen/joingen/internal/outdir"
	"github.com/joingen/joingen/internal/userpkg"
)

const generateHelp = `
Writes the files as one Go package, and removes left-over generated files.
It never touches a file that it did not write.

  -o DIR      the package's folder (default: the current one)
  -pkg NAME   the package's name (default: that of the Go files in DIR, or else DIR's)
  -check      write nothing, and fail if a file is stale, missing or left over
`

func generate(args []string) error {
	flags := newFlags()
	dir, pkg, check := flags.String("o", ".", ""), flags.String("pkg", "", ""), flags.Bool("check", false, "")
	files, err := parseFiles(flags, args)
	switch {
	case err != nil:
		return err
	case *dir == "":
		return usageError("-o needs a folder")
	case *pkg != "" && !userpkg.IsName(*pkg):
		return usageError(fmt.Sprintf("-pkg %q is not a Go package name", *pkg))
	}
	changes, err := driver.Generate(context.Background(), files, *dir, *pkg)
	switch {
	case err != nil || len(changes) == 0:
		return err
	case !*check:
		return outdir.Apply(changes)
	}
	for _, change := range changes {
		fmt.Fprintf(os.Stderr, "%s: %s\n", change.Path, change.Problem)
	}
	fmt.Fprintln(os.Stderr, "\thint: run go generate")
	return exitStatus(exitFailure)
}
