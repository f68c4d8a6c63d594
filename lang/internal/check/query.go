package check

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// queryBuilder flattens solved facts. Its variables form a union-find whose
// roots may be literals.
type queryBuilder struct {
	ir.Query
	checker *checker
	vars    []ir.Var
	parents []ir.Term
	rows    map[rowKey]ir.Term
}

// body is facts to flatten: a whole query, or the inside of an absent or an aggregate.
type body struct {
	form   *syntax.Node
	facts  []fact
	owner  *subquery   // nil for a whole query
	given  []*variable // those that have values from the start
	value  *expr       // of an aggregate
	result ir.Term     // the value, once flattened
}

// flattenQuery returns the query, and steps that are ready for the actions. The
// steps are nil after an error; one that fail can catch is returned, not reported.
func (p *problem) flattenQuery(b *body) (ir.Query, *steps, *diag.Diagnostic) {
	if ok, d := p.flattenSubqueries(); !ok {
		return ir.Query{}, nil, d
	}
	return p.flatten(b)
}

// flatten is flattenQuery for a body whose subqueries are done.
func (p *problem) flatten(b *body) (ir.Query, *steps, *diag.Diagnostic) {
	q, form := &queryBuilder{checker: p.checker, rows: map[rowKey]ir.Term{}}, b.form
	variables, used := slices.Clone(b.given), p.globals
	for _, v := range p.queryVariables {
		if v.owner == b.owner && !slices.Contains(b.given, v) {
			variables = append(variables, v)
		}
	}
	if b.owner != nil {
		if used = nil; !p.spend(len(p.queryVariables), form.Pos(), "checking "+form.Head()) {
			return ir.Query{}, nil, nil
		}
	}
	for _, v := range variables {
		v.term = q.newVar(v.name, v.root().sort)
	}
	for _, f := range b.facts {
		if left := q.add(f.left); f.right != nil {
			q.equate(left, q.add(f.right))
			q.Equated = append(q.Equated, left)
		}
	}
	if b.value != nil {
		b.result = q.add(b.value)
	}
	if len(q.Atoms) > limits.Atoms {
		p.errorf(form, "the query has %d table calls and globals, more than the limit of %d", len(q.Atoms), limits.Atoms)
		return ir.Query{}, nil, nil
	}
	// As in egglog, the query binds the globals that the actions use. If they do not fit, the actions look them up.
	distinct := map[*ir.Table]bool{}
	for _, global := range used {
		if _, bound := q.rows[keyOf(global.table, nil)]; !bound {
			distinct[global.table] = true
		}
	}
	if len(q.Atoms)+len(distinct) > limits.Atoms {
		used = nil
	}
	globals := make([]ir.Term, len(used))
	for i, global := range used {
		globals[i] = q.add(global)
	}
	if len(q.Calls) > limits.Calls {
		p.errorf(form, "the query has %d primitive calls, more than the limit of %d", len(q.Calls), limits.Calls)
		return ir.Query{}, nil, nil
	}
	for q.fuse() {
		if !p.spend(len(q.vars), form.Pos(), "merging equal table calls") {
			return ir.Query{}, nil, nil
		}
	}
	s := p.newSteps()
	final := q.renumber(s)
	s.globals = map[*ir.Table]ir.Term{}
	for i, global := range used {
		s.globals[global.table] = final(globals[i])
	}
	bound := make([]bool, len(s.vars))
	for i, v := range variables {
		if v.term = final(v.term); i < len(b.given) && v.term.Lit == nil {
			bound[v.term.Var] = true
		}
	}
	if b.value != nil {
		b.result = final(b.result)
	}
	orderCalls(&q.Query, bound)
	if d := ungrounded(variables, bound, q.Calls); d != nil {
		return ir.Query{}, nil, d
	}
	return q.Query, s, nil
}

// ungrounded blames a variable that has no value, or returns nil. It prefers one
// that no call computes, since the others may only be waiting for it.
func ungrounded(variables []*variable, bound []bool, calls []ir.Call) *diag.Diagnostic {
	computed := map[ir.Term]bool{}
	for _, call := range calls {
		computed[call.Out] = true
	}
	var culprit *variable
	for _, v := range variables {
		if v.term.Lit == nil && !bound[v.term.Var] && v.node.Kind == syntax.Symbol && (culprit == nil || computed[culprit.term] && !computed[v.term]) {
			culprit = v
		}
	}
	if culprit == nil {
		return nil
	}
	return diag.New(culprit.node.Pos(), "the variable %s is ungrounded: nothing in the query gives it a value", culprit.node.Text).
		WithHint("it must occur directly in a table call, or equal something that has a value")
}

func (q *queryBuilder) newVar(name string, sort *ir.Sort) ir.Term {
	term := ir.Term{Var: len(q.vars)}
	q.vars, q.parents = append(q.vars, ir.Var{Name: name, Sort: sort}), append(q.parents, term)
	return term
}

