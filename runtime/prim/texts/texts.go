// Package texts implements the primitives that read or make a String.
// Package prim gives the conventions. Only generated code may use either.
package texts

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/scratch"
)

// maxStringBytes bounds what one call may build, so that runaway growth ends in an error.
const maxStringBytes = 1 << 26

// StringConcat is +.
func StringConcat(w *engine.Worker, parts ...uint32) (uint32, bool) {
	var size int64
	for _, part := range parts {
		size += int64(len(w.Values.String(part)))
	}
	if size > maxStringBytes {
		return stringTooLarge(w)
	}
	text := scratch.Bytes(w, int(size))
	for _, part := range parts {
		text = append(text, w.Values.String(part)...)
	}
	return w.Values.BytesWord(text), true
}

// StringReplace is replace. An empty pattern matches at every character boundary.
func StringReplace(w *engine.Worker, subject, pattern, replacement uint32) (uint32, bool) {
	rest, from, to := w.Values.String(subject), w.Values.String(pattern), w.Values.String(replacement)
	matches := strings.Count(rest, from)
	if matches == 0 {
		return subject, true
	}
	size := int64(len(rest)) + int64(matches)*int64(len(to)-len(from))
	if size > maxStringBytes {
		return stringTooLarge(w)
	}
	text := scratch.Bytes(w, int(size))
	for i := range matches {
		at := strings.Index(rest, from)
		if from == "" && i > 0 {
			_, at = utf8.DecodeRuneInString(rest)
		}
		text = append(append(text, rest[:at]...), to...)
		rest = rest[at+len(from):]
	}
	return w.Values.BytesWord(append(text, rest...)), true
}

// StringCount is count-matches.
func StringCount(w *engine.Worker, subject, pattern uint32) int64 {
	return int64(strings.Count(w.Values.String(subject), w.Values.String(pattern)))
}

func stringTooLarge(w *engine.Worker) (uint32, bool) {
	return scratch.TooLarge(w, "a String", maxStringBytes, "bytes")
}

// IntToString is to-string.
func IntToString(w *engine.Worker, a int64) uint32 {
	return w.Values.BytesWord(strconv.AppendInt(scratch.Bytes(w, scratch.MaxNumberText), a, 10))
}
