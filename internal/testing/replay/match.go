package replay

import (
	"math/big"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/runtime/why"
)

// match fits a body to the bindings and the reasons of one step. It searches only for the variables that have no name.
type match struct {
	*Checker
	step    *why.Explanation
	vars    []ir.Var
	env     []*term
	present map[string][]*term // the rows of constructors and relations, by table
	equal   map[*term][]*term
	opaque  bool // an action may have written anything
}

func (c *Checker) newMatch(step *why.Explanation, vars []ir.Var) *match {
	return &match{Checker: c, step: step, vars: vars, env: make([]*term, len(vars))}
}

func (m *match) term(t ir.Term) *term {
	if t.Lit != nil {
		return m.constant(t.Lit)
	}
	return m.env[t.Var]
}

func (m *match) termsOf(list []ir.Term) []*term {
	terms := make([]*term, len(list))
	for i, t := range list {
		terms[i] = m.term(t)
	}
	return terms
}

// gather lists what the reasons say is in the graph.
func (m *match) gather() {
	m.present, m.equal = map[string][]*term{}, map[*term][]*term{}
	seen := map[*term]bool{nil: true}
	var add func(*term)
	add = func(t *term) {
		if !seen[t] {
			seen[t], m.present[t.name] = true, append(m.present[t.name], t)
			for _, arg := range t.args {
				add(arg)
			}
		}
	}
	for _, e := range m.step.Because {
		a, b := m.of(e.Term), m.of(e.Equals)
		if e.By != why.ByPrimitive && e.By != why.ByAbsence && e.By != why.ByAggregate {
			add(a)
			add(b)
			m.equal[a], m.equal[b] = append(m.equal[a], b), append(m.equal[b], a)
		}
	}
	if m.step.Equals != nil && !slices.ContainsFunc(m.program.Tables, func(t *ir.Table) bool { return t.Kind == ir.Function && t.Name == m.step.Term.Name }) {
		add(m.of(m.step.Term))
		add(m.of(m.step.Equals))
	}
}

// body reports whether the query has a match for which then is true.
func (m *match) body(q *ir.Query, then func() bool) bool {
	for _, b := range m.step.Bindings {
		v := slices.IndexFunc(m.vars, func(v ir.Var) bool { return v.Name == b.Name })
		if v < 0 || m.env[v] != nil && m.env[v] != m.of(b.Value) {
			return false
		}
		m.env[v] = m.of(b.Value)
	}
	m.gather()
	return !q.Never && m.solve(q.Atoms, q.Calls, then)
}

func (m *match) solve(atoms []ir.Atom, calls []ir.Call, then func() bool) bool {
	isBound := func(list []ir.Term) bool {
		return !slices.ContainsFunc(list, func(t ir.Term) bool { return t.Lit == nil && m.env[t.Var] == nil })
	}
	i := slices.IndexFunc(atoms, func(a ir.Atom) bool { return isBound(a.Args) })
	if k := slices.IndexFunc(calls, func(c ir.Call) bool { return isBound(c.Args) }); i < 0 && k >= 0 {
		return m.condition(calls[k], func() bool { return m.solve(atoms, slices.Concat(calls[:k], calls[k+1:]), then) })
	}
	if len(atoms) == 0 {
		return len(calls) == 0 && then()
	}
	i = max(i, 0)
	return m.atom(atoms[i], func() bool { return m.solve(slices.Concat(atoms[:i], atoms[i+1:]), calls, then) })
}

// unify binds some operands for as long as then runs.
func (m *match) unify(operands []ir.Term, values []*term, then func() bool) bool {
	if len(operands) != len(values) {
		return false
	}
	if len(operands) == 0 {
		return then()
	}
	if first := operands[0]; first.Lit == nil && m.env[first.Var] == nil {
		m.env[first.Var] = values[0]
		defer func() { m.env[first.Var] = nil }()
	}
	return m.fits(m.term(operands[0]), values[0]) && m.unify(operands[1:], values[1:], then)
}

// fits reports whether a term is the one that was worked out, if that could be.
func (m *match) fits(worked, given *term) bool { return worked == given || worked == nil && m.trust() }

func (m *match) atom(a ir.Atom, then func() bool) bool {
	return slices.ContainsFunc(m.present[a.Table.Name], func(row *term) bool {
		outputs := slices.DeleteFunc(slices.Clone(m.equal[row]), func(t *term) bool { return t == nil })
		if a.Table.Kind != ir.Function {
			outputs = append([]*term{row}, outputs...)
		}
		return m.unify(a.Args, row.args, func() bool {
			return slices.ContainsFunc(outputs, func(out *term) bool { return m.unify([]ir.Term{a.Out}, []*term{out}, then) })
		})
	})
}

func (m *match) condition(call ir.Call, then func() bool) bool {
	args := m.termsOf(call.Args)
	yield := func(result *term) bool { return m.unify([]ir.Term{call.Out}, []*term{result}, then) }
	for _, e := range m.step.Because {
		if call.Sub == nil && m.computes(e, call.Primitive, args) || call.Sub != nil && m.aggregates(e, call.Sub, args) {
			if yield(m.resultOf(e)) {
				return true
			}
		}
	}
	// Just building a container takes no step.
	if call.Sub == nil && call.Primitive.Output.IsContainer() {
		result, _ := m.call(call.Primitive, args)
		return result != nil && result.name == call.Primitive.Name && yield(result)
	}
	return false
}

func (m *match) resultOf(e *why.Explanation) *term {
	if e.Equals == nil {
		return m.literal(struct{}{})
	}
	return m.of(e.Equals)
}

