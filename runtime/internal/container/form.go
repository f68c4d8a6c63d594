package container

import "github.com/joingen/joingen/runtime/internal/unionfind"

// form knows where the ids of one sort's rows are, and rewrites those rows for
// the sequence table. A row's last word, its own id, is always canonical.
type form struct {
	kind        Kind
	first, step int      // every step-th word from first is an id
	captured    [][]bool // takes their place for function values
	ids         *unionfind.Forest
}

func newForm(sort Sort, captured [][]bool, ids *unionfind.Forest) *form {
	f := &form{kind: sort.Kind, step: 1, captured: captured, ids: ids}
	switch {
	case sort.Kind == MultiSet:
		f.step = MultiSetStride
	case (sort.Kind == Map || sort.Kind == Pair) && sort.IDs[0] != sort.IDs[1]:
		f.step = 2
		if sort.IDs[1] {
			f.first = 1
		}
	}
	return f
}

func (f *form) appendIDs(dst, row []uint32) []uint32 {
	if f.kind == Fn {
		for i, isID := range f.captured[row[0]] {
			if isID {
				dst = append(dst, row[1+i])
			}
		}
		return dst
	}
	for i := f.first; i < len(row)-1; i += f.step {
		dst = append(dst, row[i])
	}
	return dst
}

// Stale implements seq.Rewriter.
func (f *form) Stale(row []uint32) bool {
	if f.kind == Fn {
		for i, isID := range f.captured[row[0]] {
			if isID && f.ids.Peek(row[1+i]) != row[1+i] {
				return true
			}
		}
		return false
	}
	for i := f.first; i < len(row)-1; i += f.step {
		if f.ids.Peek(row[i]) != row[i] {
			return true
		}
	}
	return false
}

// Rewrite implements seq.Rewriter.
func (f *form) Rewrite(row []uint32) int {
	if f.kind == Fn {
		for i, isID := range f.captured[row[0]] {
			if isID {
				row[1+i] = f.ids.Peek(row[1+i])
			}
		}
		return len(row)
	}
	contents, id := row[:len(row)-1], row[len(row)-1]
	for i := f.first; i < len(contents); i += f.step {
		contents[i] = f.ids.Peek(contents[i])
	}
	if f.first == 0 { // a Map whose values alone are ids stays in order
		contents = normalize(f.kind, contents)
	}
	row[len(contents)] = id
	return len(contents) + 1
}
