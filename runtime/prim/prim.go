// Package prim implements egglog's built-in primitives. An i64, f64 or bool is
// a Go value, and anything else, a container's elements included, is its stored
// word. A primitive that can fail adds a bool to its result; a test returns
// the bool alone.
//
// Only generated code may use this package. Its API follows the contract number
// in package engine, not Go's compatibility rules.
package prim

import (
	"errors"
	"strconv"
	"unsafe"

	"github.com/joingen/joingen/runtime/engine"
)

// Limits on what one call may build, so that runaway growth ends in an error
// and not in hours of arithmetic or an exhausted machine.
const (
	maxElements    = 1 << 24
	maxStringBytes = 1 << 26
	maxIntBits     = 1 << 24
	maxRatBits     = 1 << 20 // lower, as reducing a fraction takes quadratic time
)

// tooLarge stops the run, and returns a primitive's failure.
func tooLarge(w *engine.Worker, what string, limit int64, unit string) (uint32, bool) {
	w.Abort(errors.New(what + " would exceed the limit of " + strconv.FormatInt(limit, 10) + " " + unit))
	return 0, false
}

// scratch returns an empty slice with room for n words, which is the caller's
// until it returns or applies a function value.
func scratch(w *engine.Worker, n int) []uint32 {
	used := len(w.Scratch)
	if n > cap(w.Scratch)-used {
		// Nothing is copied: those who hold the used part keep the old array.
		w.Scratch = make([]uint32, used, 2*used+n+n/4+64)
	}
	return w.Scratch[used : used : used+n]
}

// hold is scratch for a primitive that calls others, and that must defer release.
func hold(w *engine.Worker, n int) []uint32 {
	words := scratch(w, n)
	w.Scratch = w.Scratch[:len(w.Scratch)+n]
	return words
}

// release gives back what was held since w.Scratch had the given length.
func release(w *engine.Worker, length int) { w.Scratch = w.Scratch[:length] }

// scratchBytes is scratch for n bytes.
func scratchBytes(w *engine.Worker, n int) []byte {
	words := scratch(w, n/4+1)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), n)[:0]
}

// Equal is value-eq on words.
func Equal(a, b uint32) bool { return a == b }

// NotEqual is != and bool-!= on words.
func NotEqual(a, b uint32) bool { return a != b }

// OrderingMin is ordering-min.
func OrderingMin(a, b uint32) uint32 { return min(a, b) }

// OrderingMax is ordering-max.
func OrderingMax(a, b uint32) uint32 { return max(a, b) }
