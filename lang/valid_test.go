package lang_test

import (
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/ir"
)

// validator checks what the generator relies on: every term has the sort that
// its place wants, is bound before it is used, and names only live tables.
type validator struct {
	t     testing.TB
	live  [][]*ir.Table // by depth of push
	at    ir.Pos
	vars  []ir.Var
	bound []bool
}

func validate(t testing.TB, p *ir.Program) {
	v := &validator{t: t, live: [][]*ir.Table{nil}}
	for _, command := range p.Commands {
		v.command(command, false)
	}
}

func (v *validator) want(ok bool, what string) {
	if !ok {
		v.t.Fatalf("%s: invalid program: want %s", v.at, what)
	}
}

func (v *validator) command(command ir.Command, guarded bool) {
	v.at = command.Position()
	v.want(v.at.Line > 0 && v.at.Col > 0, "a position")
	last := len(v.live) - 1
	switch c := command.(type) {
	case *ir.DeclareTable:
		v.want(c.Table.Output != nil && !slices.Contains(c.Table.Inputs, nil), "sorts for a table")
		if merge := c.Table.Merge; merge != nil {
			v.want(v.expr(merge.Expr, 2) == c.Table.Output, "a merge of the output sort")
		}
		v.live[last] = append(v.live[last], c.Table)
	case *ir.DeclareRule:
		v.want(!c.Rule.Ruleset.Combined, "a plain ruleset")
		v.query(c.Rule.Vars, c.Rule.Query)
		v.steps(c.Rule.Actions)
	case *ir.Do:
		v.expr(ir.Expr{Vars: c.Vars, Steps: c.Steps, Result: ir.Term{Lit: &ir.Literal{}}}, 0)
	case *ir.Check:
		v.query(c.Facts.Vars, c.Facts.Query)
	case *ir.Extract:
		v.expr(c.Root, 0)
		v.want(c.Variants == nil || v.expr(*c.Variants, 0).Kind == ir.I64, "a count of variants")
	case *ir.Output:
		for _, e := range c.Exprs {
			v.expr(e, 0)
		}
	case *ir.MultiExtract:
		v.want(len(c.Exprs) > 1 && v.expr(c.Exprs[0], 0).Kind == ir.I64, "a count and a term")
		for _, e := range c.Exprs {
			v.expr(e, 0)
		}
	case *ir.KeepBest:
		for _, e := range c.Exprs {
			v.want(v.expr(e, 0).Kind == ir.String, "the name of a table")
		}
	case *ir.Block:
		for _, step := range c.Body {
			v.command(step, guarded)
		}
	case *ir.Run:
		v.schedule(c.Schedule)
	case *ir.Push:
		v.live = append(v.live, nil)
	case *ir.Pop:
		v.want(last > 0, "a push before pop")
		v.live = v.live[:last]
	case *ir.Fail:
		if c.Command != nil {
			v.command(c.Command, true)
		}
	case *ir.Raise:
		v.want(guarded, "fail around a raise")
	}
}

func (v *validator) schedule(s *ir.Schedule) {
	v.want((s.Kind == ir.Iterate) == (s.Ruleset != nil), "a ruleset for each iteration")
	if s.Until != nil {
		v.query(s.Until.Vars, s.Until.Query)
	}
	for _, part := range s.Body {
		v.schedule(part)
	}
}

func (v *validator) start(vars []ir.Var) {
	v.vars, v.bound = vars, make([]bool, len(vars))
	v.want(!slices.ContainsFunc(vars, func(x ir.Var) bool { return x.Sort == nil }), "a sort for each variable")
}

func (v *validator) bind(t ir.Term, sort *ir.Sort) {
	v.want(ir.SortOf(t, v.vars) == sort, "a result of sort "+sort.Name)
	if t.Lit == nil {
		v.bound[t.Var] = true
	}
}

func (v *validator) use(terms []ir.Term, sorts ...*ir.Sort) {
	v.want(len(terms) == len(sorts), "one term for each sort")
	for i, t := range terms {
		v.want(ir.SortOf(t, v.vars) == sorts[i] && (t.Lit != nil || v.bound[t.Var]), "a bound argument of the right sort")
	}
}

func (v *validator) table(t *ir.Table) *ir.Table {
	v.want(slices.ContainsFunc(v.live, func(scope []*ir.Table) bool { return slices.Contains(scope, t) }), "a live table")
	return t
}

func (v *validator) query(vars []ir.Var, q ir.Query) {
	v.start(vars)
	for i, atom := range q.Atoms {
		v.want(len(atom.Args) == len(v.table(atom.Table).Inputs), "an argument for each input")
		for j, t := range atom.Args {
			v.bind(t, atom.Table.Inputs[j])
		}
		v.bind(atom.Out, atom.Table.Output)
		same := func(other ir.Atom) bool { return other.Table == atom.Table && slices.Equal(other.Args, atom.Args) }
		v.want(!slices.ContainsFunc(q.Atoms[:i], same), "fused atoms")
	}
	for _, call := range q.Calls {
		v.want(!call.Primitive.Writes, "no write in a query")
		v.use(call.Args, call.Primitive.Inputs...)
		v.bind(call.Out, call.Primitive.Output)
	}
}

func (v *validator) expr(e ir.Expr, parameters int) *ir.Sort {
	v.start(e.Vars)
	for i := range parameters {
		v.bound[i] = true
	}
	v.steps(e.Steps)
	sort := ir.SortOf(e.Result, e.Vars)
	v.use([]ir.Term{e.Result}, sort)
	return sort
}

func (v *validator) steps(steps []ir.Step) {
	for _, s := range steps {
		var result *ir.Sort
		switch s.Op {
		case ir.OpConstruct, ir.OpLookup:
			v.want((s.Table.Kind == ir.Function) == (s.Op == ir.OpLookup), "lookups of functions only")
			v.use(s.Args, v.table(s.Table).Inputs...)
			result = s.Table.Output
		case ir.OpCall:
			v.use(s.Args, s.Primitive.Inputs...)
			result = s.Primitive.Output
		case ir.OpSet, ir.OpAssign:
			v.want(s.Op == ir.OpSet && s.Table.Kind == ir.Function || s.Op == ir.OpAssign && s.Table.Kind == ir.Constructor, "a fitting table")
			v.use(s.Args, append(slices.Clip(v.table(s.Table).Inputs), s.Table.Output)...)
		case ir.OpUnion:
			sort := ir.SortOf(s.Args[0], v.vars)
			v.want(sort.Kind == ir.Eq && sort.Relation == nil, "a union of e-classes")
			v.use(s.Args, sort, sort)
		case ir.OpDelete, ir.OpSubsume:
			v.want(s.Op == ir.OpDelete || s.Table.Kind != ir.Function, "no subsume of a function")
			v.use(s.Args, v.table(s.Table).Inputs...)
		}
		v.want((result == nil) == (s.Out == -1), "a variable for each result")
		if result != nil {
			v.want(!v.bound[s.Out], "a fresh variable")
			v.bind(ir.Term{Var: s.Out}, result)
		}
	}
	v.want(!slices.Contains(v.bound, false), "a value for every variable")
}
