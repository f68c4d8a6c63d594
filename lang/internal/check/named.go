package check

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

var namedContext = context{name: "a named query", query: true, reads: true}

// namedQuery checks (query NAME (INPUT...) (OUTPUT...) (FACT...)).
func (c *checker) namedQuery(n *syntax.Node) {
	if !c.shape(n, 4, 4, "(query NAME (INPUT...) (OUTPUT...) (FACT...))") || !c.is(n.Items[1], syntax.Symbol, "a name") ||
		!c.is(n.Items[2], syntax.List, "a list of input variables") || !c.is(n.Items[3], syntax.List, "a list of output variables") ||
		!c.isListOfCalls(n.Items[4], "facts") {
		return
	}
	p := c.newProblem(namedContext)
	inputs, outputs := p.columns(n.Items[2], "input"), p.columns(n.Items[3], "output")
	facts := p.facts(n.Items[4].Items)
	if p.openSubqueries(); !p.solve() {
		return
	}
	query, s, ungrounded := p.flattenQuery(&body{form: n, facts: facts, given: inputs})
	if ungrounded != nil {
		c.raise(ungrounded)
	}
	if s == nil {
		return
	}
	named := &ir.NamedQuery{Facts: ir.Facts{Vars: s.vars, Query: query, Text: n.String()}, Inputs: p.flatColumns(inputs), Outputs: p.flatColumns(outputs)}
	for i, output := range named.Outputs {
		inAtom := func(atom ir.Atom) bool { return atom.Out == output.Term || slices.Contains(atom.Args, output.Term) }
		if holdsFunctions(ir.SortOf(output.Term, s.vars)) && !slices.ContainsFunc(query.Atoms, inAtom) {
			p.errorf(outputs[i].node, "%s must come from a table: a function value exists only in a graph, and a query adds nothing to that", output.Name)
		}
	}
	for inner := range query.Nested() {
		for _, call := range inner.Calls {
			if host := call.Primitive.Host; host != nil && host.Failure == ir.MayStop {
				p.errorf(n, "a named query has no way to report an error, so it cannot call %s", host.Name).
					Relate(host.Pos, "the Go function %s is declared here", host.Func).WithHint("a primitive that returns (T, bool) drops the match")
			}
		}
	}
	if p.failures > p.failuresBefore {
		return
	}
	var free bool
	if named.Decl, free = c.claim(n, n.Items[1], "query"); free {
		named.Index = len(c.program.Queries)
		c.program.Queries = append(c.program.Queries, named)
	}
}

func holdsFunctions(s *ir.Sort) bool {
	return s.Kind == ir.Fn || slices.ContainsFunc(s.Args, holdsFunctions)
}

// columns declares the variables in a named query's list of inputs or outputs.
func (p *problem) columns(list *syntax.Node, what string) (columns []*variable) {
	if len(list.Items) > limits.Arity {
		p.errorf(list, "the query has %d %ss, more than the limit of %d", len(list.Items), what, limits.Arity)
		return nil
	}
	for _, n := range list.Items {
		if !p.isVariableName(n) {
			continue
		}
		switch e := p.name(n); {
		case e.global || n.Text == wildcard:
			p.errorf(n, "an %s must be a variable with a name, found %s", what, n.Text)
		case slices.Contains(columns, e.variable):
			p.errorf(n, "%s is listed twice", n.Text)
		case e.variable != nil:
			columns = append(columns, e.variable)
		}
	}
	return columns
}

func (p *problem) flatColumns(variables []*variable) (columns []ir.Column) {
	for _, v := range variables {
		if sort := v.root().sort; sort.Relation != nil {
			p.errorf(v.node, "%s stands for a row of %s, which has no value in Go", v.name, sort.Relation.Name)
		}
		columns = append(columns, ir.Column{Name: v.name, Term: v.term})
	}
	return columns
}
