package proof

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/why"
)

// This file gives the variables of a match their terms, and explains its conditions.

// mostMatches is how many matches of an aggregate are explained.
const mostMatches = 64

// nodesOf returns the terms of some variables.
func (x *explainer) nodesOf(m *match, vars []int) []*node {
	if m.nodes == nil {
		x.bind(m, nil)
	}
	nodes := make([]*node, len(vars))
	for i, v := range vars {
		nodes[i] = m.nodes[v]
	}
	return nodes
}

// bind gives each variable a term. One that a pattern or a call stands for gets that. Any other
// gets the term that its first row was written with, so that one step starts where the last ended.
func (x *explainer) bind(m *match, args []*node) {
	c := m.clause
	m.nodes, m.definers = make([]*node, len(c.Vars)), slices.Repeat([]int{-1}, len(c.Vars))
	for i, v := range m.params {
		m.nodes[v] = args[i]
	}
	var waiting []int
	defined := make([]bool, len(c.Vars))
	for item := range c.Items() {
		if _, out := c.Operands(x.program, item); out >= 0 && x.holdsIDs(c.Vars[out].Sort) &&
			(item >= len(c.Atoms) || makesIDs(&x.program.Tables[c.Atoms[item].Table])) {
			waiting, defined[out] = append(waiting, item), true
		}
	}
	for _, step := range c.Steps {
		if step.Out >= 0 {
			defined[step.Out] = true
		}
	}
	for v := range c.Vars {
		if m.nodes[v] == nil && !defined[v] {
			m.nodes[v] = x.leaf(m, v)
		}
	}
	for len(waiting) > 0 {
		before := len(waiting)
		if waiting = slices.DeleteFunc(waiting, func(item int) bool { return x.define(m, item) }); len(waiting) == before {
			inputs, _ := c.Operands(x.program, waiting[0]) // the pattern has a cycle
			v := inputs[slices.IndexFunc(inputs, func(v int) bool { return m.nodes[v] == nil })]
			m.nodes[v] = x.leaf(m, v)
		}
	}
	for i, step := range c.Steps {
		if step.Out >= 0 {
			m.nodes[step.Out] = x.result(m, i)
		}
	}
}

func (x *explainer) leaf(m *match, v int) *node {
	sort := m.clause.Vars[v].Sort
	for i, atom := range m.clause.Atoms {
		if c := slices.Index(atom.Cols, v); c >= 0 && x.holdsIDs(sort) {
			r := x.record(x.rowOf(atom.Table, m.Rows[i]))
			return append(slices.Clip(r.key), cmp.Or(r.value, r.self))[c]
		}
	}
	return x.ofCanonical(sort, m.Values[v], nil)
}

// define gives the output of an item its term, unless it has one. It reports false if the inputs have none yet.
func (x *explainer) define(m *match, item int) bool {
	c := m.clause
	inputs, out := c.Operands(x.program, item)
	args := x.nodesOf(m, inputs)
	switch {
	case m.nodes[out] != nil:
		return true
	case slices.Contains(args, nil):
		return false
	case item < len(c.Atoms):
		m.nodes[out] = x.applied(x.rowOf(c.Atoms[item].Table, m.Rows[item]), args, m.at)
	default:
		m.nodes[out] = x.computed(m, out, append(args, x.aggregated(m, &c.Calls[item-len(c.Atoms)])...))
	}
	m.definers[out] = item
	return true
}

// computed returns the term of a primitive's result, in the terms of its arguments.
func (x *explainer) computed(m *match, out int, args []*node) *node {
	var known map[contents.Value]*node
	if x.holdsIDs(m.clause.Vars[out].Sort) {
		known, _ = x.gather(args, m.at, true)
	}
	return x.ofCanonical(m.clause.Vars[out].Sort, m.Values[out], known)
}

// operands returns the terms that a step gave to its table.
func (x *explainer) operands(m *match, step int) []*node {
	args := x.nodesOf(m, m.clause.Steps[step].Args)
	if m.clause.Steps[step].Op == clause.Compute && m.steps[step].table >= 0 {
		return slices.Concat(args[0].args, args[1:]) // after what the function value has captured
	}
	return args
}

