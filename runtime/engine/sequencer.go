package engine

import (
	"math"
	"math/bits"
)

// sequencer joins a body that has no loop nests. For each partial match it takes
// next whichever atom has the fewest rows left, so the smallest side drives every
// intersection and the order in which the author wrote the atoms hardly matters.
type sequencer struct {
	w       *Worker
	tree    *planTree
	levels  []level
	depth   int
	factors []factor
	out     []uint32 // frames
}

// level is the storage of one depth of the recursion.
type level struct {
	best, probed, accepted, dense [Small]uint32
	sink                          sink
}

// sink is where solutions go: to the rule's frames, or into values.
type sink struct {
	factor
	frames bool
	base   int  // the first factor that belongs to it
	full   bool // it outgrew maxFactorWords
}

// factor is the solutions of an independent part, to be multiplied with those of the rest.
type factor struct {
	regs   []Reg
	values []uint32
	count  int
}

// crossPenalty is how much smaller an atom must be to come before those that the match so far narrows.
const crossPenalty = 16

func (s *sequencer) begin(shape *shape) {
	w := s.w
	if tree := shape.trees[w.number]; tree == nil || tree.full() {
		shape.trees[w.number] = newPlanTree(shape, w.Program)
	}
	s.tree, s.depth, s.factors = shape.trees[w.number], 0, s.factors[:0]
	if depth := 2*len(shape.atoms) + 2; len(s.levels) < depth {
		s.levels = append(s.levels, make([]level, depth-len(s.levels))...)
	}
}

// match runs a chunk of a task, and reports whether it found anything.
func (s *sequencer) match(t *task, rows []uint32, to *sink) bool {
	s.begin(t.job.shape)
	root := s.tree.root
	if t.start < 0 {
		return s.solve(root, to)
	}
	s.depth = 1
	return s.scan(root, root.cross(t.start), source{rows: rows, listed: true}, &s.levels[0], to)
}

// solve emits the solutions of what is left at a stage, and reports whether there were any.
func (s *sequencer) solve(st *stage, to *sink) bool {
	w := s.w
	regs := w.Regs
	for _, c := range st.calls {
		result, ok := w.call(c.call, regs)
		if !ok || c.compare && regs[c.call.Out] != result {
			return false
		}
		regs[c.call.Out] = result
	}
	if st.atoms == 0 {
		s.expand(to.base, to)
		return true
	}
	level := &s.levels[s.depth]
	best, rows, exact := s.choose(st, level)
	if best == nil {
		return false
	}
	s.depth++
	var found, done bool
	if rows.count() > 1 {
		found, done = s.solveApart(st, best, level, to)
	}
	switch {
	case done:
	case exact:
		found, _ = s.descend(st, best, rows.rows, to)
	default:
		found = s.scan(st, best, rows, level, to)
	}
	s.depth--
	return found
}

// choose returns the option with the fewest rows, or nil if any has none.
// Exact rows have passed the option's filter.
func (s *sequencer) choose(st *stage, level *level) (best *option, rows source, exact bool) {
	w, fewest := s.w, math.MaxInt
	for i := range st.options {
		o := &st.options[i]
		step := o.step
		if step == nil {
			step = s.tree.prepare(st, o)
		}
		a := &w.atoms[o.atom]
		layout := a.Table.Def.Layout
		var candidates []uint32
		if o.lookup {
			if level.dense[0] = w.findByRegs(a.Table, s.tree.shape.query.Atoms[o.atom].Cols); !a.Has(level.dense[0]) {
				return nil, source{}, false
			}
			candidates = level.dense[:1]
		} else {
			candidates = a.narrow(step.probe.columns, step.probe.values, w.Regs)
		}
		small := len(candidates) <= Small
		if small && len(candidates) > 0 {
			candidates = layout.Accept(a, &step.filter, candidates, w.Regs, level.probed[:0])
		}
		switch n := len(candidates); {
		case n == 0:
			return nil, source{}, false
		case n == 1:
			return o, source{rows: candidates, listed: true}, true
		case n < fewest:
			if small {
				candidates = level.best[:copy(level.best[:], candidates)]
			}
			best, rows, exact, fewest = o, source{rows: candidates, listed: true}, small, n
		}
	}
	loosest := -1
	for i, members := range st.loose {
		for ; members != 0; members &= members - 1 {
			atom := 8*i + bits.TrailingZeros8(members)
			cost := w.task.countOf(atom)
			if cost > 1 {
				cost = min(cost, math.MaxInt/crossPenalty) * crossPenalty
			}
			if cost < fewest {
				loosest, fewest = atom, cost
			}
		}
	}
	if loosest >= 0 {
		return st.cross(loosest), w.task.rowsOf(loosest), false
	}
	return best, rows, exact
}

