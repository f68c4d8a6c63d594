package check

import (
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// This file keeps each :derived table a function of the other tables: only rules write it, and they do nothing else.

// markDerived applies the option :derived.
func (c *checker) markDerived(table *ir.Table, opts options) {
	if table.Derived = opts.has(":derived"); !table.Derived {
		return
	}
	if table.Global {
		c.errorf(opts[":derived"].name, "a global cannot be :derived")
	}
	if table.Merge == nil {
		return
	}
	for _, step := range table.Merge.Steps {
		if step.Table != nil || touchesTables(step.Primitive) {
			c.report(diag.New(step.Pos, "the :merge of a :derived function can only compute with old and new: it cannot use %s", stepName(step)))
			return
		}
	}
}

func touchesTables(p *ir.Primitive) bool {
	for _, input := range p.Inputs {
		if input.Kind == ir.Fn {
			return true
		}
	}
	return p.Reads || p.Writes
}

func stepName(step ir.Step) string {
	switch step.Op {
	case ir.OpCall:
		return step.Primitive.Name
	case ir.OpConstruct, ir.OpLookup:
		return step.Table.Name
	}
	return map[ir.Op]string{ir.OpSet: "set", ir.OpAssign: "union", ir.OpUnion: "union", ir.OpDelete: "delete", ir.OpSubsume: "subsume", ir.OpPanic: "panic"}[step.Op]
}

func isDerived(t *ir.Table) bool { return t != nil && t.Derived }

// refuseWrite reports a write to a :derived table.
func (c *checker) refuseWrite(pos ir.Pos, t *ir.Table) {
	c.report(declaredAs(diag.New(pos, "%s is :derived, so only rules can add to it, and nothing can remove from it", t.Name), t).
		WithHint("change the tables that it is derived from"))
}

// guardDerived checks a step as it is flattened.
func (s *steps) guardDerived(step ir.Step) {
	adds := step.Op == ir.OpConstruct || step.Op == ir.OpSet
	if isDerived(step.Table) && step.Op != ir.OpLookup && (!adds || !s.inRule) {
		s.checker.refuseWrite(step.Pos, step.Table)
	}
}

// guardTarget refuses a function value through which a :derived table could be written.
func (p *problem) guardTarget(name *syntax.Node) bool {
	table := p.tables[name.Text]
	if isDerived(table) {
		declaredAs(p.errorf(name, "%s is :derived, so it cannot be the target of a function value", table.Name), table)
	}
	return !isDerived(table)
}

// onlyDerives reports whether a rule that writes a :derived table does nothing else.
func (c *checker) onlyDerives(rule *ir.Rule) bool {
	writes := rule.DerivedWrites()
	if len(writes) == 0 {
		return true
	}
	refuse := func(pos ir.Pos, what, hint string) {
		c.report(diag.New(pos, "this rule writes the :derived table %s, so it cannot also use %s", writes[0].Table.Name, what)).WithHint("%s", hint)
	}
	written := map[ir.Term]*ir.Table{}
	for _, step := range rule.Actions {
		for _, arg := range step.Args {
			if table := written[arg]; table != nil {
				refuse(step.Pos, "a row of "+table.Name+" as a value", "")
				return false
			}
		}
		switch {
		case isDerived(step.Table) && step.Op != ir.OpLookup:
			written[ir.Term{Var: step.Out}] = step.Table
		case step.Op == ir.OpLookup || step.Op == ir.OpConstruct && step.Table.Kind == ir.Constructor:
			refuse(step.Pos, stepName(step)+" in its actions", "match it in the query, or let another rule do that")
			return false
		case step.Op != ir.OpCall || touchesTables(step.Primitive):
			refuse(step.Pos, stepName(step), "move that to a rule of its own")
			return false
		}
	}
	if call, found := readingCall(&rule.Query); found {
		refuse(call.Pos, call.Primitive.Name+", which may look at any table", "")
		return false
	}
	return true
}

// readingCall finds a primitive that looks at tables which the query does not name.
func readingCall(query *ir.Query) (ir.Call, bool) {
	for inner := range query.Nested() {
		for _, call := range inner.Calls {
			if call.Sub == nil && call.Primitive.Reads {
				return call, true
			}
		}
	}
	return ir.Call{}, false
}
