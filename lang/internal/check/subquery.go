package check

import (
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// subquery is an absent or an aggregate whose names are being resolved.
type subquery struct {
	kind   ir.SubqueryKind
	expr   *expr
	parent *subquery // nil if it stands in the query itself
	depth  int
	facts  []fact
	value  *expr
	params []*variable // those from outside that it mentions
	flat   *ir.Subquery
}

// subqueryKind recognises a form, unless the program has given its name another meaning.
func (c *checker) subqueryKind(name string) (ir.SubqueryKind, bool) {
	for kind := ir.Absent; kind <= ir.SetOver; kind++ {
		if kind.String() == name {
			return kind, !c.isCallable(name)
		}
	}
	return 0, false
}

func subqueryNames(yield func(string) bool) {
	for kind := ir.Absent; kind <= ir.SetOver && yield(kind.String()); kind++ {
	}
}

// subquery leaves the inside of a form for later, when every variable around it is known.
func (p *problem) subquery(n *syntax.Node, kind ir.SubqueryKind) *expr {
	s := &subquery{kind: kind, expr: &expr{node: n, cell: &cell{}}, parent: p.inside}
	if s.expr.sub = s; s.parent != nil {
		s.depth = s.parent.depth + 1
	}
	least, usage := 1, "("+n.Head()+" FACT...)"
	if kind >= ir.SumOver {
		least, usage = 2, "("+n.Head()+" EXPR FACT...)"
	}
	switch {
	case !p.where.query && kind == ir.Absent:
		p.errorf(n, "absent is a fact: it can only stand in a query")
	case !p.where.query:
		p.errorf(n, "%s can only stand in a query", kind).WithHint("bind it there with (= value %s)", n.Brief())
	case s.depth == limits.SubqueryDepth:
		p.errorf(n, "absent and the aggregates are nested more than %d deep", limits.SubqueryDepth)
	case p.shape(n, least, unbounded, usage):
		if kind < ir.SumOver {
			s.expr.cell.sort = p.base([]ir.SortKind{ir.Absent: ir.Unit, ir.CountOver: ir.I64}[kind])
		}
		p.waiting = append(p.waiting, s)
		return s.expr
	}
	return invalid(n)
}

// openSubqueries checks the insides of the forms met so far. Their new variables are their own.
func (p *problem) openSubqueries() {
	waiting, outer, inside := p.waiting, p.variables, p.inside
	p.waiting = nil
	for _, s := range waiting {
		if !p.spend(len(outer), s.expr.node.Pos(), "checking "+s.kind.String()) {
			break
		}
		p.variables, p.inside = maps.Clone(outer), s
		nodes := s.expr.node.Items[1:]
		if s.kind < ir.SumOver {
			s.facts = p.facts(nodes)
		} else {
			s.facts = p.facts(nodes[1:])
			p.aggregated(s, nodes[0])
		}
		p.openSubqueries()
		p.subqueries = append(p.subqueries, s)
	}
	p.variables, p.inside = outer, inside
}

// aggregated checks the expression of an aggregate, and gives the form its sort.
func (p *problem) aggregated(s *subquery, n *syntax.Node) {
	var result *expr
	if s.kind != ir.SetOver {
		s.value = p.expr(n)
		result = s.value
	} else {
		// The result is inferred as that of (set-of EXPR) would be.
		form, head := *s.expr.node, *s.expr.node.Items[0]
		head.Text, form.Items = "set-of", []*syntax.Node{&head, n}
		if result = p.primitiveCall(&form); len(result.args) == 1 {
			s.value = result.args[0]
		}
	}
	if !p.unify(s.expr.cell, result.cell) {
		p.errorf(s.expr.node, "%s gives a value of sort %s here, want %s", s.kind, sortName(result.sort()), sortName(s.expr.sort()))
	}
}

// mention notes that the current form, and those around it up to the variable's own, use a variable.
func (p *problem) mention(v *variable) {
	for s := p.inside; s != v.owner && !slices.Contains(s.params, v); s = s.parent {
		s.params = append(s.params, v)
	}
}

// flattenSubqueries flattens each form after those within it, and reports whether all are valid.
// An error that fail can catch is returned.
func (p *problem) flattenSubqueries() (bool, *diag.Diagnostic) {
	for _, s := range p.subqueries {
		flat := &ir.Subquery{Kind: s.kind}
		if len(s.params) > limits.Arity {
			p.errorf(s.expr.node, "%s uses %d variables from outside, more than the limit of %d", s.kind, len(s.params), limits.Arity)
			return false, nil
		}
		if s.kind >= ir.SumOver && s.kind != ir.SetOver && !p.chooseFold(s, flat) {
			return false, nil
		}
		b := &body{form: s.expr.node, facts: s.facts, owner: s, given: s.params, value: s.value}
		query, steps, ungrounded := p.flatten(b)
		if steps == nil {
			return false, ungrounded
		}
		flat.Facts, flat.Value = ir.Facts{Vars: steps.vars, Query: query, Text: s.expr.node.String()}, b.result
		for _, v := range s.params {
			flat.Params = append(flat.Params, v.term)
		}
		s.flat = flat
	}
	return true, nil
}

// chooseFold reports whether the values of a sum, minimum or maximum are numbers.
func (p *problem) chooseFold(s *subquery, flat *ir.Subquery) bool {
	sort := s.value.sort()
	if !slices.Contains([]ir.SortKind{ir.I64, ir.F64, ir.BigInt, ir.BigRat}, sort.Kind) && (!sort.IsGoInteger() || s.kind == ir.SumOver) {
		d := p.errorf(s.value.node, "the values of %s have sort %s, want i64, f64, BigInt or BigRat", s.kind, sortName(sort))
		if sort.IsGoInteger() {
			d.WithHint("(to-i64 %s) has sort i64", s.value.node.Brief())
		}
		return false
	}
	if s.kind == ir.SumOver && sort.Kind <= ir.F64 {
		return true
	}
	name := map[ir.SubqueryKind]string{ir.SumOver: "+", ir.MinOver: "min", ir.MaxOver: "max"}[s.kind]
	for _, overload := range slices.Concat(p.catalog.Overloads(name), p.catalog.OnIntegers(name, sort)) {
		if overload.Output == sort && flat.Fold == nil {
			flat.Fold = p.internPrimitive(overload.Instance(name, []*ir.Sort{sort, sort}, sort))
		}
	}
	return true
}

// addSubquery adds the call of a form that has been flattened.
func (q *queryBuilder) addSubquery(s *subquery) ir.Term {
	call := ir.Call{Sub: s.flat, Pos: s.expr.node.Pos(), Out: q.newVar("", s.expr.sort())}
	call.Primitive = &ir.Primitive{Index: -1, Name: s.kind.String(), Output: s.expr.sort(), Fails: true, Reads: true}
	for _, v := range s.params {
		call.Args, call.Primitive.Inputs = append(call.Args, q.find(v.term)), append(call.Primitive.Inputs, v.root().sort)
	}
	q.Calls = append(q.Calls, call)
	return call.Out
}

// hintLocal explains why a variable that some form has is unknown outside it.
func (p *problem) hintLocal(d *diag.Diagnostic, name string) {
	if i := slices.IndexFunc(p.queryVariables, func(v *variable) bool { return v.name == name && v.owner != nil }); i >= 0 {
		d.WithHint("%s is local to %s: give it a value outside that, too", name, p.queryVariables[i].owner.kind)
	}
}

// hintAbsent recognises (not FACT), which people write for absent.
func (p *problem) hintAbsent(n *syntax.Node) bool {
	if n.Head() != "not" || len(n.Items) != 2 {
		return false
	}
	inner := n.Items[1]
	if table := p.tables[inner.Head()]; inner.Head() != "=" && (table == nil || table.Kind == ir.Function) {
		return false
	}
	p.errorf(n, "not takes a bool, and %s is a fact", inner.Brief()).WithHint("(absent %s) holds if it has no match", inner.Brief())
	if inner.Head() != "=" {
		p.expr(inner)
	}
	return true
}
