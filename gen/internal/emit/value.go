package emit

import (
	"cmp"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

// value is a Go expression and the form in which it holds an egglog value.
// Results stay in their native form until a table needs their word.
type value struct {
	code    *jen.Statement
	form    prims.Form
	literal *ir.Literal
	sort    *ir.Sort // needed to convert from or to the form Go
}

func word(code *jen.Statement) value { return value{code: code} }

func (e *Emitter) literalValue(literal *ir.Literal) value {
	return value{code: number(e.plan.Word(literal)), literal: literal, sort: literal.Sort}
}

// as converts the value.
func (v value) as(form prims.Form) *jen.Statement {
	switch code := v.code.Clone(); {
	case form == v.form:
		return code
	case v.form != prims.Word:
		return prims.ToWord(v.form, v.sort, code)
	case v.literal == nil || form == prims.Float:
		return prims.FromWord(form, v.sort, code)
	case form == prims.Int:
		return jen.Id(strconv.FormatInt(v.literal.Int, 10))
	case form == prims.Go:
		return prims.TypeOf(form, v.sort).Call(jen.Id(v.literal.Text))
	}
	return jen.Lit(v.literal.Int != 0)
}

// differs returns the test that two values of one sort are not the same.
func differs(a, b value) *jen.Statement {
	switch {
	case a.form == prims.Int || b.form == prims.Int:
		return a.as(prims.Int).Op("!=").Add(b.as(prims.Int))
	case a.form == prims.Go || b.form == prims.Go:
		a.sort = cmp.Or(a.sort, b.sort)
		b.sort = a.sort
		return a.as(prims.Go).Op("!=").Add(b.as(prims.Go))
	case a.form == prims.Float || b.form == prims.Float:
		return jen.Op("!").Add(engine("SameFloat")).Call(a.as(prims.Float), b.as(prims.Float))
	}
	return a.as(prims.Word).Op("!=").Add(b.as(prims.Word))
}

// call returns the statements that apply a primitive, running onFailure if it
// has no result, and the result. It goes in the variable name, unless name is empty.
func (e *Emitter) call(p *ir.Primitive, args []value, name string, onFailure ...jen.Code) ([]jen.Code, value) {
	params, form := prims.Signature(p)
	call, result := prims.Call(p, e.targets[p.Index], inForms(p, params, args)), value{code: jen.Id(name), form: form, sort: p.Output}
	if p.Body != nil {
		call = jen.Id(e.definedName(p)).Call(append([]jen.Code{jen.Id("w")}, inForms(p, params, args)...)...)
	}
	switch {
	case form == prims.None:
		return []jen.Code{jen.If(jen.Op("!").Add(call)).Block(onFailure...)}, word(jen.Lit(0))
	case name == "" && p.Fails:
		return []jen.Code{jen.If(jen.List(jen.Id("_"), jen.Id("ok")).Op(":=").Add(call), jen.Op("!").Id("ok")).Block(onFailure...)}, result
	case name == "":
		return []jen.Code{jen.Id("_").Op("=").Add(call)}, result
	case p.Fails:
		return []jen.Code{jen.List(jen.Id(name), jen.Id("ok")).Op(":=").Add(call), jen.If(jen.Op("!").Id("ok")).Block(onFailure...)}, result
	}
	return []jen.Code{jen.Id(name).Op(":=").Add(call)}, result
}