func (x *explainer) result(m *match, step int) *node {
	a, args := m.steps[step], x.operands(m, step)
	switch {
	case a.row.log == nil:
		return x.computed(m, m.clause.Steps[step].Out, args)
	case x.program.Tables[a.table].Kind == engine.Function:
		return x.record(a.row).value
	}
	return x.applied(a.row, args, m.at)
}

func (x *explainer) bindings(m *match) (bindings []why.Binding) {
	for v, def := range m.clause.Vars {
		if def.Name != "" && m.Values[v] != search.Free && !slices.Contains(m.params, v) {
			bindings = append(bindings, why.Binding{Name: def.Name, Value: x.nodesOf(m, []int{v})[0].term})
		}
	}
	return bindings
}

// premises explains the conditions of a match. That a pattern is in the graph goes without
// saying if another condition has it, or one of the sides of the equality that the match gave.
func (x *explainer) premises(m *match, sides ...*node) (because []*why.Explanation) {
	c := m.clause
	x.nodesOf(m, nil)
	implied := x.implied(m, sides)
	add := func(e *why.Explanation) {
		if e != nil && !slices.Contains(because, e) {
			because = append(because, e)
		}
	}
	for _, item := range c.Order(m.params) {
		inputs, out := c.Operands(x.program, item)
		args := x.nodesOf(m, inputs)
		if item >= len(c.Atoms) {
			add(x.call(m, &c.Calls[item-len(c.Atoms)], args))
			continue
		}
		row := x.rowOf(c.Atoms[item].Table, m.Rows[item])
		switch def := &x.program.Tables[row.table]; {
		case def.Kind == engine.Function:
			add(x.row(x.recordAt(row, m.at), args, m.nodes[out], m.at))
		case out < 0 || m.definers[out] == item && !implied[m.nodes[out].term] || x.isDeleted(row):
			add(x.row(x.recordAt(row, m.at), args, nil, m.at))
		}
		if out >= 0 && makesIDs(&x.program.Tables[row.table]) && m.definers[out] != item {
			pattern := x.applied(row, args, m.at)
			if pattern.term == m.nodes[out].term && len(sides) == 0 {
				add(x.row(x.recordAt(row, m.at), args, nil, m.at))
			}
			if e := x.equal(m.nodes[out], pattern, m.at); m.rule == journal.Caller && x.isInput(c, out) && isBackwards(e) {
				add(x.equal(pattern, m.nodes[out], m.at)) // one side is part of the other, so flattening has lost their order
			} else {
				add(e)
			}
		}
	}
	return x.appendActions(because, m)
}

func (x *explainer) isInput(c *clause.Clause, v int) bool {
	return slices.ContainsFunc(c.Atoms, func(atom clause.Atom) bool {
		return slices.Contains(atom.Cols[:len(x.program.Tables[atom.Table].Inputs)], v)
	})
}

// isBackwards reports whether most steps of an equality use their rules from right to left.
func isBackwards(e *why.Explanation) bool {
	balance := 0
	for _, step := range appendSteps(nil, e) {
		if step.Reversed {
			balance++
		} else if step.By != why.ByCongruence {
			balance--
		}
	}
	return balance > 0
}

// appendActions explains the values that the actions of a match looked up, and those that
// depend on terms being equal. The globals of a top-level action go without saying.
func (x *explainer) appendActions(because []*why.Explanation, m *match) []*why.Explanation {
	for i, a := range m.steps {
		step, e := m.clause.Steps[i], (*why.Explanation)(nil)
		if a.row.log != nil {
			if def := &x.program.Tables[a.table]; def.Kind == engine.Function && (m.rule >= 0 || !def.Global) {
				r := x.record(a.row)
				e = x.row(r, x.operands(m, i), r.value, m.at)
			}
		} else if step.Op == clause.Compute && a.table < 0 && m.Values[step.Out] != search.Free {
			args := x.nodesOf(m, step.Args)
			if _, pairs := x.gather(args, m.at, true); len(pairs) > 0 {
				e = x.call(m, &clause.Call{Primitive: engine.PrimitiveID(step.Of), Args: step.Args, Out: step.Out}, args)
			}
		}
		if e != nil && !slices.Contains(because, e) {
			because = append(because, e)
		}
	}
	return because
}

