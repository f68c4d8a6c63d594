// Package transient lets a condition build strings, big numbers and containers
// that it only compares or looks for, and forget them after each batch of matches.
//
// Only generated code may use this package: see the engine package's contract.
package transient

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/bignum"
)

// store is the part of package container that a program without containers need not vendor.
type store interface {
	Try()
	Tried(sort int32, handle uint32) bool
	Undo()
}

// Trial is the time for which new values last. Nothing is new while
// values are frozen, since a condition that would make one is given up.
type Trial struct {
	w          *engine.Worker // nil while frozen
	mark       base.Mark
	big        bignum.Mark
	containers store
}

// Begin starts a trial.
func Begin(w *engine.Worker) Trial {
	if w.Values.Frozen {
		return Trial{}
	}
	t := Trial{w: w, mark: w.Values.Mark(), big: bignum.Of(w.Values).Mark()}
	w.Values.SwapChunk()
	if t.containers, _ = w.Containers.(store); t.containers != nil {
		t.containers.Try()
	}
	return t
}

// Outlasts reports whether a value was there before the trial. No row holds any other.
func (t *Trial) Outlasts(sort engine.SortID, word uint32) bool {
	if t.w == nil {
		return true
	}
	switch kind := t.w.Program.Sorts[sort].Kind; {
	case kind == engine.String:
		return int(word) < t.mark.Strings
	case kind == engine.BigInt:
		return int(word) < t.big.Ints
	case kind == engine.BigRat:
		return int(word) < t.big.Rats
	case kind == engine.F64:
		return int(word) < t.mark.Floats
	case kind == engine.I64:
		return word < base.FirstLargeInt || int(word-base.FirstLargeInt) < t.mark.Ints
	case kind > engine.Eq:
		return !t.containers.Tried(int32(sort), word)
	}
	return true
}

// End forgets the values that were made since Begin, but for i64 and f64 if keepNumbers is set.
func (t *Trial) End(keepNumbers bool) {
	if t.w == nil {
		return
	}
	values := t.w.Values
	now := values.Mark()
	if keepNumbers {
		t.mark.Ints, t.mark.Floats = now.Ints, now.Floats
	}
	if now.Floats > t.mark.Floats {
		if zero, ok := values.FindFloat(0); ok && int(zero) >= t.mark.Floats {
			defer values.FloatWord(values.Float(zero)) // the first zero's sign is for good
		}
	}
	values.Rewind(t.mark)
	values.SwapChunk()
	bignum.Of(values).Rewind(t.big)
	if t.containers != nil {
		t.containers.Undo()
	}
}
