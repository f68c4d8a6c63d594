package join_test

import (
	"cmp"
	"slices"

	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
)

// query is a body before the generator has worked on it.
type query struct {
	regs      int
	constants []uint32
	atoms     []atom
	calls     []call // each after those that bind its arguments
	frame     []join.Reg
	// padding is how many copies of the first constant follow the frame. Few wide frames fill a chunk.
	padding int
	counted bool
	hide    table.State
}

type atom struct {
	table table.ID
	cols  []join.Reg
}

// call is a primitive that fails for one in failEvery of its arguments, and otherwise gives a number below modulus.
type call struct {
	args                  []join.Reg
	out                   join.Reg
	failEvery, modulus    uint32
	result, late, interns bool
}

func (c *call) apply(arg func(k int) uint32) (result uint32, ok bool) {
	state := uint64(c.modulus)
	for k := range c.args {
		state = table.Mix(state, arg(k), 1)
	}
	hash := table.Sum(state)
	return hash >> 16 % c.modulus, c.failEvery == 0 || hash>>4%c.failEvery != 0
}

func (g *graph) condition(c call) join.Condition {
	run := func(_ int, m *join.Matches) bool {
		if left := g.patience.Add(int64(-m.N)); left <= 0 && left > int64(-m.N) {
			g.stop.Store(1)
		}
		for i := range m.N {
			switch result, ok := c.apply(func(k int) uint32 { return g.valueOf(m.Args[k][i]) }); {
			case !ok:
			case c.interns:
				m.Yield(i, g.intern(result))
			case c.result:
				m.Yield(i, result)
			default:
				m.Keep(i)
			}
		}
		return true
	}
	return join.Condition{Args: c.args, Out: c.out, Result: c.result, Late: c.late, Interns: c.interns, Run: run}
}

// body does the generator's work.
func (g *graph) body(q *query) *join.Body {
	b := &join.Body{
		Regs: q.regs, Constants: q.constants, Counted: q.counted, Hide: q.hide,
		Frame: append(slices.Clone(q.frame), make([]join.Reg, q.padding)...),
	}
	for _, a := range q.atoms {
		t := g.tables[a.table]
		b.Atoms = append(b.Atoms, join.Atom{Table: a.table, Cols: a.cols, Keys: t.Keys, Class: t.HasOutput()})
	}
	for _, c := range q.calls {
		b.Conditions = append(b.Conditions, g.condition(c))
	}
	ground := make([]bool, q.regs)
	for reg := range q.constants {
		ground[reg] = true
	}
	b.Ground = followKeys(b, ground, false)
	rankColumns(b, ground)

	known := slices.Clone(ground)
	setAll(q.frame, known)
	followKeys(b, known, true)
	b.Distinct = q.counted || !slices.ContainsFunc(b.Atoms, func(a join.Atom) bool { return !allSet(a.Cols, known) })
	for reg := range join.Reg(q.regs) {
		isKey := func(a join.Atom) bool { return slices.Contains(a.Cols[:a.Keys], reg) }
		if known[reg] && !b.Distinct && !ground[reg] && !slices.Contains(q.frame, reg) && slices.ContainsFunc(b.Atoms, isKey) {
			b.Determined = append(b.Determined, reg)
		}
	}
	return b
}

// followKeys sets the registers that follow from the known ones, and returns the items that they decide.
func followKeys(b *join.Body, known []bool, withLate bool) (items []int) {
	for before := -1; before < len(items); {
		before = len(items)
		for i, a := range b.Atoms {
			if !slices.Contains(items, i) && allSet(a.Cols[:a.Keys], known) {
				items = append(items, i)
				setAll(a.Cols, known)
			}
		}
		for i, c := range b.Conditions {
			if item := len(b.Atoms) + i; !slices.Contains(items, item) && allSet(c.Args, known) && (withLate || !c.Late) {
				items = append(items, item)
				known[c.Out] = known[c.Out] || c.Result
			}
		}
	}
	return items
}

func rankColumns(b *join.Body, ground []bool) {
	binders := make([]int, b.Regs)
	for _, a := range b.Atoms {
		for _, reg := range slices.Compact(slices.Sorted(slices.Values(a.Cols))) {
			binders[reg]++
		}
	}
	for _, c := range b.Conditions {
		if c.Result {
			binders[c.Out]++
		}
	}
	for i := range b.Atoms {
		a := &b.Atoms[i]
		for c, reg := range a.Cols {
			if !slices.Contains(b.Ground, i) && (ground[reg] || binders[reg] > 1) {
				a.By = append(a.By, uint8(c))
			}
		}
		rank := func(c uint8) int {
			switch {
			case int(c) == a.Keys:
				return 0
			case ground[a.Cols[c]]:
				return 2
			}
			return 1
		}
		slices.SortStableFunc(a.By, func(x, y uint8) int { return cmp.Compare(rank(x), rank(y)) })
	}
}

func allSet(regs []join.Reg, set []bool) bool {
	return !slices.ContainsFunc(regs, func(reg join.Reg) bool { return !set[reg] })
}

func setAll(regs []join.Reg, set []bool) {
	for _, reg := range regs {
		set[reg] = true
	}
}
