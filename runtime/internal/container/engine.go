package container

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// Importing this package is what gives graphs their containers. A field of
// engine.Program could not, since packages of contract 1 would leave it unset.
func init() { engine.NewContainers = storeFor }

func storeFor(p *engine.Program, ids *unionfind.Forest) base.Containers {
	kinds := [...]Kind{
		engine.Vec: Vec, engine.Set: Set, engine.MultiSet: MultiSet,
		engine.Map: Map, engine.Pair: Pair, engine.Fn: Fn,
	}
	sorts := make([]Sort, len(p.Sorts))
	for i, sort := range p.Sorts {
		sorts[i].Kind = kinds[sort.Kind]
		for j, arg := range sort.Args[:min(2, len(sort.Args))] {
			sorts[i].IDs[j] = p.Sorts[arg].HoldsIDs
		}
	}
	captured := make([][]bool, len(p.Targets))
	for i, target := range p.Targets {
		for _, sort := range target.Captured {
			captured[i] = append(captured[i], p.Sorts[sort].HoldsIDs)
		}
	}
	return NewStore(sorts, captured, ids)
}

// Of returns the store behind a graph's containers, on which calls are direct and can be inlined.
func Of(containers base.Containers) *Store { return containers.(*Store) }
