package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/prims"
	"github.com/joingen/joingen/lang/internal/syntax"
)

func arguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", n)
}

func sortName(s *ir.Sort) string {
	switch {
	case s == nil:
		return "?"
	case s.Relation != nil:
		return "(row of " + s.Relation.Name + ")"
	}
	return s.Name
}

func declaredAs(d *diag.Diagnostic, table *ir.Table) *diag.Diagnostic {
	form := "(" + table.Name
	for _, sort := range table.Inputs {
		form += " " + sort.Name
	}
	form += ")"
	if table.Kind == ir.Function {
		form += " -> " + sortName(table.Output)
	}
	return d.Relate(table.Pos, "%s is declared here as %s", table.Name, form)
}

// mismatch reports that e, described by what, does not have the sort want.
func (p *problem) mismatch(e *expr, want *ir.Sort, what string) *diag.Diagnostic {
	got := e.sort()
	d := p.errorf(e.node, "%s has sort %s, want %s", what, sortName(got), sortName(want))
	e.cell.root().broken = true
	if v := e.variable; v != nil && v.node != nil && v.node != e.node {
		d.Relate(v.node.Pos(), "%s first occurs here", v.name)
	}
	if e.node.Kind == syntax.Int && want.Kind == ir.F64 {
		return d.WithHint("%s.0 has sort f64", e.node.Text)
	}
	if e.call != nil && want.Kind == ir.Bool && got == p.base(ir.Unit) {
		return d.WithHint("%s is a test, which stands by itself as a condition; for its opposite write (absent %s)", e.call.name, e.node.Brief())
	}
	if wrapper := p.onlyWrapper(got, want); wrapper != nil {
		d.WithHint("(%s %s) has sort %s", wrapper.Name, e.node.Brief(), want.Name)
	}
	return d
}

// onlyWrapper returns the constructor from one sort to another, if there is just one.
func (c *checker) onlyWrapper(from, to *ir.Sort) *ir.Table {
	var found *ir.Table
	for _, table := range c.tables {
		if table.Kind == ir.Constructor && table.Output == to && slices.Equal(table.Inputs, []*ir.Sort{from}) {
			if found != nil {
				return nil
			}
			found = table
		}
	}
	return found
}

// noOverload explains why no overload fits c, unless that follows from an earlier error.
func (p *problem) noOverload(c *call) {
	e := c.expr
	operands := append(slices.Clip(e.args), e)
	followsError := slices.ContainsFunc(operands, func(operand *expr) bool { return operand.cell.root().broken })
	if followsError || p.saturated() || c.involvesContainers(p.catalog) && p.isBroken(brokenContainer) {
		p.failures++
	} else {
		d := p.whyNoOverload(c)
		for _, host := range slices.Concat(p.hosts[c.name], p.hosts[c.target]) {
			p.relateHost(d, host)
		}
	}
	e.cell.root().broken = true
}

func (c *call) involvesContainers(catalog *prims.Catalog) bool {
	return catalog.Has(c.name) && catalog.Needs(c.name) != ir.Unit
}

func (c *checker) relateHost(d *diag.Diagnostic, host *ir.Host) {
	form := fmt.Sprintf("(%s) -> %s", strings.Join(append([]string{host.Name}, host.Inputs...), " "), host.Output)
	if _, missing := c.hostSignatures(host); missing != "" {
		form += ", but the " + missing + " is not declared before the call"
	}
	d.Relate(host.Pos, "the Go function %s is declared here as %s", host.Func, form)
}

func (p *problem) whyNoOverload(c *call) *diag.Diagnostic {
	e := c.expr
	sameArity := slices.DeleteFunc(slices.Clone(c.offered), func(k *candidate) bool { return !k.Takes(len(e.args)) })
	for _, k := range sameArity {
		if fits(k.Signature, e) && !p.where.allows(k.Signature) {
			return p.wrongContext(c, k.Signature)
		}
	}
	switch {
	case c.name == prims.MakeFn:
		return p.noFunctionValue(c)
	case len(c.offered) == 0 && c.involvesContainers(p.catalog):
		return p.errorf(e.node, "no declared sort has the primitive %s", c.name).
			WithHint("declare one that fits before this, with (sort NAME %s)", containerUsage(p.catalog.Needs(c.name)))
	case len(sameArity) == 0 && len(c.offered) > 0:
		return listOverloads(p.errorf(e.node, "no overload of %s takes %s", c.name, arguments(len(e.args))), c.name, c.offered)
	case len(sameArity) == 1 && (len(c.offered) == 1 || !sameArity[0].Variadic):
		for i, arg := range e.args {
			if want := sameArity[0].Input(i); want != nil && arg.sort() != nil && arg.sort() != want {
				return p.mismatch(arg, want, fmt.Sprintf("argument %d of %s", i+1, c.name))
			}
		}
	}
	return listOverloads(p.errorf(e.node, "no overload of %s fits %s", c.name, c.known()), c.name, c.offered)
}

func containerUsage(kind ir.SortKind) string {
	for _, k := range containerKinds {
		if k.kind == kind {
			return k.usage
		}
	}
	return ""
}

func (p *problem) wrongContext(c *call, s *prims.Signature) *diag.Diagnostic {
	if s.Writes && !p.where.writes {
		return p.errorf(c.expr.node, "%s writes to tables, so it cannot stand in a query", c.name)
	}
	return p.errorf(c.expr.node, "%s reads tables, so it can stand only in a top-level action, a check, an :until, or a :naive or :unsafe-seminaive rule", c.name)
}

func (p *problem) noFunctionValue(c *call) *diag.Diagnostic {
	d := p.errorf(c.expr.node, "no declared UnstableFn sort fits %s", c.known())
	if table := p.tables[c.target]; table != nil {
		return declaredAs(d, table)
	}
	return listOverloads(d, c.target, p.overloads(c.target))
}

// known prints the call with the sorts that are known so far.
func (c *call) known() string {
	const shown = 12
	words := []string{c.name}
	if c.name == prims.MakeFn {
		words = append(words, c.expr.node.Items[1].Brief())
	}
	for i, arg := range c.expr.args {
		if i == shown {
			words = append(words, "...")
			break
		}
		words = append(words, sortName(arg.sort()))
	}
	text := "(" + strings.Join(words, " ") + ")"
	if result := c.expr.sort(); result != nil {
		text += " -> " + sortName(result)
	}
	return text
}

func listOverloads(d *diag.Diagnostic, name string, list []*candidate) *diag.Diagnostic {
	const shown = 6
	var forms []string
	for _, k := range list[:min(len(list), shown)] {
		forms = append(forms, k.Describe(name))
	}
	if len(list) > shown {
		forms = append(forms, fmt.Sprintf("and %d more", len(list)-shown))
	}
	if len(forms) > 0 {
		d.Relate(ir.Pos{}, "candidates: %s", strings.Join(forms, ", "))
	}
	return d
}

func (p *problem) ambiguous(c *call) {
	d := p.errorf(c.expr.node, "%s is ambiguous: %d overloads fit %s", c.name, len(c.candidates), c.known())
	listOverloads(d, c.name, c.candidates)
	for _, k := range c.candidates {
		if k.Host != nil {
			p.relateHost(d, k.Host)
		}
	}
	if c.expr.sort() == nil {
		d.WithHint("use it where the sort is known, such as an argument of a table")
	}
}
