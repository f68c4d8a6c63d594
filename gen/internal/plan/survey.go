package plan

import "github.com/joingen/joingen/internal/ir"

// survey finds the relations whose ids are used, and the tables that lose rows.
func (p *Program) survey() {
	clears := false
	for _, primitive := range p.Primitives {
		clears = clears || primitive.Deletes
	}
	for _, primitive := range p.Primitives {
		if t := primitive.TargetTable; t != nil {
			p.observed[t.Index] = true
			p.deleted[t.Index] = p.deleted[t.Index] || clears
		}
		for _, sort := range primitive.Inputs {
			p.observe(sort)
		}
	}
	for _, t := range p.Tables {
		if t.Kind == ir.Function {
			p.observe(t.Output)
		}
		if t.Merge != nil {
			p.surveyExpr(&t.Merge.Expr)
		}
	}
	for _, rule := range p.Rules {
		p.surveyQuery(&rule.Query)
		p.surveySteps(rule.Actions, rule.Vars)
	}
	for _, query := range p.Queries {
		p.surveyQuery(&query.Query)
	}
	for command := range ir.Leaves(p.Commands...) {
		p.surveyCommand(command)
	}
}

func (p *Program) observe(sort *ir.Sort) {
	if sort.Relation != nil {
		p.observed[sort.Relation.Index] = true
	}
}

func (p *Program) surveyCommand(command ir.Command) {
	switch c := command.(type) {
	case *ir.Do:
		p.surveySteps(c.Steps, c.Vars)
	case *ir.Run:
		p.surveySchedule(c.Schedule)
	case *ir.Check:
		p.surveyQuery(&c.Facts.Query)
	case *ir.Extract:
		p.surveyExpr(&c.Root)
		if c.Variants != nil {
			p.surveyExpr(c.Variants)
		}
	case *ir.Output:
		for i := range c.Exprs {
			p.surveyExpr(&c.Exprs[i])
		}
	case *ir.MultiExtract:
		for i := range c.Exprs {
			p.surveyExpr(&c.Exprs[i])
		}
	}
}

func (p *Program) surveySchedule(s *ir.Schedule) {
	if s.Until != nil {
		p.surveyQuery(&s.Until.Query)
	}
	for _, inner := range s.Body {
		p.surveySchedule(inner)
	}
}

// surveyQuery looks for two relation atoms that are equated.
func (p *Program) surveyQuery(q *ir.Query) {
	if q.Never {
		return
	}
	for _, call := range q.Calls {
		if call.Sub != nil {
			for _, sort := range call.Primitive.Inputs {
				p.observe(sort)
			}
			p.surveyQuery(&call.Sub.Query)
		}
	}
	seen := map[ir.Term]bool{}
	for _, atom := range q.Atoms {
		if atom.Table.Kind == ir.Relation {
			p.observed[atom.Table.Index] = p.observed[atom.Table.Index] || seen[atom.Out]
			seen[atom.Out] = true
		}
	}
}

func (p *Program) surveyExpr(e *ir.Expr) {
	p.surveySteps(e.Steps, e.Vars)
	p.observe(ir.SortOf(e.Result, e.Vars))
}

func (p *Program) surveySteps(steps []ir.Step, vars []ir.Var) {
	for _, step := range steps {
		if step.Op == ir.OpDelete {
			p.deleted[step.Table.Index] = true
		}
		for _, arg := range step.Args {
			p.observe(ir.SortOf(arg, vars))
		}
	}
}
