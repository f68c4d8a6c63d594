package subquery

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
)

// memory is what one worker knows of the forms.
type memory struct {
	worker  *engine.Worker
	solvers map[*Form]*solver
	used    []*solver // since the last Release
	solving int       // how many of them are at work, one within another
	weights []integer // that are not their own word
	rows    []uint32
}

func memoryOf(w *engine.Worker) *memory {
	if w.Subqueries == nil {
		w.Subqueries = &memory{worker: w, solvers: map[*Form]*solver{}}
	}
	return w.Subqueries.(*memory)
}

func (m *memory) solverOf(f *Form) *solver {
	s := m.solvers[f]
	if s == nil {
		s = newSolver(f, m)
		m.solvers[f] = s
	}
	if !s.used {
		s.used, m.used = true, append(m.used, s)
	}
	return s
}

// Release forgets every answer.
func (m *memory) Release() {
	for _, s := range m.used {
		s.release()
	}
	m.used, m.solving, m.weights = m.used[:0], 0, m.weights[:0]
}

// weightWord names an integer without making it a value of the graph.
func (m *memory) weightWord(n integer) uint32 {
	if n.large == nil && uint64(n.small) < base.FirstLargeInt {
		return uint32(n.small)
	}
	m.weights = append(m.weights, n)
	return base.FirstLargeInt + uint32(len(m.weights)-1)
}

func (m *memory) weight(word uint32) integer {
	if word < base.FirstLargeInt {
		return integer{small: int64(word)}
	}
	return m.weights[word-base.FirstLargeInt]
}
