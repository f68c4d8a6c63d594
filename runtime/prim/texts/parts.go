package texts

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/engine"
)

// This file takes strings apart. Positions count characters, so that no part splits one.

// StringLength is string-length.
func StringLength(w *engine.Worker, subject uint32) int64 {
	return int64(utf8.RuneCountInString(w.Values.String(subject)))
}

// Substring is substring.
func Substring(w *engine.Worker, subject uint32, start, end int64) (uint32, bool) {
	if start < 0 || end < start {
		return 0, false
	}
	rest, ok := skip(w.Values.String(subject), start)
	after, fits := skip(rest, end-start)
	if !ok || !fits {
		return 0, false
	}
	return w.Values.StringWord(rest[:len(rest)-len(after)]), true
}

// skip drops the first n characters, if there are as many.
func skip(s string, n int64) (string, bool) {
	for at := range s {
		if n == 0 {
			return s[at:], true
		}
		n--
	}
	return "", n == 0
}

// StringIndex is string-index.
func StringIndex(w *engine.Worker, subject, part uint32) (int64, bool) {
	before, _, found := strings.Cut(w.Values.String(subject), w.Values.String(part))
	return int64(utf8.RuneCountInString(before)), found
}

// StringContains is string-contains.
func StringContains(w *engine.Worker, subject, part uint32) bool {
	return strings.Contains(w.Values.String(subject), w.Values.String(part))
}

// StringHasPrefix is string-has-prefix.
func StringHasPrefix(w *engine.Worker, subject, prefix uint32) bool {
	return strings.HasPrefix(w.Values.String(subject), w.Values.String(prefix))
}

// StringHasSuffix is string-has-suffix.
func StringHasSuffix(w *engine.Worker, subject, suffix uint32) bool {
	return strings.HasSuffix(w.Values.String(subject), w.Values.String(suffix))
}

// ParseInt is parse-i64.
func ParseInt(w *engine.Worker, text uint32) (int64, bool) {
	n, err := strconv.ParseInt(w.Values.String(text), 10, 64)
	return n, err == nil
}

// ParseFloat is parse-f64. Like a fact file, it has no hexadecimal form, and gives infinity for what is too large.
func ParseFloat(w *engine.Worker, text uint32) (float64, bool) {
	s := w.Values.String(text)
	f, err := strconv.ParseFloat(s, 64)
	return f, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.ContainsAny(s, "xX_")
}
