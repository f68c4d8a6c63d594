package extract

import (
	"cmp"
	"slices"

	"github.com/joingen/joingen/runtime/internal/cheapest"
)

// wishesPerEdge is where the look below an edge ends, which keeps the wishes linear in the graph.
const wishesPerEdge = 16

// joint improves a term with sharing where changing one choice at a time cannot: a subterm
// that is too dear for any one user may pay for itself once several of them switch to it.
// It tries such a subterm out as if it were free, and takes the changes back unless they cover its cost.
type joint struct {
	*cheapest.Sharing
	wishes  []wish
	changes []change
}

// wish says that a vertex of the term has an edge which needs a subterm that the term lacks.
type wish struct {
	subterm, user uint32
	loss          uint64 // how much dearer that edge would make the term
}

// change is an edge that a vertex had before a trial.
type change struct{ vertex, edge uint32 }

// choose returns an edge for each vertex below the roots, and the cost of them all.
func (j *joint) choose(s *cheapest.Solver, roots []uint32) (choices []uint32, cost uint64) {
	j.Sharing = s.Share()
	j.holdAll(roots, true)
	for j.Descend(); j.Steps > 0 && j.tryWishes(); {
		j.Descend()
	}
	return j.Choices, j.holdAll(roots, false)
}

func (j *joint) holdAll(roots []uint32, acquire bool) (cost uint64) {
	for _, v := range roots {
		switch {
		case v == NoNode:
		case v == cheapest.BaseVertex:
			cost = add(cost, 1)
		case acquire:
			j.Hold(v, cheapest.Acquire)
		default:
			cost = add(cost, j.Hold(v, cheapest.Release))
		}
	}
	return cost
}

// tryWishes tries each subterm that several vertices wish for, and reports whether one was kept.
func (j *joint) tryWishes() (improved bool) {
	j.wishes = j.wishes[:0]
	for i := 0; i < len(j.Touched) && j.Steps > 0; i++ {
		j.collectWishes(j.Touched[i])
	}
	slices.SortFunc(j.wishes, func(a, b wish) int {
		j.Watch.Spend(1)
		if a.subterm != b.subterm {
			return cmp.Compare(a.subterm, b.subterm)
		}
		return cmp.Or(cmp.Compare(a.user, b.user), cmp.Compare(a.loss, b.loss))
	})
	wishes := slices.CompactFunc(j.wishes, func(a, b wish) bool { return a.subterm == b.subterm && a.user == b.user })
	for len(wishes) > 0 && j.Steps > 0 {
		n := 1
		for n < len(wishes) && wishes[n].subterm == wishes[0].subterm {
			n++
		}
		improved = n > 1 && j.try(wishes[:n]) || improved
		wishes = wishes[n:]
	}
	return improved
}

func (j *joint) collectWishes(v uint32) {
	first, end, chosen := j.Vertices[v].FirstEdge, j.Vertices[v].EndEdge, j.Choices[v]
	if j.References[v] == 0 || end-first == 1 {
		return
	}
	for i := first; i < end && j.Steps > 0; i++ {
		if i == chosen || j.Edges[i].Waiting != 0 {
			continue
		}
		from := len(j.wishes)
		if j.wishForWhatIsLacking(v, i); len(j.wishes) == from {
			continue
		}
		cost := j.Count(i, cheapest.Acquire)
		saved := j.Count(chosen, cheapest.Release)
		j.Count(chosen, cheapest.Acquire)
		j.Count(i, cheapest.Release)
		for k := range j.wishes[from:] {
			j.wishes[from+k].loss = cost - min(cost, saved)
		}
	}
}

// wishForWhatIsLacking adds a wish for the nearest vertices below an edge that are not in the term.
func (j *joint) wishForWhatIsLacking(user, edge uint32) {
	first := len(j.wishes)
	for next := first; ; next++ {
		operands := j.Operands(&j.Edges[edge])
		j.Steps -= int64(len(operands)) + 1
		j.Watch.Spend(len(operands) + 1)
		for _, v := range operands {
			if v != cheapest.BaseVertex && j.References[v] == 0 {
				j.Touch(v)
				j.wishes = append(j.wishes, wish{subterm: v, user: user})
			}
		}
		if next == len(j.wishes) || len(j.wishes)-first >= wishesPerEdge {
			return
		}
		edge = j.Choices[j.wishes[next].subterm]
	}
}

// try offers one subterm to those that wish for it, and reports whether that made the term cheaper.
func (j *joint) try(wishes []wish) bool {
	subterm := wishes[0].subterm
	price := j.Hold(subterm, cheapest.Acquire)
	var hoped, saved uint64
	for _, w := range wishes {
		hoped = add(hoped, price-min(price, w.loss))
	}
	j.changes = j.changes[:0]
	for i := 0; i < len(wishes) && hoped > price; i++ {
		before := change{wishes[i].user, j.Choices[wishes[i].user]}
		if gain := j.Rechoose(before.vertex); gain > 0 {
			saved, j.changes = add(saved, gain), append(j.changes, before)
		}
	}
	if add(saved, j.Hold(subterm, cheapest.Release)) > price {
		return true
	}
	for _, c := range slices.Backward(j.changes) {
		j.restore(c)
	}
	return false
}

func (j *joint) restore(c change) {
	if j.References[c.vertex] > 0 {
		j.Count(j.Choices[c.vertex], cheapest.Release)
		j.Count(c.edge, cheapest.Acquire)
	}
	j.Choices[c.vertex] = c.edge
}
