package proof

import (
	"slices"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
)

// This file finds the two terms of a union that a primitive has made, as vec-union does, or has hidden a side of.

// useKnownSides puts terms of the hop's match in place of those that its two classes were made for.
func (x *explainer) useKnownSides(h *hop, union uint32) {
	for i, step := range h.by.clause.Steps {
		switch args := x.operands(h.by, i); {
		case step.Op == clause.Compute && x.program.Primitives[step.Of].Writes:
			if from, to := x.elementIn(h.from, union, args...), x.elementIn(h.to, union, args...); from != nil && to != nil {
				if h.from, h.to = from, to; !slices.Contains(args[0].args, from) {
					h.from, h.to = to, from
				}
				return
			}
		case step.Op == clause.Union:
			if x.startAt(h, args[0], union) {
				return
			}
			if x.startAt(h, args[1], union) {
				h.from, h.to = h.to, h.from
				return
			}
		case step.Op == clause.Set && makesIDs(&x.program.Tables[step.Of]):
			if x.startAt(h, args[len(args)-1], union) {
				return
			}
		}
	}
}

// startAt makes a term the start of a hop, if it was in either class.
func (x *explainer) startAt(h *hop, side *node, union uint32) bool {
	if x.wasWith(side, h.to, union) {
		h.to = h.from
	} else if !x.wasWith(side, h.from, union) {
		return false
	}
	h.from = side
	return true
}

// wasWith reports whether two terms were in one class just before a union.
func (x *explainer) wasWith(n, class *node, union uint32) bool {
	return n.sort == class.sort && n.word != search.Free && x.Leader(n.word, union) == x.Leader(class.word, union)
}

// elementIn returns the first element of the containers that was in a class, or nil.
func (x *explainer) elementIn(class *node, union uint32, containers ...*node) *node {
	for _, container := range containers {
		if i := slices.IndexFunc(container.args, func(n *node) bool { return x.wasWith(n, class, union) }); i >= 0 && !x.isClass(container.sort) {
			return container.args[i]
		}
	}
	return nil
}

// findMerger looks for two writes to one key of a function, whose containers have an element in each class of a union.
func (x *explainer) findMerger(h *hop, sort engine.SortID, union uint32) bool {
	ids, past := x.Unions.Row(union), x.past(after(h.cause.Time))
	a, b := x.ofID(sort, ids[0]), x.ofID(sort, ids[1])
	for id, def := range x.program.Tables {
		if def.Merge == nil || !slices.Contains(x.program.Sorts[def.Output].Args, sort) {
			continue
		}
		table, holders := engine.TableID(id), [2]map[string]*record{{}, {}}
		for _, log := range []*journal.Log{&x.Table(table).Rows, &x.Table(table).Offers} {
			for row := range x.past(h.cause.Time).Before(table, log).N {
				r := x.record(entry{table, log, row})
				key := search.Key(past.CanonicalRow(table, r.words()[:len(def.Inputs)]))
				for side, class := range []*node{a, b} {
					if x.elementIn(class, union, r.value) != nil {
						holders[side][key] = r
					}
				}
				if first, second := holders[0][key], holders[1][key]; first != nil && second != nil {
					h.from, h.to, h.merged = x.elementIn(a, union, first.value), x.elementIn(b, union, second.value), []*record{first, second}
					return true
				}
			}
		}
	}
	return false
}
