package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/templates"
)

func batchParam() jen.Code { return jen.Id("batch").Op("*").Add(engine("Batch")) }

var batchMethods = [...]string{
	ir.OpConstruct: "Construct", ir.OpLookup: "Lookup", ir.OpSet: "Set", ir.OpAssign: "Set",
	ir.OpUnion: "Union", ir.OpDelete: "Delete", ir.OpSubsume: "Subsume", ir.OpPanic: "Panic",
}

// table returns the constant that numbers a table.
func (e *Emitter) table(t *ir.Table) jen.Code {
	if t.Index < 0 {
		return subquery("Keys")
	}
	if e.tableNames[t] == "" {
		e.tableNames[t] = e.globals.unique("jgTable" + camel(t.Name))
	}
	return jen.Id(e.tableNames[t])
}

// usedVars returns the variables that the steps or the results read.
func usedVars(steps []ir.Step, results ...ir.Term) map[int]bool {
	used := map[int]bool{}
	for _, step := range steps {
		results = append(results, step.Args...)
	}
	for _, term := range results {
		if term.Lit == nil {
			used[term.Var] = true
		}
	}
	return used
}

// resultName names a step's result after its let, or else after what it calls.
func resultName(locals *scope, step ir.Step, vars []ir.Var) string {
	switch {
	case vars[step.Out].Name != "":
		return locals.local(vars[step.Out].Name, "v")
	case step.Table != nil:
		return locals.local(step.Table.Name, "v")
	}
	return locals.local(step.Primitive.Name, "value")
}

// apply prints a rule's actions as operations on the columns of a batch.
func (e *Emitter) apply(f *jen.File, name string, rule *plan.Rule) {
	locals, names, used := newScope(nil), map[int]string{}, usedVars(rule.Steps)
	var body, frame, places []jen.Code
	for i, reg := range rule.Body.Frame {
		if register := rule.Body.Regs[reg]; register.Literal == nil {
			names[register.Var] = locals.local(register.Name, "class")
			frame, places = append(frame, jen.Id(names[register.Var])), append(places, jen.Lit(i))
		}
	}
	if len(frame) > 0 {
		body = append(body, jen.Const().List(frame...).Op("=").List(places...))
	}
	for _, step := range rule.Steps {
		call, args := jen.Id("batch").Dot(batchMethods[step.Op]), []jen.Code(nil)
		if step.Op == ir.OpCall {
			e.mapped[step.Primitive] = true
			call, args = jen.Id(e.primitiveName("jgMap", step.Primitive)), []jen.Code{jen.Id("batch").Dot("Worker"), jen.Id("batch")}
		}
		if step.Op == ir.OpLookup || step.Op == ir.OpPanic || step.Op == ir.OpCall && step.Primitive.Fails {
			args = append(args, position(step.Pos))
		}
		if step.Op == ir.OpPanic {
			args = append(args, jen.Lit(step.Message))
		} else if step.Table != nil {
			args = append(args, e.table(step.Table))
		}
		for _, arg := range step.Args {
			if arg.Lit != nil {
				args = append(args, jen.Id("batch").Dot("Const").Call(number(e.plan.Word(arg.Lit))))
			} else {
				args = append(args, jen.Id(names[arg.Var]))
			}
		}
		if call = call.Call(args...); used[step.Out] {
			names[step.Out] = resultName(locals, step, rule.Vars)
			call = jen.Id(names[step.Out]).Op(":=").Add(call)
		}
		body = append(body, call)
	}
	f.Func().Id(name).Params(batchParam()).Block(body...).Line()
}

// merge prints a table's :merge expression, and returns the fields that describe it.
func (e *Emitter) merge(f *jen.File, t *ir.Table) fields {
	name, locals, planned := e.globals.unique("jgMerge"+camel(t.Name)), newScope(e.hosts), plan.PlanMerge(t.Merge)
	old, incoming := locals.unique("old"), locals.unique("incoming")
	var body []jen.Code
	if steps := t.Merge.Steps; len(steps) > 0 && steps[len(steps)-1].Table != nil {
		body = append(body, jen.If(jen.Id(old).Op("==").Id(incoming)).Block(jen.Return(jen.Id(old))))
	}
	if planned.AsData {
		body = append(body, jen.Return(jen.Id("w").Dot("Merge").Call(e.mergeCode(t), jen.Id(old), jen.Id(incoming))))
	} else {
		body = append(body, e.mergeSteps(t, locals, old, incoming)...)
	}
	f.Comment(fmt.Sprintf("%s\n//\n%s", Comment(name+" is the :merge of "+printable(t.Name)+":"), quoted(t.Merge.Text)))
	f.Func().Id(name).Params(worker(), jen.List(jen.Id(old), jen.Id(incoming)).Uint32()).Uint32().Block(body...).Line()

	fold := e.globals.unique("jgFold" + camel(t.Name))
	e.folds = append(e.folds, templates.Fold{Layout: e.layoutOf(t), Name: fold, Merge: name})
	described := fields{field("Merge", jen.Id(fold))}
	if planned.Gather != "" {
		described.add("Shrink", jen.Qual(Runtime+"/gather", planned.Gather))
	} else if planned.Pure {
		described.add("Pure", jen.Id(name))
		described.add("Shrink", foldWrites())
	}
	return described
}

func foldWrites() jen.Code { return jen.Qual(Runtime+"/fold", "Writes") }

func (e *Emitter) mergeSteps(t *ir.Table, locals *scope, old, incoming string) (body []jen.Code) {
	values := map[int]value{0: word(jen.Id(old)), 1: word(jen.Id(incoming))}
	valueOf := func(term ir.Term) value {
		if term.Lit != nil {
			return e.literalValue(term.Lit)
		}
		return values[term.Var]
	}
	keep := jen.Return(jen.Id(old))
	for _, step := range t.Merge.Steps {
		var args []value
		var words []jen.Code
		for _, arg := range step.Args {
			args, words = append(args, valueOf(arg)), append(words, valueOf(arg).as(prims.Word))
		}
		result, w := resultName(locals, step, t.Merge.Vars), jen.Id("w")
		values[step.Out] = word(jen.Id(result))
		switch step.Op {
		case ir.OpCall:
			var call []jen.Code
			call, values[step.Out] = e.call(step.Primitive, args, result, w.Dot("Failed").Call(position(step.Pos), jen.Lit(step.Primitive.Index)), keep)
			body = append(body, call...)
		case ir.OpConstruct:
			body = append(body, jen.Id(result).Op(":=").Add(w).Dot("Construct").Call(append([]jen.Code{e.table(step.Table)}, words...)...))
		default:
			body = append(body,
				jen.List(jen.Id(result), jen.Id("ok")).Op(":=").Add(w).Dot("Lookup").Call(append([]jen.Code{e.table(step.Table)}, words...)...),
				jen.If(jen.Op("!").Id("ok")).Block(jen.Id("w").Dot("Missing").Call(position(step.Pos), e.table(step.Table)), keep))
		}
	}
	result := valueOf(t.Merge.Result)
	if result.form == prims.Go {
		return append(body, jen.Return(prims.SortVar(t.Output).Dot("Merged").Call(jen.Id("w").Dot("Values"), result.code, jen.Id(old), jen.Id(incoming))))
	}
	return append(body, jen.Return(result.as(prims.Word)))
}
