package extract

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/cheapest"
)

// Root is a value to extract. Its word is canonical.
type Root struct {
	Sort engine.SortID
	Word uint32
}

// NoNode stands for a root that has no term.
const NoNode = math.MaxUint32

// All returns one term that holds those of all the roots, with a single node for each
// class, and the node of each root. It returns nil if it was stopped.
//
// Without shared, each root gets a cheapest tree, and the cost is their sum. With it, the
// cost counts each node once and is as low as a local search gets it, which is no more than for those trees.
func (e *Extractor) All(roots []Root, shared bool) (term *Term, nodes []uint32) {
	defer e.Finish()
	s := e.solverOf(roots)
	vertices := make([]uint32, len(roots))
	var cost uint64
	for i, root := range roots {
		if vertices[i] = s.Root(root.Sort, root.Word); s.Vertices[vertices[i]].State == cheapest.Priced {
			cost = add(cost, s.Vertices[vertices[i]].Cost)
		} else {
			vertices[i] = NoNode
		}
	}
	var choices []uint32
	if shared {
		choices, cost = e.joint.choose(s, vertices)
	}
	all := s.Start(cost)
	for i, v := range vertices {
		switch {
		case v == NoNode:
			continue
		case v == cheapest.BaseVertex:
			vertices[i] = uint32(len(all.Nodes))
			all.Nodes = append(all.Nodes, Node{Sort: roots[i].Sort, Table: NoTable, Value: roots[i].Word})
			continue
		case s.Vertices[v].Node != 0:
		case shared:
			s.AppendTerm(choices[v], choices)
		default:
			s.AppendTerm(s.Vertices[v].Best, nil)
		}
		vertices[i] = s.Vertices[v].Node - 1
	}
	return all, vertices
}

func (e *Extractor) solverOf(roots []Root) *cheapest.Solver {
	sorts := make([]engine.SortID, 0, 8)
	for _, root := range roots {
		if !slices.Contains(sorts, root.Sort) {
			sorts = append(sorts, root.Sort)
		}
	}
	if len(sorts) == 1 {
		return e.Begin(sorts[0])
	}
	return e.Resume(&e.mixed, sorts...)
}

// add saturates.
func add(a, b uint64) uint64 { return a + min(b, math.MaxUint64-a) }
