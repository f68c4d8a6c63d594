package snapshot

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// listValues gives the values that the graph mentions their places in the file's
// list. Each sort's values keep their order, and elements precede their containers.
func (s *Saver) listValues() []contents.Value {
	values := ElementsFirst(s.program, s.values.List())
	for i, v := range values {
		*s.values.Entry(v.Sort, v.Word) = uint32(i)
	}
	return values
}

// WriteCell writes how the file refers to a value.
func (s *Saver) WriteCell(sort engine.SortID, word uint32) {
	if place := s.values.Entry(sort, word); place != nil {
		s.Number(uint64(*place)<<1 | 1)
	} else {
		s.Number(uint64(word) << 1)
	}
}
