package search

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// Ref names a row of a World.
type Ref struct {
	Table engine.TableID
	Row   uint32
}

// Ground gives each class a constructor row whose arguments got theirs before it, so that following
// them ends. It ignores the rows that skip accepts. View returns the contents of a stored container.
func Ground(p *engine.Program, rowsOf func(engine.TableID) Rows, skip func(Ref) bool, view func(engine.SortID, uint32) contents.View) map[uint32]Ref {
	chosen, waiting := map[uint32]Ref{}, map[uint32][]Ref{}
	var missing func(sort engine.SortID, word uint32) (uint32, bool)
	missing = func(sort engine.SortID, word uint32) (uint32, bool) {
		if def := &p.Sorts[sort]; def.Kind == engine.Eq {
			_, has := chosen[word]
			return word, !has
		} else if def.HoldsIDs {
			for elements, i := view(sort, word), 0; i < elements.Len(); i++ {
				if id, found := missing(elements.At(i)); found {
					return id, true
				}
			}
		}
		return 0, false
	}
	var queue []Ref
	for id, def := range p.Tables {
		if rows := rowsOf(engine.TableID(id)); def.Kind != engine.Function && rows.Stride > len(def.Inputs) {
			for row := range rows.N {
				if ref := (Ref{engine.TableID(id), row}); !skip(ref) {
					queue = append(queue, ref)
				}
			}
		}
	}
	// Each round chooses only after it has looked, so a class gets one of its lowest terms.
	for len(queue) > 0 {
		var ready []Ref
	rows:
		for _, ref := range queue {
			for c, sort := range p.Tables[ref.Table].Inputs {
				if id, found := missing(sort, rowsOf(ref.Table).Row(ref.Row)[c]); found {
					waiting[id] = append(waiting[id], ref)
					continue rows
				}
			}
			ready = append(ready, ref)
		}
		queue = queue[:0]
		for _, ref := range ready {
			id := rowsOf(ref.Table).Row(ref.Row)[len(p.Tables[ref.Table].Inputs)]
			if _, has := chosen[id]; !has {
				chosen[id], queue = ref, append(queue, waiting[id]...)
				delete(waiting, id)
			}
		}
	}
	return chosen
}
