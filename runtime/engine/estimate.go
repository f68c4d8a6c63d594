package engine

import (
	"math"
	"slices"
)

// Costs, in rows read.
const (
	probeCost = 2
	indexCost = 6 // of adding one row to a persistent index
	trieCost  = 6 // of sorting one row into a trie
	// coldFactor raises the first two in a table too large for the cache.
	coldFactor = 3
)

// nestShape is what the engine needs to know of a nest's loops.
type nestShape struct {
	steps []nestStep
	warm  []warmProbe
}

type nestStep struct {
	atom    int
	columns []int // bound by earlier loops
	lookup  bool
	// If the atom is intersected with the one before, early has the columns bound before both.
	early []int
	late  []int // of the first of the two: its columns with the shared one
}

// nestShape follows the generator's rule: two atoms in a row are intersected if
// both are narrowed already and they share an unbound variable.
func (s *shape) nestShape(p *Program, order []uint8) nestShape {
	atoms, bound := s.query.Atoms, slices.Clone(s.bound)
	joined := func(atom uint8) (columns []int) {
		for c, reg := range atoms[atom].Cols {
			if bound[reg] && !s.bound[reg] {
				columns = append(columns, c)
			}
		}
		return columns
	}
	nest := nestShape{steps: make([]nestStep, len(order))}
	for i, index := range order {
		atom, step := &atoms[index], &nest.steps[i]
		step.atom, step.columns = int(index), joined(index)
		step.lookup = allBound(atom.Cols[:p.Tables[atom.Table].Layout.Keys], bound)
		if len(step.columns) > 0 && !step.lookup {
			shared := -1
			if i+1 < len(order) && step.early == nil {
				next := &atoms[order[i+1]]
				shared = slices.IndexFunc(atom.Cols, func(reg Reg) bool { return !bound[reg] && slices.Contains(next.Cols, reg) })
				if early := joined(order[i+1]); shared >= 0 && len(early) > 0 {
					nest.steps[i+1].early, step.late = early, append(slices.Clone(step.columns), shared)
					nest.addWarm(s, p, order[0], order[i+1], bound, slices.Index(next.Cols, atom.Cols[shared]))
				} else {
					shared = -1
				}
			}
			nest.addWarm(s, p, order[0], index, bound, shared)
		}
		for _, reg := range atom.Cols {
			bound[reg] = true
		}
		for _, call := range s.query.Calls {
			bound[call.Out] = bound[call.Out] || !call.Late && allBound(call.Args, bound)
		}
	}
	return nest
}

func (n *nestShape) addWarm(s *shape, p *Program, start, atom uint8, bound []bool, trieColumn int) {
	probe := s.probeFor(p, &s.query.Atoms[atom], bound)
	if c := slices.Index(s.query.Atoms[start].Cols, probe.values[0]); c >= 0 && len(probe.values) == 1 {
		n.warm = append(n.warm, warmProbe{atom: int(atom), column: probe.columns.first(), startColumn: c, trieColumn: trieColumn})
	}
}

// estimate returns about how many rows a nest would read for a task. Products
// are converted explicitly so that no CPU fuses them and picks another plan.
func estimate(db *DB, t *task, steps []nestStep) float64 {
	matches := float64(t.countOf(steps[0].atom))
	cost := matches
	for i := 1; i < len(steps); i++ {
		step := &steps[i]
		rows := fanOut(db, t, step.atom, step.columns, step.lookup)
		cost += probing(db, t, step.atom, matches, step.lookup || step.columns == nil)
		if i+1 < len(steps) && steps[i+1].early != nil && rows > Small {
			i++
			next := &steps[i]
			others := fanOut(db, t, next.atom, next.early, false)
			sorted := min(float64(matches*rows), float64(t.countOf(step.atom))) + min(float64(matches*others), float64(t.countOf(next.atom)))
			cost += float64(trieCost*sorted) + float64(matches*min(rows, others)) + probing(db, t, next.atom, matches, false)
			// What is left is bounded from either side.
			rows = min(rows*fanOut(db, t, next.atom, next.columns, next.lookup), others*fanOut(db, t, step.atom, step.late, false))
		}
		matches = float64(matches * rows)
		cost += matches
	}
	return cost
}

// probing returns the cost of so many probes of an atom. Unless they need no
// secondary index, that includes keeping it up with the rows that are new to the rule.
func probing(db *DB, t *task, atom int, probes float64, indexFree bool) float64 {
	cost := float64(probeCost * probes)
	if a := &t.job.atoms[atom]; !indexFree {
		cost += float64(indexCost * float64(a.all-a.old))
	}
	if db.Tables[t.job.shape.query.Atoms[atom].Table].visible >= warmFromRows {
		return float64(coldFactor * cost)
	}
	return cost
}

// fanOut returns about how many of an atom's rows agree with given values in the columns.
func fanOut(db *DB, t *task, atom int, columns []int, lookup bool) float64 {
	table := &db.Tables[t.job.shape.query.Atoms[atom].Table]
	share := 1.0
	for _, c := range columns {
		share *= db.selectivity(table, c)
	}
	if lookup || share*float64(table.visible) < 1 {
		share = 1 / float64(table.visible)
	}
	return float64(share * float64(t.countOf(atom)))
}

// selectivity returns the chance that two rows agree in a column, which unlike
// a count of distinct values sees skew. It is sampled again when the table has
// doubled or halved.
func (db *DB) selectivity(t *Table, c int) float64 {
	column := &t.columns[c]
	if column.sampledAt > t.visible/2 && column.sampledAt/2 < t.visible {
		return column.selectivity
	}
	n := min(int(t.visible), 16+int(2*math.Sqrt(float64(t.visible))))
	sample := db.main.keys[:0]
	for i := range n {
		row := uint64(Sum(Mix(0, uint32(i), t.visible))) * uint64(t.visible) >> 32
		sample = append(sample, t.words[int(row)*t.Stride+c])
	}
	slices.Sort(sample)
	var pairs, run int64
	for i := 1; i < n; i++ {
		if run++; sample[i] != sample[i-1] {
			run = 0
		}
		pairs += run
	}
	db.main.keys = sample
	column.sampledAt = t.visible
	column.selectivity = max(float64(2*pairs)/float64(max(1, int64(n)*int64(n-1))), 1/float64(t.visible))
	return column.selectivity
}
