package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// planNests gives a short body one nest per starting atom. The engine picks
// among them from the sizes that it finds.
func (q *Query) planNests() {
	var atoms []int
	for i := range q.Atoms {
		if !q.groundAtoms[i] {
			atoms = append(atoms, i)
		}
	}
	if len(atoms) == 0 || len(atoms) > maxNestAtoms || len(q.Atoms) > math.MaxUint8 || len(q.Calls) > maxNestCalls {
		return
	}
	// Ties go by table, so that the order of the atoms in the text matters little.
	slices.SortStableFunc(atoms, func(a, b int) int { return cmp.Compare(q.Atoms[a].Table.Index, q.Atoms[b].Table.Index) })
	for _, start := range atoms {
		bound := slices.Clone(q.ground)
		q.bind(start, bound)
		_, order := q.cheapestOrder(without(atoms, start), bound)
		q.Nests = append(q.Nests, q.newNest(append([]int{start}, order...)))
	}
}

func without(atoms []int, atom int) []int {
	return slices.DeleteFunc(slices.Clone(atoms), func(other int) bool { return other == atom })
}

// bind marks what matching an atom binds, and returns how many calls can then reject the match.
func (q *Query) bind(atom int, bound []bool) (filters int) {
	before := slices.Clone(bound)
	bindAll(q.Atoms[atom].Cols, bound)
	for _, call := range q.Calls {
		if !call.Late() && allBound(call.Args, bound) && !allBound(call.Args, before) {
			if bound[call.Out] || call.Primitive.Output.Kind == ir.Unit {
				filters++
			}
			bound[call.Out] = true
		}
	}
	return filters
}

// cheapestOrder tries every order of the atoms, and returns the best with its
// cost per incoming match. Costs are integers so that every machine agrees.
func (q *Query) cheapestOrder(atoms []int, bound []bool) (int64, []int) {
	if len(atoms) == 0 {
		return 0, nil
	}
	cheapest, best := int64(math.MaxInt64), []int(nil)
	for _, atom := range atoms {
		rows, after := q.guessRows(q.Atoms[atom], bound), slices.Clone(bound)
		passing := rows >> min(2, q.bind(atom, after))
		rest, order := q.cheapestOrder(without(atoms, atom), after)
		if cost := 2*oneRow + rows + passing*rest/oneRow; cost < cheapest {
			cheapest, best = cost, append([]int{atom}, order...)
		}
	}
	return cheapest, best
}

// oneRow is the unit of guessRows.
const oneRow = 64

// guessRows guesses how many rows a probe finds while the tables are still unknown.
func (q *Query) guessRows(atom Atom, bound []bool) int64 {
	if allBound(atom.Key(), bound) {
		return oneRow / 2
	}
	rows := int64(4096 * oneRow)
	for c, reg := range atom.Cols {
		switch {
		case !bound[reg]:
		case isClass(atom, c):
			rows /= 2048
		case q.ground[reg]:
			rows /= 8
		default:
			rows /= 128
		}
	}
	return max(rows, oneRow*3/4)
}

// isClass reports whether a column is a constructor's output, of which each value has few rows.
func isClass(atom Atom, column int) bool {
	return column == len(atom.Table.Inputs) && atom.Table.Kind != ir.Function
}

// maxProbeColumns is engine.MaxProbeColumns.
const maxProbeColumns = 4

// probeColumns returns the bound columns that narrow an atom, the most promising first.
func (q *Query) probeColumns(atom Atom, bound []bool) []int {
	rank := func(c int) int {
		switch {
		case isClass(atom, c):
			return 0
		case q.ground[atom.Cols[c]]:
			return 3
		case c < len(atom.Table.Inputs) && atom.Table.Inputs[c].HoldsIDs():
			return 1
		}
		return 2
	}
	var columns []int
	for c, reg := range atom.Cols {
		if bound[reg] {
			columns = append(columns, c)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	return columns[:min(len(columns), maxProbeColumns)]
}
