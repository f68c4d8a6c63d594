// Package scratch lends primitives a worker's memory to build their results in,
// and stops the run for a result that is too large.
package scratch

import (
	"errors"
	"strconv"
	"unsafe"

	"github.com/joingen/joingen/runtime/engine"
)

// MaxNumberText is room for any i64 or f64 that to-string spells.
const MaxNumberText = 32

// TooLarge stops the run, and returns a primitive's failure.
func TooLarge(w *engine.Worker, what string, limit int64, unit string) (uint32, bool) {
	w.Abort(errors.New(what + " would exceed the limit of " + strconv.FormatInt(limit, 10) + " " + unit))
	return 0, false
}

// Words returns an empty slice with room for n words, which is the caller's
// until it returns or applies a function value.
func Words(w *engine.Worker, n int) []uint32 {
	used := len(w.Scratch)
	if n > cap(w.Scratch)-used {
		// Nothing is copied: those who hold the used part keep the old array.
		w.Scratch = make([]uint32, used, 2*used+n+n/4+64)
	}
	return w.Scratch[used : used : used+n]
}

// Hold is Words for a primitive that calls others, and that must defer Release.
func Hold(w *engine.Worker, n int) []uint32 {
	words := Words(w, n)
	w.Scratch = w.Scratch[:len(w.Scratch)+n]
	return words
}

// Release gives back what was held since w.Scratch had the given length.
func Release(w *engine.Worker, length int) { w.Scratch = w.Scratch[:length] }

// Bytes is Words for n bytes.
func Bytes(w *engine.Worker, n int) []byte {
	words := Words(w, n/4+1)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), n)[:0]
}
