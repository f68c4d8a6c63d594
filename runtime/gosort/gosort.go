// Package gosort holds the values of sorts that are Go types, and serves the Go
// primitives that are methods or have several results. Values are interned by ==,
// on the terms of package base.
//
// Only generated code may use this package: see the engine package's contract.
package gosort

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/govalue"
	_ "github.com/joingen/joingen/runtime/internal/rich" // saves, exports and collects the values
	"github.com/joingen/joingen/runtime/typed"
)

// Sort is a Go type as a sort of one program. It is immutable, and shared by the program's graphs.
type Sort[T comparable] struct {
	name     string
	slot     int // in Values.Go
	literals []T
	layout   layout
	codec    codec
}

var _ govalue.Sort = (*Sort[int])(nil)

// NewSort describes a program's Go sort number slot. Its literals get the first words.
func NewSort[T comparable](name string, slot int, literals ...T) *Sort[T] {
	t := reflect.TypeFor[T]()
	return &Sort[T]{name: name, slot: slot, literals: literals, layout: layoutOf(t), codec: codecOf(t)}
}

func (s *Sort[T]) in(values *base.Values) *store[T] { return values.Go[s.slot].(*store[T]) }

// Value returns the value that a word stands for.
func (s *Sort[T]) Value(values *base.Values, word uint32) T {
	return values.Go[s.slot].(*store[T]).values[word]
}

// All returns the values that there are so far, by word.
func (s *Sort[T]) All(values *base.Values) []T { return s.in(values).values }

// Word interns a value, which must pass Check.
func (s *Sort[T]) Word(values *base.Values, v T) uint32 {
	st := s.in(values)
	word, hash := st.find(v)
	if word != none {
		return word
	}
	if values.Frozen {
		panic(base.Miss{})
	}
	return st.add(v, hash)
}

// Pending returns an empty list with room for n values, to be passed to Words. Only actions may call it.
func (s *Sort[T]) Pending(values *base.Values, n int) []T {
	st := s.in(values)
	st.pending = slices.Grow(st.pending, n)
	return st.pending
}

// Words is Word for each value of such a list. It is faster, since their cache misses overlap.
func (s *Sort[T]) Words(values *base.Values, pending []T, words []uint32) {
	st := s.in(values)
	for from := 0; from < len(pending); from += groupSize {
		st.internGroup(pending[from:min(from+groupSize, len(pending))], words[from:])
	}
	if !s.layout.pointerFree {
		clear(pending)
	}
}

// Merged is Word for the result of a :merge, which is most often one of the two that it was given.
func (s *Sort[T]) Merged(values *base.Values, v T, old, incoming uint32) uint32 {
	switch known := s.in(values).values; v {
	case known[old]:
		return old
	case known[incoming]:
		return incoming
	}
	return s.Word(values, v)
}

// Find returns the word of a value, if it has one. It writes nothing.
func (s *Sort[T]) Find(values *base.Values, v T) (uint32, bool) {
	word, _ := s.in(values).find(v)
	return word, word != none
}

// Stored is Find for a value that is only looked for in a table: see [base.Values.StoredInt].
func (s *Sort[T]) Stored(values *base.Values, v T) (uint32, bool) {
	st := s.in(values)
	word, _ := st.find(v)
	return word, word < st.stored
}

// Check reports a value that cannot be interned, because == panics on it or never finds it again.
func (s *Sort[T]) Check(v T) error {
	switch equal, refusal := equalsItself(v); {
	case refusal != nil:
		return fmt.Errorf("a value of sort %s that == cannot compare (%v)", s.name, refusal)
	case !equal:
		return fmt.Errorf("a value of sort %s that is not equal to itself, since it holds a NaN", s.name)
	}
	return nil
}

func equalsItself[T comparable](v T) (equal bool, refusal any) {
	defer func() { refusal = recover() }()
	same := v
	return v == same, nil
}

// Require is Check for a value that the typed API was given.
func (s *Sort[T]) Require(v T) {
	if err := s.Check(v); err != nil {
		panic(typed.Misuse("the graph was given %v", err))
	}
}

// Result is Check for what the named Go function returned. A bad value stops the run.
func (s *Sort[T]) Result(w *engine.Worker, function string, v T) (T, bool) {
	err := s.Check(v)
	if err != nil {
		w.Abort(fmt.Errorf("%s returned %w", function, err))
	}
	return v, err == nil
}

// NewValues is part of base.GoSort.
func (s *Sort[T]) NewValues() base.GoValues {
	st := &store[T]{sort: s, slots: make([]uint32, leastSlots)}
	st.Reset()
	return st
}

// Copy is part of govalue.Sort.
func (s *Sort[T]) Copy(to, from *base.Values, word uint32) uint32 {
	return s.Word(to, s.Value(from, word))
}

// Detach is part of govalue.Sort.
func (s *Sort[T]) Detach(values *base.Values, word uint32) govalue.Value {
	return s.Loose(s.Value(values, word))
}

// Loose returns a value in the form that code which does not know T can print and intern.
func (s *Sort[T]) Loose(v T) govalue.Value { return &loose[T]{s, v} }

type loose[T comparable] struct {
	sort  *Sort[T]
	value T
}

func (l *loose[T]) Word(values *base.Values) uint32 {
	l.sort.Require(l.value)
	return l.sort.Word(values, l.value)
}

func (l *loose[T]) Any() any { return l.value }

func (l *loose[T]) reflected() reflect.Value { return reflect.ValueOf(&l.value).Elem() }
