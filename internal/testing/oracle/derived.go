package oracle

import (
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// This file gives :derived tables their meaning, and makes rules wait. It has the generator's
// results once the rules have saturated, though not always after the same number of iterations.

// reads returns the tables that a rule matches, and those that it looks at through absent or an aggregate.
func reads(rule *ir.Rule) (matched, looked []*ir.Table) {
	for _, atom := range rule.Query.Atoms {
		matched = append(matched, atom.Table)
	}
	for call := range rule.Query.Subqueries() {
		for _, atom := range call.Sub.Query.Atoms {
			looked = append(looked, atom.Table)
		}
	}
	return matched, looked
}

func derives(rule *ir.Rule, t *ir.Table) bool {
	return slices.ContainsFunc(rule.DerivedWrites(), func(s ir.Step) bool { return s.Table == t })
}

// sources returns what the rules of a derived table read or also write, and so on for the derived tables among those.
func (m *machine) sources(t *ir.Table, found map[*ir.Table]bool) map[*ir.Table]bool {
	for _, rule := range m.rules {
		if !derives(rule, t) {
			continue
		}
		matched, looked := reads(rule)
		for _, write := range rule.DerivedWrites() {
			matched = append(matched, write.Table)
		}
		for _, source := range slices.Concat(matched, looked) {
			if !found[source] {
				found[source] = true
				m.sources(source, found)
			}
		}
	}
	return found
}

// startOver empties each table that the running rules derive, if a table outside its own recursion
// has changed since it was last emptied. Its rules then match everything again.
func (m *machine) startOver(running []*ir.Rule) (emptied bool) {
	sources := map[*ir.Table]map[*ir.Table]bool{}
	for _, t := range m.tables {
		if t.Derived {
			sources[t] = m.sources(t, map[*ir.Table]bool{})
		}
	}
	for again := len(sources) > 0; again; {
		again = false
		for _, t := range m.tables {
			if t.Derived && slices.ContainsFunc(running, func(r *ir.Rule) bool { return derives(r, t) }) &&
				slices.ContainsFunc(m.tables, func(s *ir.Table) bool { return sources[t][s] && !sources[s][t] && m.changed[s] > m.emptied[t] }) {
				for member := range sources[t] {
					if sources[member][t] {
						emptied = m.empty(member) || emptied
					}
				}
				again = true
			}
		}
	}
	return emptied
}

func (m *machine) empty(t *ir.Table) (hadRows bool) {
	if hadRows = len(m.rows[t]) > 0; hadRows {
		m.rows[t] = map[string]*row{}
		m.noteChange(t)
	}
	m.emptied[t] = m.clock
	maps.DeleteFunc(m.lastRun, func(r *ir.Rule, _ int) bool { return derives(r, t) })
	return hadRows
}

// upstream returns the running rules that can change some tables, directly or through other rules or unions.
func upstream(tables []*ir.Table, running []*ir.Rule, all []*ir.Table) map[*ir.Rule]bool {
	found, seen, sorts := map[*ir.Rule]bool{}, map[*ir.Table]bool{}, map[*ir.Sort]bool{}
	var visitSort func(s *ir.Sort)
	var visitTable func(t *ir.Table)
	visitRules := func(changes func(r *ir.Rule, s ir.Step) bool) {
		for _, r := range running {
			if !found[r] && slices.ContainsFunc(r.Actions, func(s ir.Step) bool { return changes(r, s) }) {
				found[r] = true
				matched, looked := reads(r)
				for _, t := range slices.Concat(matched, looked) {
					visitTable(t)
				}
			}
		}
	}
	visitSort = func(sort *ir.Sort) {
		if sorts[sort] || !sort.HoldsIDs() {
			return
		}
		sorts[sort] = true
		parts := slices.Clone(sort.Args)
		for _, t := range all {
			if t.Kind == ir.Constructor && t.Output == sort {
				parts = append(parts, t.Inputs...)
			}
		}
		for _, part := range parts {
			visitSort(part)
		}
		visitRules(func(r *ir.Rule, s ir.Step) bool {
			return s.Op == ir.OpUnion && ir.SortOf(s.Args[0], r.Vars) == sort || s.Op == ir.OpAssign && s.Table.Output == sort
		})
	}
	visitTable = func(t *ir.Table) {
		if seen[t] {
			return
		}
		seen[t] = true
		for _, sort := range append(slices.Clip(t.Inputs), t.Output) {
			visitSort(sort)
		}
		visitRules(func(_ *ir.Rule, s ir.Step) bool { return s.Table == t && s.Op != ir.OpLookup })
	}
	for _, t := range tables {
		visitTable(t)
	}
	return found
}

// waits reports whether another rule with work to do can change what a rule looks at or,
// if it keeps its conclusions, a derived table that it matches.
// Two rules that could each wait for the other, which unions allow, do not.
func (m *machine) waits(rule *ir.Rule, running []*ir.Rule, hasWork func(*ir.Rule) bool) bool {
	above := func(r *ir.Rule) map[*ir.Rule]bool {
		matched, looked := reads(r)
		if len(r.DerivedWrites()) == 0 {
			looked = append(looked, slices.DeleteFunc(matched, func(t *ir.Table) bool { return !t.Derived })...)
		}
		if len(looked) == 0 {
			return nil
		}
		return upstream(looked, running, m.tables)
	}
	for other := range above(rule) {
		if hasWork(other) && !above(other)[rule] {
			return true
		}
	}
	return false
}

// noteChange records that a table has gained or lost a row.
func (m *machine) noteChange(t *ir.Table) {
	m.clock++
	m.changed[t] = m.clock
}

// changedSinceRun reports whether a rule has yet to run, or a table that it reads has changed since it did.
func (m *machine) changedSinceRun(rule *ir.Rule) bool {
	since, hasRun := m.lastRun[rule]
	matched, looked := reads(rule)
	return !hasRun || slices.ContainsFunc(slices.Concat(matched, looked), func(t *ir.Table) bool { return m.changed[t] > since })
}
