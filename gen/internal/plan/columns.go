package plan

import (
	"cmp"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// rankColumns lists, for each atom, the columns that something else can bind, the best to probe
// by first. An e-class has few rows, ids spread better than base values, and what the join
// has bound varies more than a constant.
func (q *Query) rankColumns() {
	binders := make([]int, len(q.Regs))
	for _, atom := range q.Atoms {
		for c, reg := range atom.Cols {
			if slices.Index(atom.Cols, reg) == c {
				binders[reg]++
			}
		}
	}
	for _, call := range q.Calls {
		binders[call.Out]++
	}
	for i := range q.Atoms {
		atom := &q.Atoms[i]
		for c, reg := range atom.Cols {
			if !q.groundAtoms[i] && (q.ground[reg] || binders[reg] > 1) {
				atom.By = append(atom.By, c)
			}
		}
		rank := func(c int) int {
			switch inputs := atom.Table.Inputs; {
			case c == len(inputs) && atom.Table.Kind != ir.Function:
				return 0
			case q.ground[atom.Cols[c]]:
				return 3
			case c < len(inputs) && inputs[c].HoldsIDs():
				return 1
			}
			return 2
		}
		slices.SortStableFunc(atom.By, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	}
}

// determined returns, by register, whether its value follows from the frame's: a
// table has one output for a key, and most primitives one result for its arguments.
func (q *Query) determined() []bool {
	known := slices.Clone(q.ground)
	bindAll(q.Frame, known)
	learn := func(from []Reg, result ...Reg) bool {
		grows := !allBound(result, known) && allBound(from, known)
		if grows {
			bindAll(result, known)
		}
		return grows
	}
	for grew := true; grew; {
		grew = false
		for _, atom := range q.Atoms {
			grew = learn(atom.Key(), atom.Cols...) || grew
		}
		for _, call := range q.Calls {
			grew = !call.Primitive.HasMany() && learn(call.Args, call.Out) || grew
		}
	}
	return known
}

// findRepeats works out whether two matches can have one frame and, if so, in which variables they cannot differ.
func (q *Query) findRepeats() {
	known := q.determined()
	q.Distinct = !slices.ContainsFunc(q.Atoms, func(a Atom) bool { return !allBound(a.Cols, known) }) &&
		!slices.ContainsFunc(q.Calls, func(c Call) bool { return c.Primitive.HasMany() && !known[c.Out] })
	for reg, isKnown := range known {
		isKey := func(a Atom) bool { return slices.Contains(a.Key(), Reg(reg)) }
		if isKnown && !q.Distinct && !q.ground[reg] && !slices.Contains(q.Frame, Reg(reg)) && slices.ContainsFunc(q.Atoms, isKey) {
			q.Determined = append(q.Determined, Reg(reg))
		}
	}
}
