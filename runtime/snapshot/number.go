package snapshot

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// listValues gives the values that the graph mentions their places in the file's
// list. Each sort's values keep their order, and elements precede their containers.
func (s *Saver) listValues() []contents.Value {
	values := s.values.List()
	// A class may be led by a younger id than a container that holds it.
	isLate := func(v contents.Value) bool {
		sort := &s.program.Sorts[v.Sort]
		return sort.HoldsIDs && sort.Kind != engine.Eq
	}
	if first := slices.IndexFunc(values, isLate); first >= 0 {
		late := slices.DeleteFunc(slices.Clone(values[first:]), func(v contents.Value) bool { return !isLate(v) })
		values = append(slices.DeleteFunc(values, isLate), late...)
	}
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
