package subquery

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/base"
)

// accumulator is what the matches so far add up to, for each key that is being solved.
type accumulator struct {
	words    []uint32
	totals   []integer
	floats   []floatSum
	elements [][]uint32
	pair     [2]uint32
}

func (s *solver) begin(keys int) {
	s.words = arena.Resize(s.words, keys)
	first := uint32(0)
	switch s.Kind {
	case Absent:
	case Total, Weight:
		s.totals = slices.Grow(s.totals[:0], keys)[:keys]
		clear(s.totals)
	case FloatSum:
		s.floats = slices.Grow(s.floats[:0], keys)[:keys]
		for i := range s.floats {
			s.floats[i].reset()
		}
	case BigSum:
		first = s.Zero(s.memory.worker)
	case Extreme:
		first = none
	case Set:
		s.elements = slices.Grow(s.elements[:0], keys)[:keys]
		for i := range s.elements {
			s.elements[i] = s.elements[i][:0]
		}
	}
	for i := range s.words {
		s.words[i] = first
	}
}

// add takes in the frames of some matches.
func (s *solver) add(frames []uint32) bool {
	width := len(s.Query.Frame)
	if s.keys == nil && !s.Valued && s.Weights == 0 {
		s.totals[0] = s.totals[0].plus(integer{small: int64(len(frames) / width)})
		return true
	}
	for solved, values := uint32(len(s.answers)), s.memory.worker.Values; len(frames) > 0; frames = frames[width:] {
		key, value, rest := uint32(0), uint32(0), frames[:width]
		if s.keys != nil {
			key, rest = rest[0]-solved, rest[1:]
		}
		if s.Valued {
			value, rest = rest[0], rest[1:]
		}
		weight := integer{small: 1}
		for _, word := range rest {
			weight = weight.times(s.memory.weight(word))
		}
		switch s.Kind {
		case Absent:
			s.words[key] = none
		case Total, Weight:
			if s.Valued {
				weight = weight.times(integer{small: values.Int(value)})
			}
			s.totals[key] = s.totals[key].plus(weight)
		case FloatSum:
			s.floats[key].add(values.Float(value), weight)
		case BigSum:
			s.words[key] = s.fold(s.words[key], s.repeat(value, weight))
		case Extreme:
			if best := s.words[key]; best != none && best != value {
				value = s.fold(best, value)
			}
			s.words[key] = value
		case Set:
			s.elements[key] = withElement(s.elements[key], value)
		}
	}
	return true
}

// withElement drops repeats before a list grows, so that its memory follows the set.
func withElement(list []uint32, element uint32) []uint32 {
	if len(list) == cap(list) {
		slices.Sort(list)
		list = slices.Compact(list)
		list = slices.Grow(list, len(list))
	}
	return append(list, element)
}

func (s *solver) fold(a, b uint32) uint32 {
	if w := s.memory.worker; a != none && b != none {
		s.pair = [2]uint32{a, b}
		if result, ok := w.Program.Primitives[s.Fold].Call(w, s.pair[:]); ok {
			return result
		}
	}
	return none
}

// repeat multiplies a big number by a positive weight, by doubling.
func (s *solver) repeat(value uint32, weight integer) uint32 {
	times, product := weight.big(), value
	for bit := times.BitLen() - 2; bit >= 0; bit-- {
		if product = s.fold(product, product); times.Bit(bit) == 1 {
			product = s.fold(product, value)
		}
	}
	return product
}

// finish leaves the answers in s.words.
func (s *solver) finish() {
	w := s.memory.worker
	for key := range s.words {
		switch s.Kind {
		case Total, Weight:
			if s.words[key] = s.memory.weightWord(s.totals[key]); s.Kind == Weight && s.words[key] == 0 {
				s.words[key] = none // it would add nothing
			}
		case FloatSum:
			s.words[key] = w.Values.FloatWord(s.floats[key].rounded())
		case Set:
			s.words[key] = intern(w.Containers, int32(s.Sort), s.elements[key])
		case Absent, BigSum, Extreme:
		}
	}
}

func intern(store base.Containers, sort int32, elements []uint32) uint32 {
	return store.Intern(sort, store.Normalize(sort, elements))
}
