package plan

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// FormKind is how the runtime adds up the matches of a Form. See package subquery.
type FormKind string

// The kinds of form.
const (
	Absent   FormKind = "Absent"
	Total    FormKind = "Total"
	Weight   FormKind = "Weight"
	FloatSum FormKind = "FloatSum"
	BigSum   FormKind = "BigSum"
	Extreme  FormKind = "Extreme"
	Set      FormKind = "Set"
)

// Form is the plan of an absent or an aggregate.
type Form struct {
	Kind FormKind
	Text string
	Sort *ir.Sort // of its result
	Fold *ir.Primitive
	// Lacks is the table of an absent that is one lookup, with the call's arguments as its key. It then has no Body.
	Lacks *ir.Table
	// Body has the Keys, if there are any, as its first atom. Its frame is their number, then the value if it is Valued, then the Weights.
	Body    *Query
	Keys    int
	Valued  bool
	Weights int
	// Serial means that solving it may make values, whose words depend on order, or stop the run.
	Serial  bool
	canStop bool
}

func (f *Form) interns() bool { return f.Serial || f.Kind == Total }

type formKey struct {
	sub             *ir.Subquery
	includeSubsumed bool
}

// planForms returns the form of each call that is one. It gives those that are lookups their keys as arguments.
func (p *Program) planForms(q *ir.Query, includeSubsumed bool) []*Form {
	forms := make([]*Form, len(q.Calls))
	q.Calls = slices.Clone(q.Calls)
	for i, call := range q.Calls {
		if call.Sub == nil {
			continue
		}
		if key, ok := lookupKey(call); ok {
			q.Calls[i].Args, forms[i] = key, &Form{Kind: Absent, Text: call.Sub.Text, Lacks: call.Sub.Query.Atoms[0].Table}
			continue
		}
		key := formKey{call.Sub, includeSubsumed}
		if p.forms[key] == nil {
			p.forms[key] = p.planForm(call, includeSubsumed)
		}
		forms[i] = p.forms[key]
	}
	return forms
}

// lookupKey returns the key, in the outer query's terms, if the call only asks whether a table lacks it.
func lookupKey(call ir.Call) (key []ir.Term, ok bool) {
	sub := call.Sub
	if sub.Kind != ir.Absent || sub.Query.Never || len(sub.Query.Atoms) != 1 || len(sub.Query.Calls) > 0 {
		return nil, false
	}
	atom := sub.Query.Atoms[0]
	for i, param := range sub.Params {
		if param.Lit != nil || slices.Index(sub.Params, param) < i {
			return nil, false
		}
	}
	for _, arg := range atom.Args {
		if i := slices.Index(sub.Params, arg); i >= 0 {
			arg = call.Args[i]
		} else if arg.Lit == nil {
			return nil, false
		}
		key = append(key, arg)
	}
	return key, atom.Out.Lit == nil && !slices.Contains(sub.Params, atom.Out)
}

func (p *Program) kindOf(sub *ir.Subquery, result *ir.Sort) FormKind {
	switch {
	case p.parts[sub]:
		return Weight
	case sub.Kind == ir.Absent:
		return Absent
	case sub.Kind == ir.SetOver:
		return Set
	case sub.Kind == ir.MinOver || sub.Kind == ir.MaxOver:
		return Extreme
	case result.Kind == ir.I64:
		return Total
	case result.Kind == ir.F64:
		return FloatSum
	}
	return BigSum
}

func (p *Program) planForm(call ir.Call, includeSubsumed bool) *Form {
	sub := call.Sub
	f := &Form{Kind: p.kindOf(sub, call.Primitive.Output), Text: sub.Text, Sort: call.Primitive.Output, Fold: sub.Fold, Keys: len(sub.Params), Valued: sub.HasValue()}
	d := draft{Query: sub.Query, vars: slices.Clone(sub.Vars), keyed: f.Keys > 0, includeSubsumed: includeSubsumed}
	d.counted = sub.Kind == ir.CountOver || sub.Kind == ir.SumOver
	f.canStop = canStop(&sub.Query)
	var weights []ir.Term
	if d.counted && !d.Never && !f.canStop {
		weights, f.Valued = p.factor(&d, sub, f.Kind == Total || f.Kind == Weight)
	}
	if d.keyed {
		number := d.newVar(p.Sorts[ir.I64])
		keys := &ir.Table{Decl: ir.Decl{Index: -1}, Kind: ir.Function, Inputs: call.Primitive.Inputs}
		d.Atoms, d.frame = slices.Insert(slices.Clone(d.Atoms), 0, ir.Atom{Table: keys, Args: sub.Params, Out: number}), []ir.Term{number}
	}
	if f.Valued {
		d.frame = append(d.frame, sub.Value)
	}
	d.frame, f.Weights = append(d.frame, weights...), len(weights)
	f.Body = p.newQuery(d)
	f.Body.keyed = f.Body.keyed && !d.Never
	// A call on constants runs once, and so has no condition to say whether it makes a value.
	f.Serial = f.canStop || f.Kind == FloatSum || f.Kind == BigSum || f.Kind == Set || slices.Contains(f.Body.groundCalls, true) ||
		slices.ContainsFunc(f.Body.Conditions, func(c Condition) bool { return c.Interns })
	return f
}

func (d *draft) newVar(sort *ir.Sort) ir.Term {
	d.vars = append(d.vars, ir.Var{Sort: sort})
	return ir.Term{Var: len(d.vars) - 1}
}

func canStop(q *ir.Query) bool {
	for inner := range q.Nested() {
		if slices.ContainsFunc(inner.Calls, func(c ir.Call) bool { return Call{Primitive: c.Primitive}.CanStop() }) {
			return true
		}
	}
	return false
}
