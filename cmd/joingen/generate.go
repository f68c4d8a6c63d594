package main

import (
	"context"
	"fmt"
	"os"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/driver"
	"github.com/joingen/joingen/internal/outdir"
	"github.com/joingen/joingen/internal/userpkg"
)

const generateHelp = `
Writes the files as one Go package, and removes left-over generated files.
It never touches a file that it did not write. It warns of queries that very
likely match more than was meant.

  -o DIR      the package's folder (default: the current one)
  -pkg NAME   the package's name (default: that of the Go files in DIR, or else DIR's)
  -terms      add the API for converting to and from an IR of your own: many roots
              at once, one view of all nodes and terms, and parsing
  -debug      add GraphWhyNot, which says why a rule has no match
  -proofs     add that, keep reasons, and add the methods that explain
  -check      write nothing, and fail if a file is stale, missing or left over
`

func generate(args []string) error {
	flags := newFlags()
	dir, pkg, check := flags.String("o", ".", ""), flags.String("pkg", "", ""), flags.Bool("check", false, "")
	terms := flags.Bool("terms", false, "")
	questions := questionFlags(flags)
	files, err := parseFiles(flags, args)
	switch {
	case err != nil:
		return err
	case *dir == "":
		return usageError("-o needs a folder")
	case *pkg != "" && !userpkg.IsName(*pkg):
		return usageError(fmt.Sprintf("-pkg %q is not a Go package name", *pkg))
	}
	changes, err := driver.Generate(context.Background(), files, *dir, gen.Options{Package: *pkg, Terms: *terms, Questions: *questions}, warn)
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

func warn(d *diag.Diagnostic) {
	d.Message = "warning: " + d.Message
	fmt.Fprintln(os.Stderr, d)
}
