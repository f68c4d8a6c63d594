package plan

import "slices"

// This file looks at a body as a hypergraph, to tell its author what it will cost.

// edges returns the variables of each atom, of each computed value and, if asked, of each test.
func (q *Query) edges(withTests bool) (edges [][]Reg) {
	add := func(regs []Reg) {
		edges = append(edges, slices.DeleteFunc(slices.Clone(regs), q.IsGround))
	}
	for i, atom := range q.Atoms {
		if !q.groundAtoms[i] {
			add(atom.Cols)
		}
	}
	for _, c := range q.Conditions {
		switch {
		case c.Late:
		case c.Use >= LookedFor:
			add(append(slices.Clip(c.Args), c.Out))
		case withTests:
			add(c.Args)
		}
	}
	return edges
}

// cycles returns the variables that lie on cycles. It strips away each variable that only
// one edge has, and each edge that lies within another, until nothing more goes.
func cycles(edges [][]Reg) []Reg {
	edges = slices.Clone(edges)
	for changed := true; changed; {
		changed = false
		count := map[Reg]int{}
		for i, edge := range edges {
			edges[i] = slices.Compact(slices.Sorted(slices.Values(edge)))
			for _, reg := range edges[i] {
				count[reg]++
			}
		}
		for i := range edges {
			edges[i] = slices.DeleteFunc(edges[i], func(reg Reg) bool { return count[reg] == 1 })
		}
		for i := len(edges) - 1; i >= 0; i-- {
			within := func(other []Reg) bool {
				return !slices.ContainsFunc(edges[i], func(reg Reg) bool { return !slices.Contains(other, reg) })
			}
			if len(edges[i]) == 0 || slices.ContainsFunc(edges[:i], within) || slices.ContainsFunc(edges[i+1:], within) {
				edges, changed = slices.Delete(edges, i, i+1), true
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(edges...))))
}

// groups returns the variables of each set of edges that shares none with the others.
func groups(edges [][]Reg) (groups [][]Reg) {
	for _, edge := range edges {
		merged := slices.Clone(edge)
		groups = slices.DeleteFunc(groups, func(group []Reg) bool {
			meets := slices.ContainsFunc(edge, func(reg Reg) bool { return slices.Contains(group, reg) })
			if meets {
				merged = append(merged, group...)
			}
			return meets
		})
		groups = append(groups, slices.Compact(slices.Sorted(slices.Values(merged))))
	}
	return groups
}
