package prims

import (
	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// hostCall calls the user's function directly, so that the compiler may inline it.
func hostCall(p *ir.Primitive, args []jen.Code) *jen.Statement {
	converted := make([]jen.Code, len(args))
	for i, arg := range args {
		converted[i] = hostArgument(p.Inputs[i], arg)
	}
	call := jen.Id(p.Host.Func).Call(converted...)
	form := nativeForm(p.Output)
	if p.Host.Failure == ir.NeverFails {
		return hostResult(p, call)
	}
	if p.Host.Failure == ir.MayFail && form != Word {
		return call
	}

	// These names cannot hide the user's function: theirs may not start with jg.
	value, status := jen.Id("jgValue"), jen.Id("jgStatus")
	goType, zero := typeOf(form)
	fail := jen.Return(zero, jen.False())
	check := jen.If(jen.Op("!").Add(status)).Block(fail)
	if p.Host.Failure == ir.MayStop {
		check = jen.If(jen.Add(status).Op("!=").Nil()).Block(worker().Dot("Abort").Call(status), fail)
	}
	results := []jen.Code{hostResult(p, value)}
	if kind := p.Output.Kind; kind != ir.BigInt && kind != ir.BigRat {
		results = append(results, jen.True())
	}
	return jen.Func().Params().Params(goType, jen.Bool()).Block(
		jen.List(value, status).Op(":=").Add(call),
		check,
		jen.Return(results...),
	).Call()
}

func hostArgument(sort *ir.Sort, arg jen.Code) jen.Code {
	switch sort.Kind {
	case ir.String:
		return worker().Dot("Values").Dot("String").Call(arg)
	case ir.BigInt:
		return jen.Qual(Path, "BigIntArgument").Call(worker(), arg)
	case ir.BigRat:
		return jen.Qual(Path, "BigRatArgument").Call(worker(), arg)
	}
	return arg
}

// hostResult converts what the user's function returned. For a big number, which
// may be nil or too large, the conversion itself can fail.
func hostResult(p *ir.Primitive, value *jen.Statement) *jen.Statement {
	switch p.Output.Kind {
	case ir.String:
		return worker().Dot("Values").Dot("StringWord").Call(value)
	case ir.BigInt:
		return jen.Qual(Path, "BigIntResult").Call(worker(), jen.Lit(p.Host.Func), value)
	case ir.BigRat:
		return jen.Qual(Path, "BigRatResult").Call(worker(), jen.Lit(p.Host.Func), value)
	}
	return value
}

func typeOf(form Form) (goType, zero jen.Code) {
	switch form {
	case Int:
		return jen.Int64(), jen.Lit(0)
	case Float:
		return jen.Float64(), jen.Lit(0)
	case Bool:
		return jen.Bool(), jen.False()
	}
	return jen.Uint32(), jen.Lit(0)
}
