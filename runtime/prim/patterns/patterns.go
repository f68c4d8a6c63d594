// Package patterns implements the primitives that take a regular expression.
// Package prim gives the conventions. Only generated code may use either.
package patterns

import (
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/engine"
)

// Matches is string-matches.
func Matches(w *engine.Worker, subject, pattern uint32) bool {
	re := compile(w, pattern)
	return re != nil && re.MatchString(w.Values.String(subject))
}

// Capture is string-capture.
func Capture(w *engine.Worker, subject, pattern uint32, group int64) (uint32, bool) {
	re, text := compile(w, pattern), w.Values.String(subject)
	if re == nil || group < 0 || group > int64(re.NumSubexp()) {
		return 0, false
	}
	bounds := re.FindStringSubmatchIndex(text)
	if bounds == nil || bounds[2*group] < 0 {
		return 0, false
	}
	return w.Values.StringWord(text[bounds[2*group]:bounds[2*group+1]]), true
}

// Patterns are kept by their text, since words differ between graphs and change in a collection.
var (
	compiled sync.Map
	weight   atomic.Int64 // about how many bytes they take
)

// maxWeight bounds the memory of a program that makes patterns without end.
const maxWeight = 64 << 20

// compile returns nil, and stops the run, if the pattern is not a regular expression.
func compile(w *engine.Worker, pattern uint32) *regexp.Regexp {
	if re, ok := compiled.Load(w.Values.String(pattern)); ok {
		return re.(*regexp.Regexp)
	}
	text := strings.Clone(w.Values.String(pattern)) // which would keep the strings around it in memory
	re, err := regexp.Compile(text)
	if err != nil {
		w.Abort(err)
		return nil
	}
	if weight.Add(512+64*int64(len(text))) > maxWeight {
		weight.Store(0)
		compiled.Clear()
	}
	compiled.Store(text, re)
	return re
}