// computes reports whether e is a true call of a primitive.
func (m *match) computes(e *why.Explanation, p *ir.Primitive, args []*term) bool {
	if e.By != why.ByPrimitive || e.Term.Name != p.Name || !slices.EqualFunc(args, e.Term.Args, func(a *term, b *why.Term) bool { return m.fits(a, m.of(b)) }) {
		return false
	}
	classes := m.classes(e.Because)
	if table, key := m.application(p, args); table != nil {
		row := m.apply(table.Name, key...)
		return classes.leader(row) == classes.leader(m.resultOf(e))
	}
	result, ok := m.call(p, classes.leaders(args))
	return ok && m.fits(classes.leader(result), classes.leader(m.resultOf(e)))
}

// application returns the table and the key of an unstable-app that has one.
func (m *match) application(p *ir.Primitive, args []*term) (*ir.Table, []*term) {
	if p.Name == "unstable-app" {
		if maker := m.maker(args[0], p.Inputs[0]); maker != nil {
			return maker.TargetTable, slices.Concat(args[0].args[1:], args[1:])
		}
	}
	return nil, nil
}

// aggregates reports whether e is an absent, or an aggregate whose matches give its value.
func (m *match) aggregates(e *why.Explanation, sub *ir.Subquery, args []*term) bool {
	if !strings.HasPrefix(e.Term.Name, "("+sub.Kind.String()) || e.By != why.ByAbsence && e.By != why.ByAggregate {
		return false
	}
	var values []*term
	for _, one := range e.Because {
		inner := m.newMatch(one, sub.Vars)
		record := func() bool {
			if sub.HasValue() {
				values = append(values, inner.term(sub.Value))
			}
			return true
		}
		if one.By != why.ByMatch || !inner.unify(sub.Params, args, func() bool { return inner.body(&sub.Query, record) }) {
			return false
		}
	}
	result := m.resultOf(e)
	switch m.trust(); {
	case sub.Kind == ir.Absent || e.Partial:
		return true
	case sub.Kind == ir.CountOver:
		return result == m.literal(int64(len(e.Because)))
	case sub.Kind == ir.SetOver:
		return result == m.normal("set-of", values) || ir.SortOf(sub.Value, sub.Vars).HoldsIDs() && len(result.args) <= len(values)
	case sub.Kind == ir.SumOver:
		return isSum(result, values)
	}
	return slices.Contains(values, result)
}

func isSum(sum *term, values []*term) bool {
	if _, isInt := sum.literal.(int64); !isInt {
		return true
	}
	total := new(big.Int)
	for _, v := range values {
		total.Add(total, big.NewInt(v.literal.(int64)))
	}
	return total.IsInt64() && total.Int64() == sum.literal
}

// statement is what an action says: that a row exists, perhaps with a value, or that two terms are equal.
type statement struct {
	name    string // of the row's table
	args    []*term
	equals  *term
	isValue bool
	sides   []*term
}

// run returns what some actions say.
func (m *match) run(steps []ir.Step) (said []statement) {
	for _, step := range steps {
		args, table := m.termsOf(step.Args), step.Table
		var result *term
		if step.Op == ir.OpCall {
			if table, _ = m.application(step.Primitive, args); table != nil {
				_, args = m.application(step.Primitive, args)
			} else {
				result = m.compute(step.Primitive, args)
			}
		}
		switch last := len(args) - 1; {
		case step.Op == ir.OpUnion:
			said = append(said, statement{sides: args})
		case step.Op == ir.OpSet:
			said = append(said, statement{name: table.Name, args: args[:last], equals: args[last], isValue: true})
		case step.Op == ir.OpAssign:
			said = append(said, statement{name: table.Name, args: args[:last]}, statement{sides: []*term{args[last], m.apply(table.Name, args[:last]...)}})
		case table == nil || step.Op == ir.OpDelete:
		case table.Kind == ir.Function:
			result = m.lookUp(table, args)
		default:
			result, said = m.apply(table.Name, args...), append(said, statement{name: table.Name, args: args})
		}
		if step.Out >= 0 {
			m.env[step.Out] = result
		}
	}
	return said
}

func (m *match) compute(p *ir.Primitive, args []*term) *term {
	for _, e := range m.step.Because {
		if m.computes(e, p, args) {
			return m.resultOf(e)
		}
	}
	result, ok := m.call(p, args)
	if !ok {
		return m.apply("a failure")
	}
	m.opaque = m.opaque || strings.HasPrefix(p.Name, "unstable-") && result == nil || p.Name == "vec-union" || p.Name == "multiset-union-values"
	return result
}

func (m *match) lookUp(table *ir.Table, key []*term) *term {
	for _, e := range m.step.Because {
		if e.Equals != nil && m.of(e.Term) == m.apply(table.Name, key...) {
			return m.of(e.Equals)
		}
	}
	if table.Global && len(key) == 0 {
		return m.global(table)
	}
	return nil
}

// concludes reports whether the claim of the step is among what some actions say.
func (m *match) concludes(steps []ir.Step) bool {
	env := slices.Clone(m.env)
	defer func() { copy(m.env, env) }()
	claim, equals := m.of(m.step.Term), m.of(m.step.Equals)
	sides := []*term{claim, equals}
	if m.step.Reversed {
		slices.Reverse(sides)
	}
	return slices.ContainsFunc(m.run(steps), func(s statement) bool {
		if s.sides != nil {
			return equals != nil && slices.EqualFunc(s.sides, sides, m.fits)
		}
		return s.name == claim.name && s.isValue == (equals != nil) && slices.EqualFunc(s.args, claim.args, m.fits) && m.fits(s.equals, equals)
	}) || m.opaque && m.trust()
}
