package runwith

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/table"
)

// frameSet holds distinct frames of one width, in order of first appearance.
type frameSet struct {
	words []uint32
	index base.Index
}

// add reports whether a frame is new.
func (s *frameSet) add(frame []uint32) bool {
	var hash uint32
	for _, word := range frame {
		hash = table.Sum(table.Mix(0, hash, word))
	}
	for entry, at, ok := s.index.Next(hash, hash); ok; entry, at, ok = s.index.Next(hash, at) {
		if slices.Equal(s.words[int(entry)*len(frame):][:len(frame)], frame) {
			return false
		}
	}
	s.index.Add(hash)
	s.words = append(s.words, frame...)
	return true
}
