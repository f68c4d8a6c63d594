// Joingen compiles egglog programs ahead of time into typed Go packages.
//
// Usage:
//
//	joingen generate [-o DIR] [-pkg NAME] [-terms] [-debug] [-proofs] [-check] FILE...
//	joingen build -o BIN [-debug] [-proofs] FILE...
//	joingen run [flags] FILE...
//	joingen vet [-o DIR] [-strict] FILE...
//	joingen plan [-o DIR] FILE...
//
// "joingen help COMMAND" describes a command. The exit status is 0 on success,
// 1 for an error in the program or its input, and 2 for bad usage.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/joingen/joingen/internal/diag"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

type command struct {
	name, arguments, summary, details string
	run                               func(args []string) error
}

func commands() []command {
	return []command{
		{"generate", "[-o DIR] [-pkg NAME] [-terms] [-debug] [-proofs] [-check] FILE...", "write the Go package for a program", generateHelp, generate},
		{"build", "-o BIN [-debug] [-proofs] FILE...", "make a stand-alone executable of a program", buildHelp, build},
		{"run", "[flags] FILE...", "build a program into a cache and execute it", runHelp, run},
		{"vet", "[-o DIR] [-strict] FILE...", "report errors and advice", vetHelp, vet},
		{"plan", "[-o DIR] FILE...", "describe each rule's join plan", planHelp, plan},
		{"version", "", "print joingen's version", "", version},
	}
}

// usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// exitStatus ends the process when all has been said.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	// The process is short-lived, so until it grows large it trades memory for time.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(1 << 30)
	}
	os.Exit(dispatch(os.Args[1:]))
}

func dispatch(args []string) int {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, overview())
		return exitUsage
	}
	name, args := args[0], args[1:]
	switch name {
	case "help", "-h", "-help", "--help":
		if len(args) == 0 || args[0] == "help" {
			fmt.Print(overview())
			return 0
		}
		name, args = args[0], []string{"-h"}
	case "-V", "-version", "--version":
		name = "version"
	}
	for _, c := range commands() {
		if c.name == name {
			return c.report(c.run(args))
		}
	}
	fmt.Fprintf(os.Stderr, "joingen: unknown command %q\n", name)
	if strings.HasSuffix(name, ".egg") {
		fmt.Fprintf(os.Stderr, "\thint: joingen run %s\n", name)
	} else {
		fmt.Fprint(os.Stderr, "\n", overview())
	}
	return exitUsage
}

func overview() string {
	text := "joingen compiles egglog programs into Go.\n\nusage: joingen COMMAND [arguments]\n\n"
	for _, c := range commands() {
		text += fmt.Sprintf("  %-9s %s\n", c.name, c.summary)
	}
	return text + "\n\"joingen help COMMAND\" gives the details.\n"
}

// report prints the outcome of the command and returns the exit status.
func (c command) report(err error) int {
	usage := strings.TrimSpace("usage: joingen " + c.name + " " + c.arguments)
	var misuse usageError
	var status exitStatus
	var positioned diag.List
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage, "\n", c.details)
		return 0
	case errors.As(err, &status):
		return int(status)
	case errors.As(err, &misuse):
		fmt.Fprintf(os.Stderr, "joingen %s: %v\n%s\n", c.name, err, usage)
		return exitUsage
	case errors.As(err, &positioned):
		fmt.Fprintln(os.Stderr, positioned)
	default:
		fmt.Fprintf(os.Stderr, "joingen %s: %v\n", c.name, err)
	}
	return exitFailure
}
