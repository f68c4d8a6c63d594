// Package interrupt lets a process finish in good order after Ctrl-C or SIGTERM.
// It serves the joingen command and built executables alone.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Error is the cause of a context that a signal has ended.
type Error struct{ signal os.Signal }

func (*Error) Error() string { return "interrupted" }

// echo is how long further signals count as the first. The timeout command, for
// one, signals its child and then the child's group.
const echo = 250 * time.Millisecond

// Watch returns a context that the first signal ends. A second one, or one after
// stop, ends the process.
func Watch() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		// A shell starts a background job with SIGINT ignored. Notify would undo
		// that, also for a program that this one executes.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		select {
		case s := <-signals:
			cancel(&Error{s})
			time.AfterFunc(echo, func() { signal.Stop(signals) })
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		cancel(nil)
	}
}

// Raise ends the process by the signal, which tells a shell to leave its loop.
// Watch must have been stopped. Raise returns on systems that cannot do it.
func (e *Error) Raise() {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(e.signal) == nil {
		time.Sleep(time.Second) // another thread may be the one that takes it
	}
}
