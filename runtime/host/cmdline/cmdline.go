// Package cmdline lets the flags of package flag stand before, between or after
// file names. It serves the joingen command and built executables alone.
package cmdline

import (
	"flag"
	"io"
	"strings"
)

// NewFlags returns a set that prints nothing and returns its errors.
func NewFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// Split separates the file names from the flags, each of which comes with its
// value, ready for flags.Parse. Whatever follows "--" is a name.
func Split(flags *flag.FlagSet, args []string) (files []string, given [][]string) {
	for len(args) > 0 {
		used := 1
		switch arg := args[0]; {
		case arg == "--":
			return append(files, args[1:]...), given
		case len(arg) < 2 || arg[0] != '-':
			files = append(files, arg)
		default:
			if f := flags.Lookup(Name(arg)); f != nil && TakesValue(f) && len(args) > 1 {
				used = 2
			}
			given = append(given, args[:used])
		}
		args = args[used:]
	}
	return files, given
}

// Name returns a flag without its one or two dashes.
func Name(arg string) string { return strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-") }

// TakesValue reports whether f is more than a switch.
func TakesValue(f *flag.Flag) bool {
	toggle, ok := f.Value.(interface{ IsBoolFlag() bool })
	return !ok || !toggle.IsBoolFlag()
}
