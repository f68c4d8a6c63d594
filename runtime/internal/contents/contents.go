// Package contents reads a container of any kind as a list of typed elements, and finds the values that a graph mentions.
package contents

import "github.com/joingen/joingen/runtime/engine"

// View is the contents of one container, valid until the graph changes. A Map's
// keys and values alternate, a MultiSet has each distinct element once, and a
// function value has its captured arguments.
type View struct {
	words  []uint32
	sorts  []engine.SortID // of the elements, in a cycle
	stride int
	target *engine.Target
	head   []uint32 // the target's index
}

// countedWords is the size of a MultiSet's entry: element, count low, count high.
const countedWords = 3

// Of returns the contents of a container.
func Of(db *engine.DB, sort engine.SortID, handle uint32) View {
	return OfWords(db.Program, sort, db.Containers.Contents(int32(sort), handle))
}

// OfWords returns the contents of a container that is stored as words.
func OfWords(p *engine.Program, sort engine.SortID, words []uint32) View {
	def := &p.Sorts[sort]
	v := View{words: words, sorts: def.Args, stride: 1}
	switch def.Kind {
	case engine.MultiSet:
		v.stride = countedWords
	case engine.Fn:
		v.target = &p.Targets[v.words[0]]
		v.head, v.words, v.sorts = v.words[:1], v.words[1:], v.target.Captured
	}
	return v
}

// Len returns the number of elements.
func (v View) Len() int { return len(v.words) / v.stride }

// At returns element i.
func (v View) At(i int) (engine.SortID, uint32) { return v.sorts[i%len(v.sorts)], v.words[i*v.stride] }

// Count returns how often element i occurs, which is 1 except in a MultiSet.
func (v View) Count(i int) uint64 {
	if v.stride != countedWords {
		return 1
	}
	return uint64(v.words[i*countedWords+1]) | uint64(v.words[i*countedWords+2])<<32
}

// Target returns what a function value calls.
func (v View) Target() *engine.Target { return v.target }

// AppendMapped appends the container's stored words, with each element passed through f.
func (v View) AppendMapped(dst []uint32, f func(engine.SortID, uint32) uint32) []uint32 {
	dst = append(append(dst, v.head...), v.words...)
	for i := range v.Len() {
		dst[len(dst)-len(v.words)+i*v.stride] = f(v.At(i))
	}
	return dst
}
