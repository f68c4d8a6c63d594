package frozen

import (
	"slices"
	"sync"
)

var (
	earlyEdges, lateEdges = makeEdges()
	finalModel            = sync.OnceValue(func() model { return derive(slices.Concat(earlyEdges, lateEdges)) })
)

// makeEdges gives every third node many successors and the others few, since joins
// treat large and small groups differently. The late edges touch the later nodes.
func makeEdges() (early, late []EdgeRow) {
	const nodes, earlyNodes = 64, 52
	random := uint32(1)
	for from := range int64(nodes) {
		for to := range int64(nodes) {
			random = random*1664525 + 1013904223
			switch percent := random >> 16 % 100; {
			case percent >= 30 || percent >= 7 && from%3 != 1:
			case max(from, to) < earlyNodes:
				early = append(early, EdgeRow{From: from, To: to})
			default:
				late = append(late, EdgeRow{From: from, To: to})
			}
		}
	}
	return early, late
}

type row struct {
	table      string
	a, b, c, d int64
}

// A model holds rows with their sums, which are 0 in a relation.
type model map[row]int64

// derive is the rules over edge, as plain loops.
func derive(edges []EdgeRow) model {
	m, next := model{}, map[int64][]int64{}
	for _, e := range edges {
		next[e.From] = append(next[e.From], e.To)
	}
	edge := func(a, b int64) bool { return slices.Contains(next[a], b) }
	hop := func(a, b, c int64) bool { return a < b && b < c && edge(a, b) && edge(b, c) }
	add := func(holds bool, r row, n int64) {
		if holds {
			m[r] += n
		}
	}
	for _, first := range edges {
		a, b := first.From, first.To
		add(a == 1, row{"reached", b, 0, 0, 0}, 0)
		for _, c := range next[a] {
			for _, d := range next[b] {
				add(edge(a, d) && hop(a, c, d), row{"shortcut", b, c, 0, 0}, 0)
			}
		}
		for _, c := range next[b] {
			add(hop(a, b, c), row{"hop", a, b, c, 0}, 0)
			add(hop(a, b, c), row{"inner", a, 0, 0, 0}, 0)
			add(edge(c, a), row{"triangle", a, b, c, 0}, 0)
			add(hop(a, b, c) && slices.ContainsFunc(edges, func(e EdgeRow) bool { return e.To == b && e.From != a }), row{"inner", b, 0, 0, 0}, 0)
			for _, d := range next[c] {
				add(edge(c, a) && edge(a, d) && edge(b, d), row{"clique", a, b, c, d}, 0)
				add(true, row{"walks", a, d, 0, 0}, b+1)
				for _, e := range next[d] {
					add(edge(e, a), row{"rings", a, c, 0, 0}, d+1)
					add(a == 1 && b < c && c < d && d < e && edge(e, e+1), row{"far", e + 1, 0, 0, 0}, 0)
				}
			}
		}
	}
	return m
}
