package search

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// Results returns the values of a call in a body. They are not known if it would have to look at the tables by itself.
func (s *Searcher) Results(c *clause.Clause, call *clause.Call, args []uint32) (results []uint32, known bool) {
	if call.Sub != nil {
		return s.remembered(call, c.Vars[call.Out].Sort, args), true
	}
	return s.Compute(c, call.Primitive, call.Args, args)
}

// Compute applies a primitive to the values of some variables.
func (s *Searcher) Compute(c *clause.Clause, p engine.PrimitiveID, vars []int, args []uint32) (results []uint32, known bool) {
	if table, key, applies := s.Application(c, p, vars, args); applies {
		if row, found := s.Lookup(table, key); found {
			rows := s.World.Rows(table)
			results = []uint32{s.World.Canonical(rows.Def.Output, rows.Row(row)[len(key)])}
		}
		return results, true
	}
	// A question must change nothing, so a primitive that writes is not called again.
	if slices.Contains(args, Free) || s.DB.Program.Primitives[p].Writes {
		return nil, false
	}
	for i, v := range vars {
		if s.appliesFunctions(p) && s.reachesGraph(c.Vars[v].Sort, args[i]) {
			return nil, false
		}
	}
	if each := s.DB.Program.Primitives[p].Each; each != nil {
		m := engine.Matches{N: 1, Args: slices.Collect(slices.Chunk(args, 1))}
		each(s.DB.Worker(), &m)
		s.forgetAbort(p)
		return m.Results(), true
	}
	if result, ok := s.apply(p, args...); ok {
		results = []uint32{result}
	}
	return results, true
}

// appliesFunctions reports whether a primitive may call a function value, and not just hold it.
func (s *Searcher) appliesFunctions(p engine.PrimitiveID) bool {
	name := s.DB.Program.Primitives[p].Name
	return strings.HasPrefix(name, "unstable-") && name != "unstable-fn"
}

// apply calls a primitive, for which an error is just a failure.
func (s *Searcher) apply(p engine.PrimitiveID, args ...uint32) (uint32, bool) {
	defer s.forgetAbort(p)
	return s.DB.Program.Primitives[p].Call(s.DB.Worker(), args)
}

func (s *Searcher) forgetAbort(p engine.PrimitiveID) {
	if w := s.DB.Worker(); w.Aborted() {
		w.Failed("", p)
		_, _ = w.TakeError()
	}
}

// Application returns the table and the key that a call names, if it is the unstable-app of a table.
func (s *Searcher) Application(c *clause.Clause, p engine.PrimitiveID, vars []int, args []uint32) (table engine.TableID, key []uint32, ok bool) {
	program := s.DB.Program
	if program.Primitives[p].Name != "unstable-app" || len(vars) == 0 || program.Sorts[c.Vars[vars[0]].Sort].Kind != engine.Fn || slices.Contains(args, Free) {
		return 0, nil, false
	}
	function := contents.Of(s.DB, c.Vars[vars[0]].Sort, args[0])
	for i := range function.Len() {
		_, word := function.At(i)
		key = append(key, word)
	}
	return function.Target().Table, append(key, args[1:]...), function.Target().Table >= 0
}

// reachesGraph reports whether a value has in it a function value of a table, or of a primitive that writes.
func (s *Searcher) reachesGraph(sort engine.SortID, word uint32) bool {
	if def := &s.DB.Program.Sorts[sort]; def.Kind <= engine.Eq || !def.HoldsIDs {
		return false
	}
	view := contents.Of(s.DB, sort, word)
	for i := range view.Len() {
		if s.reachesGraph(view.At(i)) {
			return true
		}
	}
	target := view.Target()
	return target != nil && (target.Table >= 0 || s.DB.Program.Primitives[target.Primitive].Writes)
}

// Lookup returns the oldest usable row with a key.
func (s *Searcher) Lookup(table engine.TableID, key []uint32) (uint32, bool) {
	rows := s.World.Rows(table).Find(s.DB.Program, s.World, key)
	if i := slices.IndexFunc(rows, func(row uint32) bool { return s.World.Usable(table, row, true) }); i >= 0 {
		return rows[i], true
	}
	if s.Lenient && len(rows) > 0 {
		return rows[len(rows)-1], true
	}
	return 0, false
}