// implied returns the terms of a match that are part of a side, or of an atom other than their own.
func (x *explainer) implied(m *match, sides []*node) map[*why.Term]bool {
	implied := map[*why.Term]bool{}
	for i, atom := range m.clause.Atoms {
		for _, v := range atom.Cols {
			if m.definers[v] != i {
				implied[m.nodes[v].term] = true
			}
		}
	}
	seen := map[*node]bool{}
	for queue := slices.Clone(sides); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] && n.at == m.at {
			implied[n.term], seen[n], queue = true, true, append(queue, n.args...)
		}
	}
	return implied
}

func (x *explainer) call(m *match, call *clause.Call, args []*node) *why.Explanation {
	out := m.nodes[call.Out]
	e := &why.Explanation{By: why.ByPrimitive}
	if out.sort != engine.SortID(engine.Unit) {
		e.Equals = out.term
	}
	if call.Sub != nil {
		return x.subquery(e, m, call, args)
	}
	e.Term = x.terms.Call(x.program.Primitives[call.Primitive].Name, out.sort, termsOf(args))
	s := x.searcher(m.at, true)
	if table, key, applies := s.Application(m.clause, call.Primitive, call.Args, m.Of(call.Args)); applies {
		if row, found := s.Lookup(table, key); found {
			r := x.record(x.rowOf(table, row))
			e.Because = append(e.Because, x.row(r, slices.Concat(args[0].args, args[1:]), out, m.at))
			return e
		}
	}
	_, pairs := x.gather(append(args, out), m.at, true)
	for _, pair := range pairs {
		e.Because = append(e.Because, x.equal(pair[0], pair[1], m.at))
	}
	if e.Term == e.Equals && len(pairs) == 0 {
		return nil // it just builds a container
	}
	return e
}

func (x *explainer) subquery(e *why.Explanation, m *match, call *clause.Call, args []*node) *why.Explanation {
	texts := make([]string, len(args))
	for i, arg := range args {
		if texts[i] = m.clause.Vars[call.Args[i]].Name; arg.term.Atom || texts[i] == "" {
			texts[i] = arg.term.String()
		}
	}
	e.Term, e.By = x.terms.Text(x.terms.Subquery(call.Sub, texts)), why.ByAggregate
	if call.Sub.Name == "absent" {
		e.By = why.ByAbsence
		return e
	}
	var matches []*match
	matches, e.Partial = x.submatches(m, call)
	for i, inner := range matches {
		one := &why.Explanation{Term: x.terms.Text("match " + strconv.Itoa(i+1)), By: why.ByMatch, Bindings: x.bindings(inner), Because: x.premises(inner)}
		e.Because = append(e.Because, one)
	}
	return e
}

// submatches returns the first matches of an aggregate, or the one that decides a minimum or a maximum.
func (x *explainer) submatches(m *match, call *clause.Call) (matches []*match, more bool) {
	sub := call.Sub
	picks := sub.Name == "min-over" || sub.Name == "max-over"
	value := uint32(search.Free)
	if picks {
		if value = m.Values[call.Out]; value == search.Free {
			return nil, false
		}
	}
	x.searcher(m.at, false).Matches(sub, m.Of(call.Args), value, func(found search.Match) bool {
		if more = len(matches) == mostMatches; !more {
			matches = append(matches, &match{Match: found.Clone(), clause: &sub.Clause, at: m.at, params: sub.Params})
		}
		return !more && !picks
	})
	for _, inner := range matches {
		x.bind(inner, x.nodesOf(m, call.Args))
	}
	return matches, more
}

// aggregated returns the terms that a set-over has collected.
func (x *explainer) aggregated(m *match, call *clause.Call) (values []*node) {
	if call.Sub != nil {
		matches, _ := x.submatches(m, call)
		for _, inner := range matches {
			values = append(values, inner.nodes[call.Sub.Value])
		}
	}
	return values
}
