package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

// definedName names the function that computes a primitive which the program defines.
func (e *Emitter) definedName(p *ir.Primitive) string { return e.primitiveName("jgEval", p) }

// defined prints that function. It takes and gives values as a built-in one would.
func (e *Emitter) defined(f *jen.File, p *ir.Primitive) {
	forms, form := prims.Signature(p)
	locals, values, params := newScope(e.hosts), map[int]value{}, []jen.Code{worker()}
	for i, form := range forms {
		name := locals.unique(fmt.Sprint("arg", i))
		values[i] = value{code: jen.Id(name), form: form, sort: p.Inputs[i]}
		params = append(params, jen.Id(name).Add(prims.TypeOf(form, p.Inputs[i])))
	}
	valueOf := func(term ir.Term) value {
		switch {
		case ir.SortOf(term, p.Body.Vars).Kind == ir.Unit:
			return word(jen.Lit(0))
		case term.Lit != nil:
			return e.literalValue(term.Lit)
		}
		return values[term.Var]
	}
	results, fail := []jen.Code{prims.TypeOf(form, p.Output), jen.Bool()}, jen.Return(zeroOf(form, p.Output), jen.False())
	if form == prims.None {
		results, fail = results[1:], jen.Return(jen.False())
	}

	var body []jen.Code
	for _, step := range p.Body.Steps {
		args, name := make([]value, len(step.Args)), ""
		for i, arg := range step.Args {
			args[i] = valueOf(arg)
		}
		if p.Body.Vars[step.Out].Sort.Kind != ir.Unit { // whose one value need not be looked at
			name = resultName(locals, step, p.Body.Vars)
		}
		var code []jen.Code
		code, values[step.Out] = e.evaluate(step, args, name, fail)
		body = append(body, code...)
	}
	result := valueOf(p.Body.Result)
	switch result.sort = p.Output; {
	case form == prims.None:
		body = append(body, jen.Return(jen.True()))
	case p.Fails:
		body = append(body, jen.Return(result.as(form), jen.True()))
	default:
		results, body = results[:1], append(body, jen.Return(result.as(form)))
	}
	name := e.definedName(p)
	f.Comment(fmt.Sprintf("// %s is\n//\n%s", name, quoted(p.Body.Text)))
	f.Func().Id(name).Params(params...).Params(results...).Block(body...).Line()
}

func zeroOf(form prims.Form, sort *ir.Sort) jen.Code {
	switch form {
	case prims.Bool:
		return jen.False()
	case prims.Go:
		return jen.Op("*").New(prims.TypeOf(form, sort))
	}
	return jen.Lit(0)
}

// evaluate is call for any step of an expression.
func (e *Emitter) evaluate(step ir.Step, args []value, name string, onFailure ...jen.Code) ([]jen.Code, value) {
	if step.Op == ir.OpCall {
		return e.call(step.Primitive, args, name, onFailure...)
	}
	words := []jen.Code{e.table(step.Table)}
	for _, arg := range args {
		words = append(words, arg.as(prims.Word))
	}
	lookup, result := jen.Id("w").Dot("Lookup").Call(words...), word(jen.Id(name))
	switch {
	case step.Op == ir.OpConstruct:
		return []jen.Code{jen.Id(name).Op(":=").Id("w").Dot("Construct").Call(words...)}, result
	case name == "":
		return []jen.Code{jen.If(jen.List(jen.Id("_"), jen.Id("ok")).Op(":=").Add(lookup), jen.Op("!").Id("ok")).Block(onFailure...)}, result
	}
	return []jen.Code{jen.List(jen.Id(name), jen.Id("ok")).Op(":=").Add(lookup), jen.If(jen.Op("!").Id("ok")).Block(onFailure...)}, result
}
