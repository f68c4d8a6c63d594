package depend

import (
	"math"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// Stratum is :derived tables that depend on each other, and the rules that write them.
type Stratum struct {
	Tables []*ir.Table
	Rules  []*ir.Rule
}

// Strata returns those of a program, each after the strata whose tables its rules match.
// A table that no rule writes is in none.
func Strata(p *ir.Program) []Stratum {
	f := finder{needs: map[*ir.Table][]*ir.Table{}, writers: map[*ir.Table][]*ir.Rule{}, low: map[*ir.Table]int{}}
	for _, r := range p.Rules {
		writes := r.DerivedWrites()
		if len(writes) == 0 || r.Query.Never {
			continue
		}
		first := writes[0].Table
		f.writers[first] = append(f.writers[first], r)
		for i, write := range writes {
			f.needs[write.Table] = append(f.needs[write.Table], writes[(i+1)%len(writes)].Table)
		}
		for _, atom := range r.Query.Atoms {
			f.needs[first] = append(f.needs[first], atom.Table)
		}
	}
	for _, t := range p.Tables {
		f.visit(t)
	}
	return f.strata
}

// finder runs Tarjan's search for strongly connected components.
type finder struct {
	needs   map[*ir.Table][]*ir.Table
	writers map[*ir.Table][]*ir.Rule // each rule under the first table that it writes
	low     map[*ir.Table]int
	stack   []*ir.Table
	strata  []Stratum
}

// visit returns the lowest place on the stack that a table reaches.
func (f *finder) visit(t *ir.Table) int {
	const none = math.MaxInt
	if low, seen := f.low[t]; seen {
		return low
	}
	if f.needs[t] == nil {
		return none
	}
	place := len(f.stack)
	f.low[t], f.stack = place, append(f.stack, t)
	for _, need := range f.needs[t] {
		f.low[t] = min(f.low[t], f.visit(need))
	}
	if f.low[t] < place {
		return f.low[t]
	}
	s := Stratum{Tables: slices.Clone(f.stack[place:])}
	for _, member := range s.Tables {
		f.low[member], s.Rules = none, append(s.Rules, f.writers[member]...)
	}
	slices.SortFunc(s.Tables, func(a, b *ir.Table) int { return a.Index - b.Index })
	slices.SortFunc(s.Rules, func(a, b *ir.Rule) int { return a.Index - b.Index })
	f.stack, f.strata = f.stack[:place], append(f.strata, s)
	return none
}