func (q *queryBuilder) find(t ir.Term) ir.Term {
	for t.Lit == nil && q.parents[t.Var] != t {
		if parent := q.parents[t.Var]; parent.Lit == nil {
			q.parents[t.Var] = q.parents[parent.Var]
		}
		t = q.parents[t.Var]
	}
	return t
}

func (q *queryBuilder) equate(a, b ir.Term) {
	a, b = q.find(a), q.find(b)
	switch {
	case a == b:
	case a.Lit != nil && b.Lit != nil:
		q.Never = true
	case b.Lit != nil || a.Lit == nil && b.Var < a.Var:
		q.parents[a.Var] = b
	default:
		q.parents[b.Var] = a
	}
}

func (q *queryBuilder) add(e *expr) ir.Term {
	switch {
	case e.literal != nil:
		return ir.Term{Lit: e.literal}
	case e.variable != nil:
		return q.find(e.variable.term)
	case e.sub != nil:
		return q.addSubquery(e.sub)
	}
	args := make([]ir.Term, len(e.args))
	for i, arg := range e.args {
		args[i] = q.add(arg)
	}
	if e.call != nil {
		out := q.newVar("", e.sort())
		q.Calls = append(q.Calls, ir.Call{Primitive: q.checker.primitive(e), Args: args, Out: out, Pos: e.node.Pos()})
		q.checker.refuseMany(q.Calls[len(q.Calls)-1].Primitive.TargetPrimitive, e.node.Pos())
		return out
	}
	key := keyOf(e.table, args)
	if out, repeated := q.rows[key]; repeated {
		return q.find(out)
	}
	out := q.newVar("", e.sort())
	q.rows[key] = out
	q.Atoms = append(q.Atoms, ir.Atom{Table: e.table, Args: args, Out: out})
	return out
}

// fuse merges atoms that equalities have given the same key, and reports whether there were any.
func (q *queryBuilder) fuse() bool {
	clear(q.rows)
	before := len(q.Atoms)
	q.Atoms = slices.DeleteFunc(q.Atoms, func(atom ir.Atom) bool {
		rewriteTerms(atom.Args, q.find)
		key := keyOf(atom.Table, atom.Args)
		out, repeated := q.rows[key]
		if repeated {
			q.equate(out, atom.Out)
		} else {
			q.rows[key] = atom.Out
		}
		return repeated
	})
	return len(q.Atoms) < before
}

func rewriteTerms(terms []ir.Term, f func(ir.Term) ir.Term) {
	for i, t := range terms {
		terms[i] = f(t)
	}
}

// renumber gives s one variable for each class, and returns the map from old terms to new.
func (q *queryBuilder) renumber(s *steps) func(ir.Term) ir.Term {
	renamed := make([]ir.Term, len(q.vars))
	for i, v := range q.vars {
		switch root := q.find(ir.Term{Var: i}); {
		case root.Lit != nil:
			renamed[i] = root
		case root.Var == i: // a root is the first of its class
			renamed[i] = s.newVar(v.Name, v.Sort)
		default:
			renamed[i] = renamed[root.Var]
			if first := &s.vars[renamed[i].Var]; first.Name == "" {
				first.Name = v.Name
			}
		}
	}
	final := func(t ir.Term) ir.Term {
		if t.Lit != nil {
			return t
		}
		return renamed[t.Var]
	}
	for i := range q.Atoms {
		rewriteTerms(q.Atoms[i].Args, final)
		q.Atoms[i].Out = final(q.Atoms[i].Out)
	}
	for i := range q.Calls {
		rewriteTerms(q.Calls[i].Args, final)
		q.Calls[i].Out = final(q.Calls[i].Out)
	}
	rewriteTerms(q.Equated, final)
	return final
}

// orderCalls moves each call after those that bind its arguments, and marks the
// variables that become bound. Calls that can never run end up last.
func orderCalls(q *ir.Query, bound []bool) {
	for _, atom := range q.Atoms {
		for _, t := range append(slices.Clip(atom.Args), atom.Out) {
			if t.Lit == nil {
				bound[t.Var] = true
			}
		}
	}
	missing := make([]int, len(q.Calls))
	waiting := map[int][]int{}
	var ready []int // in written order
	for i, call := range q.Calls {
		for _, t := range call.Args {
			if t.Lit == nil && !bound[t.Var] {
				missing[i]++
				waiting[t.Var] = append(waiting[t.Var], i)
			}
		}
		if missing[i] == 0 {
			ready = append(ready, i)
		}
	}
	var ordered []ir.Call
	for len(ready) > 0 {
		call := q.Calls[ready[0]]
		ready, ordered = ready[1:], append(ordered, call)
		if call.Out.Lit != nil || bound[call.Out.Var] {
			continue
		}
		bound[call.Out.Var] = true
		for _, i := range waiting[call.Out.Var] {
			if missing[i]--; missing[i] == 0 {
				place, _ := slices.BinarySearch(ready, i)
				ready = slices.Insert(ready, place, i)
			}
		}
	}
	for i, call := range q.Calls {
		if missing[i] > 0 {
			ordered = append(ordered, call)
		}
	}
	q.Calls = ordered
}
