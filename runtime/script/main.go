package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/joingen/joingen/runtime/host/interrupt"
	"github.com/joingen/joingen/runtime/internal/arena/wholeheap"
)

// Exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

// shortLivedGCPercent makes the collector wait longer. The large slabs go back
// to the system without it, so that costs little memory.
const shortLivedGCPercent = 400

// Exec is func main of a built executable. Unlike Main it owns the process.
func Exec(s *Script) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(shortLivedGCPercent)
	}
	wholeheap.Warm()
	stopProfile := startProfile()
	ctx, stopWatching := context.Background(), func() {}
	if a, err := ParseArgs(os.Args[1:]); err == nil && a.save != "" {
		ctx, stopWatching = interrupt.Watch()
	}
	status := runWithFlags(ctx, s, os.Args[1:], os.Stdout, os.Stderr)
	stopProfile()
	stopWatching()
	if interrupted := (*interrupt.Error)(nil); errors.As(context.Cause(ctx), &interrupted) {
		interrupted.Raise()
	}
	os.Exit(status)
}

// Main runs a script with the flags in args, and returns the exit status.
func Main(s *Script, args []string, stdout, stderr io.Writer) int {
	return runWithFlags(context.Background(), s, args, stdout, stderr)
}

func runWithFlags(ctx context.Context, s *Script, args []string, stdout, stderr io.Writer) int {
	a, err := ParseArgs(args)
	if err == nil && !a.Help && len(a.Files) > 0 {
		err = fmt.Errorf("unexpected argument %q: the program is built in, and takes only flags", a.Files[0])
	}
	if err == nil && !a.Help {
		err = s.refuse(a)
	}
	if err != nil {
		say(stderr, "%v\nRun with -h to list the flags.\n", err)
		return exitUsage
	}
	if a.Help {
		say(stdout, "This is an egglog program, compiled by joingen. Its flags:\n\n%s", FlagHelp)
		return 0
	}
	if err := newRunner(ctx, s, a, stdout, stderr).run(); err != nil {
		say(stderr, "%v\n", err)
		return exitFailure
	}
	return 0
}

// Replay runs a script for a test, as with -stable. The files that it writes go to the folder scratch.
func Replay(s *Script, scratch string, log io.Writer) error {
	r := newRunner(context.Background(), s, &Args{threads: 1, stable: true}, log, log)
	r.scratch, r.redirected = scratch, map[string]string{}
	return r.run()
}

// say writes a message for which there is no other channel to report a failure on.
func say(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