// findByRegs looks up the key that an atom's registers hold.
func (w *Worker) findByRegs(t *Table, cols []Reg) uint32 {
	w.key = w.key[:0]
	for _, reg := range cols[:t.Keys] {
		w.key = append(w.key, w.Regs[reg])
	}
	row, _, _ := t.Def.Layout.Find(t, w.key)
	return row
}

// scan filters the rows a few at a time and descends into those that pass.
func (s *sequencer) scan(st *stage, o *option, rows source, level *level, to *sink) bool {
	w := s.w
	if o.step == nil {
		s.tree.prepare(st, o)
	}
	a := &w.atoms[o.atom]
	accept, found := a.Table.Def.Layout.Accept, false
	for lo, n := 0, rows.count(); lo < n; lo += Small {
		part := rows.slice(lo, min(lo+Small, n)).spell(level.dense[:0])
		some, done := s.descend(st, o, accept(a, &o.step.filter, part, w.Regs, level.accepted[:0]), to)
		if found = found || some; done {
			break
		}
	}
	return found
}

// descend binds each row in turn and solves the rest. It is done if further rows cannot matter.
func (s *sequencer) descend(st *stage, o *option, rows []uint32, to *sink) (found, done bool) {
	w, step := s.w, o.step
	t := w.atoms[o.atom].Table
	for _, r := range rows {
		if step.next == nil {
			s.tree.advance(st, o)
		}
		row, regs := t.words[int(r)*t.Stride:], w.Regs
		for _, bind := range step.binds {
			regs[bind.Reg] = row[bind.Column]
		}
		if found = s.solve(step.next, to) || found; s.tree.full() {
			step.next, step.split = nil, nil
		}
		if step.once || found && st.exists || to.full || w.Stopped() {
			return found, true
		}
	}
	return found, false
}

// solveApart solves the part of the body that holds the option just once, instead
// of solving the other parts again for each of its solutions.
func (s *sequencer) solveApart(st *stage, o *option, level *level, to *sink) (found, done bool) {
	if o.step == nil {
		s.tree.prepare(st, o)
	}
	if o.step.split == nil {
		o.step.split = s.tree.splitAt(st, o.atom)
	}
	split := o.step.split
	if split.part == nil {
		return false, false
	}
	part := &level.sink
	*part = sink{factor: factor{regs: split.regs, values: part.values[:0]}, base: len(s.factors)}
	if !s.solve(split.part, part) {
		return false, true
	}
	if part.full {
		return false, false
	}
	s.factors = append(s.factors, part.factor)
	found = s.solve(split.others, to)
	s.factors = s.factors[:len(s.factors)-1]
	return found, true
}

// expand emits the current solution once for each choice from the factors from i on.
func (s *sequencer) expand(i int, to *sink) {
	w := s.w
	if i < len(s.factors) {
		f := &s.factors[i]
		for k := 0; k < f.count && !to.full && !w.Stopped(); k++ {
			for j, reg := range f.regs {
				w.Regs[reg] = f.values[k*len(f.regs)+j]
			}
			s.expand(i+1, to)
		}
		return
	}
	if to.frames {
		if len(s.out) == cap(s.out) {
			s.out = w.Flush(s.out)
		}
		for _, reg := range to.regs {
			s.out = append(s.out, w.Regs[reg])
		}
		return
	}
	for _, reg := range to.regs {
		to.values = append(to.values, w.Regs[reg])
	}
	to.count++
	to.full = max(len(to.values), to.count) > maxFactorWords
}
