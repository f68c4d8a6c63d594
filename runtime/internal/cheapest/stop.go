package cheapest

import (
	"context"

	"github.com/joingen/joingen/runtime/internal/arena"
)

const (
	// stepsPerPoll is how much work, in rows or operands, passes between two looks at the context.
	stepsPerPoll = 1 << 12
	// copyPiece is how many items of a growing list are copied between two looks.
	copyPiece = 1 << 16
)

// watch ends a search when its context is done. It unwinds by a panic that
// Extractor.finish recovers, so that the inner loops have no errors to pass on.
type watch struct {
	ctx   context.Context
	steps int   // left until the next poll
	err   error // of the context, if it stopped the current call
}

// Spend counts work that is about to be done.
func (w *watch) Spend(steps int) {
	if w.steps -= steps; w.steps < 0 {
		w.poll()
	}
}

// poll stays out of line, so that spend can be inlined.
//
//go:noinline
func (w *watch) poll() {
	w.steps = stepsPerPoll
	if w.err = w.ctx.Err(); w.err != nil {
		panic(w.err)
	}
}

// zeros returns a table of n words.
func zeros(n int) []uint32 { return arena.Make[uint32](n, n) }

// push is append that always doubles. A large list that grew by quarters would leave four times its size as garbage.
func push[T any](w *watch, list []T, item T) []T {
	if len(list) == cap(list) {
		list = doubled(w, list)
	}
	return append(list, item)
}

// doubled copies in pieces, since a list may have hundreds of megabytes.
func doubled[T any](w *watch, list []T) []T {
	grown := make([]T, len(list), max(2*len(list), 8))
	for at := 0; at < len(list); at += copyPiece {
		w.Spend(copy(grown[at:], list[at:min(at+copyPiece, len(list))]))
	}
	return grown
}
