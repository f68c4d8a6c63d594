package join_test

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/table"
)

// digest stands for a frame.
type digest uint64

func digestOf(n int, word func(i int) uint32) digest {
	state := uint64(1)
	for i := range n {
		state = table.Mix(state, word(i), uint32(i))
	}
	return digest(state)
}

// naive finds matches by nested loops over the atoms as they are written, and then applies the calls.
type naive struct {
	*query
	tables []*table.Table
	marks  []uint32
	groups map[group][]uint32
	values []uint32
	bound  []bool
	steps  int // that it may still take
	found  []digest
}

// group is the rows of an atom with a value in a column. Column -1 has them all.
type group struct {
	atom, column int
	value        uint32
}

// naiveMatches returns a digest for each match with a new row, sorted, unless that takes too many steps.
func naiveMatches(g *graph, q *query, marks []uint32, steps int) (found []digest, ok bool) {
	n := naive{
		query: q, tables: g.tables, marks: marks, steps: steps,
		groups: map[group][]uint32{}, values: make([]uint32, q.regs), bound: make([]bool, q.regs),
	}
	for reg, value := range q.constants {
		n.values[reg], n.bound[reg] = value, true
	}
	n.match(0, marks == nil)
	slices.Sort(n.found)
	return n.found, n.steps > 0
}

func (n *naive) candidates(i int) []uint32 {
	a, t := n.atoms[i], n.tables[n.atoms[i].table]
	column := slices.IndexFunc(a.cols, func(reg uint32) bool { return n.bound[reg] })
	if all := (group{i, -1, 0}); n.groups[all] == nil {
		n.groups[all] = []uint32{}
		for row := range t.Visible() {
			n.groups[all] = append(n.groups[all], row)
			if column >= 0 {
				key := group{i, column, t.Row(row)[column]}
				n.groups[key] = append(n.groups[key], row)
			}
		}
	}
	if column < 0 {
		return n.groups[group{i, -1, 0}]
	}
	return n.groups[group{i, column, n.values[a.cols[column]]}]
}

func (n *naive) match(i int, isNew bool) {
	if i == len(n.atoms) {
		if isNew {
			n.applyCalls(0)
		}
		return
	}
	a, t := n.atoms[i], n.tables[n.atoms[i].table]
	for _, row := range n.candidates(i) {
		if n.steps--; n.steps > 0 && t.State(row) < n.hide {
			n.unify(a.cols, t.Row(row), func() { n.match(i+1, isNew || row >= n.marks[i]) })
		}
	}
}

func (n *naive) applyCalls(i int) {
	if i == len(n.calls) {
		n.found = append(n.found, digestOf(len(n.frame), func(k int) uint32 { return n.values[n.frame[k]] }))
		return
	}
	c := &n.calls[i]
	if result, ok := c.apply(func(k int) uint32 { return n.values[c.args[k]] }); ok && c.result {
		n.unify([]uint32{c.out}, []uint32{result}, func() { n.applyCalls(i + 1) })
	} else if ok {
		n.applyCalls(i + 1)
	}
}

// unify calls then if the registers can take the values.
func (n *naive) unify(regs, values []uint32, then func()) {
	if len(regs) == 0 {
		then()
	} else if reg := regs[0]; !n.bound[reg] {
		n.values[reg], n.bound[reg] = values[0], true
		n.unify(regs[1:], values[1:], then)
		n.bound[reg] = false
	} else if n.values[reg] == values[0] {
		n.unify(regs[1:], values[1:], then)
	}
}
