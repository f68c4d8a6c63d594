package extract

import (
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
	flow    flow
	latest  []uint32 // by touched vertex: the latest wish for it, or 0
	wishes  []wish
	losses  []edgeLoss
	lacking []uint32
	changes []change
}

// wish says that a vertex of the term has an edge which needs a subterm that the term lacks.
type wish struct {
	user, earlier uint32
	edgeLoss
}

// edgeLoss is an edge, and how much dearer it would make the term.
type edgeLoss struct {
	edge uint32
	loss uint64
}

// change is an edge that a vertex had before a trial.
type change struct{ vertex, edge uint32 }

// choose returns an edge for each vertex below the roots, and the cost of them all.
func (j *joint) choose(s *cheapest.Solver, roots []uint32) (choices []uint32, cost uint64) {
	j.Sharing = s.Share()
	j.start(roots)
	for j.Descend(); j.Steps > 0 && j.tryWishes(); {
		j.Descend()
	}
	return j.Choices, j.holdAll(roots, false)
}

// start makes the term that of the best trees or that of the flow, whichever is cheaper.
func (j *joint) start(roots []uint32) {
	for _, v := range roots {
		if v != NoNode && v != cheapest.BaseVertex {
			j.Touch(v)
		}
	}
	j.flow.choose(j.Sharing)
	trees := j.holdAll(roots, true)
	j.holdAll(roots, false)
	for _, v := range j.Touched {
		j.Choices[v] = j.flow.nodes[v].choice
	}
	if j.holdAll(roots, true) < trees {
		return
	}
	j.holdAll(roots, false)
	for _, v := range j.Touched {
		j.Choices[v] = j.Vertices[v].Best
	}
	j.holdAll(roots, true)
}

func (j *joint) holdAll(roots []uint32, acquire bool) (cost uint64) {
	for _, v := range roots {
		switch {
		case v == NoNode:
		case v == cheapest.BaseVertex:
			cost = add(cost, 1)
		case acquire:
			cost = add(cost, j.Hold(v, cheapest.Acquire))
		default:
			cost = add(cost, j.Hold(v, cheapest.Release))
		}
	}
	return cost
}

// tryWishes tries each subterm that several vertices wish for, and reports whether one was kept.
func (j *joint) tryWishes() (improved bool) {
	j.wishes, j.latest = append(j.wishes[:0], wish{}), atLeast(j.latest, len(j.Vertices))
	for _, v := range j.Touched {
		j.latest[v] = 0
	}
	for _, v := range j.Touched {
		j.collectWishes(v)
	}
	for _, v := range j.Touched {
		if j.Steps > 0 && j.wishes[j.latest[v]].earlier != 0 && j.References[v] == 0 {
			improved = j.try(v) || improved
		}
	}
	return improved
}

func (j *joint) collectWishes(v uint32) {
	first, end, chosen := j.Vertices[v].FirstEdge, j.Vertices[v].EndEdge, j.Choices[v]
	if j.References[v] == 0 || end-first == 1 || j.Steps <= 0 {
		return
	}
	j.losses = j.losses[:0]
	now := j.Count(chosen, cheapest.Release)
	for i := first; i < end && j.Steps > 0; i++ {
		if i != chosen && j.Edges[i].Waiting == 0 && j.Edges[i].Own < now {
			cost := j.Count(i, cheapest.Acquire)
			j.Count(i, cheapest.Release)
			j.losses = append(j.losses, edgeLoss{i, cost - min(cost, now)})
		}
	}
	j.Count(chosen, cheapest.Acquire)
	for _, l := range j.losses {
		for _, subterm := range j.lackingBelow(l.edge) {
			if w := &j.wishes[j.latest[subterm]]; w.user != v {
				j.wishes = append(j.wishes, wish{v, j.latest[subterm], l})
				j.latest[subterm] = uint32(len(j.wishes) - 1)
			} else if l.loss < w.loss {
				w.edgeLoss = l
			}
		}
	}
}

// lackingBelow returns the nearest vertices below an edge that are not in the term.
func (j *joint) lackingBelow(edge uint32) []uint32 {
	j.lacking = j.lacking[:0]
	for next := 0; ; next++ {
		operands := j.Operands(&j.Edges[edge])
		j.Steps -= int64(len(operands)) + 1
		j.Watch.Spend(len(operands) + 1)
		for _, v := range operands {
			if v != cheapest.BaseVertex && j.References[v] == 0 {
				j.lacking = append(j.lacking, v)
			}
		}
		if next == len(j.lacking) || len(j.lacking) >= wishesPerEdge {
			return j.lacking
		}
		edge = j.Choices[j.lacking[next]]
	}
}

// try offers one subterm to those that wish for it, and reports whether that made the term cheaper.
func (j *joint) try(subterm uint32) bool {
	price := j.Hold(subterm, cheapest.Acquire)
	var hoped, saved uint64
	for w := j.latest[subterm]; w != 0; w = j.wishes[w].earlier {
		hoped = add(hoped, price-min(price, j.wishes[w].loss))
	}
	j.changes = j.changes[:0]
	for w := j.latest[subterm]; w != 0 && hoped > price && j.Steps > 0; w = j.wishes[w].earlier {
		before := change{j.wishes[w].user, j.Choices[j.wishes[w].user]}
		if gain := j.Rechoose(before.vertex, j.wishes[w].edge, j.wishes[w].edge+1); gain > 0 {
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
