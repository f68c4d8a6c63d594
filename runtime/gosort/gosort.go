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
	"unsafe"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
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

// NewSort describes a program's Go sort number slot. Its literals get the first words.
func NewSort[T comparable](name string, slot int, literals ...T) *Sort[T] {
	t := reflect.TypeFor[T]()
	return &Sort[T]{name: name, slot: slot, literals: literals, layout: layoutOf(t), codec: codecOf(t)}
}

// store is one graph's values of a sort.
type store[T comparable] struct {
	sort      *Sort[T]
	values    []T
	index     base.Index
	stored    uint32 // see MarkStored
	textBytes int64  // of the strings in the values
}

func (s *Sort[T]) in(values *base.Values) *store[T] { return values.Go[s.slot].(*store[T]) }

// Value returns the value that a word stands for.
func (s *Sort[T]) Value(values *base.Values, word uint32) T {
	return values.Go[s.slot].(*store[T]).values[word]
}

// Word interns a value, which must pass Check.
func (s *Sort[T]) Word(values *base.Values, v T) uint32 {
	st, hash := s.in(values), hashOf(&s.layout, v)
	if word, ok := st.find(v, hash); ok {
		return word
	}
	if values.Frozen {
		panic(base.Miss{})
	}
	return st.add(v, hash)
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
	return s.in(values).find(v, hashOf(&s.layout, v))
}

// Stored is Find for a value that is only looked for in a table: see [base.Values.StoredInt].
func (s *Sort[T]) Stored(values *base.Values, v T) (uint32, bool) {
	st := s.in(values)
	word, ok := st.find(v, hashOf(&s.layout, v))
	return word, ok && word < st.stored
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
	st := &store[T]{sort: s}
	for _, v := range s.literals {
		st.add(v, hashOf(&s.layout, v))
	}
	return st
}

// Detach is part of base.GoSort.
func (s *Sort[T]) Detach(values *base.Values, word uint32) base.GoValue {
	return s.Loose(s.Value(values, word))
}

// Loose returns a value in the form that code which does not know T can print and intern.
func (s *Sort[T]) Loose(v T) base.GoValue { return &loose[T]{s, v} }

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

func (st *store[T]) find(v T, hash uint32) (uint32, bool) {
	for word, at, ok := st.index.Next(hash, hash); ok; word, at, ok = st.index.Next(hash, at) {
		if st.values[word] == v {
			return word, true
		}
	}
	return 0, false
}

func (st *store[T]) add(v T, hash uint32) uint32 {
	if n := len(st.values); n == cap(st.values) {
		st.values = slices.Grow(st.values, max(n, 8)) // append alone would copy a long list five times over
	}
	st.values = append(st.values, v)
	for _, offset := range st.sort.layout.strings {
		st.textBytes += int64(len(*(*string)(unsafe.Add(unsafe.Pointer(&st.values[len(st.values)-1]), offset))))
	}
	return st.index.Add(hash)
}

func (st *store[T]) MarkStored() { st.stored = uint32(len(st.values)) }

func (st *store[T]) Reset() {
	literals := len(st.sort.literals)
	st.values, st.textBytes = slices.Delete(st.values, literals, len(st.values)), 0
	st.index.Truncate(literals)
}

func (st *store[T]) Clone() base.GoValues {
	return &store[T]{sort: st.sort, values: slices.Clone(st.values), index: st.index.Clone(), textBytes: st.textBytes}
}

func (st *store[T]) Bytes() int64 {
	var v T
	return st.textBytes + int64(len(st.values))*(base.EntryWeight+int64(unsafe.Sizeof(v)))
}
