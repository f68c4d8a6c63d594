package gosort

import (
	"fmt"
	"iter"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

const (
	// maxResults turns an iterator that never ends into an error.
	maxResults = 1 << 24
	// fewResults is how many are searched for a repeat without a map.
	fewResults = 16
)

// Results passes on what a primitive with several results yields, for one batch of matches.
type Results[T any] struct {
	w        *engine.Worker
	m        *engine.Matches
	function string
	word     func(T) (uint32, bool)

	collect func(T) bool
	values  []T
	words   []uint32 // the first few that the present call has given
	seen    map[uint32]bool
}

// NewResults serves the named Go function. Word converts a result, or drops it.
func NewResults[T any](w *engine.Worker, m *engine.Matches, function string, word func(T) (uint32, bool)) *Results[T] {
	r := &Results[T]{w: w, m: m, function: function, word: word}
	r.collect = func(v T) bool {
		r.values = append(r.values, v)
		return len(r.values) <= maxResults && !w.Interrupted()
	}
	return r
}

// Yield lets match i pass once for each distinct result. It reports false if the run must stop.
func (r *Results[T]) Yield(i int, results iter.Seq[T]) bool {
	// The iterator ends before anything is interned, which can panic with base.Miss.
	if r.values, r.words, r.seen = r.values[:0], r.words[:0], nil; results != nil {
		results(r.collect)
	}
	if len(r.values) > maxResults {
		r.w.Abort(fmt.Errorf("%s yielded more than %d results for one call", r.function, maxResults))
	}
	for k := 0; k < len(r.values) && !r.w.Aborted(); k++ {
		if word, ok := r.word(r.values[k]); ok && r.isNew(word) {
			r.m.Yield(i, word)
		}
	}
	return !r.w.Aborted()
}

func (r *Results[T]) isNew(word uint32) bool {
	switch {
	case slices.Contains(r.words, word) || r.seen[word]:
		return false
	case len(r.words) < fewResults:
		r.words = append(r.words, word)
	case r.seen == nil:
		r.seen = make(map[uint32]bool, len(r.values)-fewResults)
		fallthrough
	default:
		r.seen[word] = true
	}
	return true
}
