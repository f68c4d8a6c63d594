package check

import "github.com/joingen/joingen/internal/ir"

// steps flattens solved actions and expressions.
type steps struct {
	checker *checker
	vars    []ir.Var
	list    []ir.Step
	inRule  bool
	globals map[*ir.Table]ir.Term // those that a rule's query binds
	// Actions see the tables as they were when the iteration began, so a table
	// call that is repeated has the same value and needs no second step.
	rows map[rowKey]ir.Term
}

func (c *checker) newSteps() *steps { return &steps{checker: c, rows: map[rowKey]ir.Term{}} }

func (s *steps) newVar(name string, sort *ir.Sort) ir.Term {
	s.vars = append(s.vars, ir.Var{Name: name, Sort: sort})
	return ir.Term{Var: len(s.vars) - 1}
}

func (s *steps) effect(step ir.Step) {
	step.Out = -1
	s.guardDerived(step)
	s.list = append(s.list, step)
}

func (s *steps) compute(step ir.Step, e *expr) ir.Term {
	out := s.newVar("", e.sort())
	step.Out, step.Pos = out.Var, e.node.Pos()
	s.guardMany(step)
	s.guardDerived(step)
	s.list = append(s.list, step)
	return out
}

func (s *steps) finish(root *expr) ir.Expr {
	result := s.eval(root)
	return ir.Expr{Vars: s.vars, Steps: s.list, Result: result}
}

func (s *steps) evalAll(exprs []*expr) []ir.Term {
	terms := make([]ir.Term, len(exprs))
	for i, e := range exprs {
		terms[i] = s.eval(e)
	}
	return terms
}

func (s *steps) eval(e *expr) ir.Term {
	switch {
	case e.literal != nil:
		return ir.Term{Lit: e.literal}
	case e.variable != nil:
		return e.variable.term
	case e.global && len(s.globals) > 0:
		return s.globals[e.table]
	case e.call != nil:
		return s.compute(ir.Step{Op: ir.OpCall, Args: s.evalAll(e.args), Primitive: s.checker.primitive(e)}, e)
	}
	step := ir.Step{Op: ir.OpConstruct, Table: e.table, Args: s.evalAll(e.args)}
	if e.table.Kind == ir.Function {
		step.Op = ir.OpLookup
	}
	key := keyOf(e.table, step.Args)
	out, repeated := s.rows[key]
	if !repeated {
		out = s.compute(step, e)
		s.rows[key] = out
	}
	return out
}

func (s *steps) perform(a action) {
	for _, first := range a.first {
		s.perform(first)
	}
	step := ir.Step{Op: a.op, Pos: a.node.Pos()}
	switch a.op {
	case ir.OpCall:
		s.let(a.variable, a.value)
		return
	case ir.OpPanic:
		step.Message = a.node.Items[1].Text
	case ir.OpUnion:
		row, value := a.value, a.target
		if !s.isAssignment(row, value) {
			row, value = value, row
		}
		if s.isAssignment(row, value) {
			step.Op, step.Table, step.Args = ir.OpAssign, row.table, append(s.evalAll(row.args), s.eval(value))
		} else {
			step.Args = []ir.Term{s.eval(a.target), s.eval(a.value)}
		}
	case ir.OpSet:
		step.Table, step.Args = a.target.table, append(s.evalAll(a.target.args), s.eval(a.value))
	default:
		step.Table, step.Args = a.target.table, s.evalAll(a.target.args)
	}
	s.effect(step)
}

// let evaluates value, and names it if v is not nil.
func (s *steps) let(v *variable, value *expr) {
	term := s.eval(value)
	if v == nil {
		return
	}
	v.term = term
	if term.Lit == nil && s.vars[term.Var].Name == "" && v.name != wildcard {
		s.vars[term.Var].Name = v.name
	}
}

// isAssignment reports whether row is a constructor call and value a variable.
func (s *steps) isAssignment(row, value *expr) bool {
	isVariable := func(e *expr) bool { return e.variable != nil || e.global && s.globals != nil }
	return row.table != nil && row.table.Kind == ir.Constructor && !isVariable(row) && isVariable(value)
}
