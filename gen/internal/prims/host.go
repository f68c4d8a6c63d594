package prims

import (
	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// The names in this file cannot hide the user's function: theirs may not start with jg.

// hostCall calls the user's function directly, so that the compiler may inline it.
func hostCall(p *ir.Primitive, args []jen.Code) *jen.Statement {
	call, value := HostCall(p, args), jen.Id("jgValue")
	result, canFail := hostResult(p, p.Output, value)
	switch failure := p.Host.Failure; {
	case failure == ir.NeverFails:
		result, _ = hostResult(p, p.Output, call)
		return result
	case failure == ir.MayFail && !canFail && nativeForm(p.Output) != Word:
		return call
	}

	status := jen.Id("jgStatus")
	types, failed, results := []jen.Code{TypeOf(nativeForm(p.Output), p.Output), jen.Bool()}, zero(p.Output, value), []jen.Code{result}
	if p.Host.Test {
		types, failed, results = types[1:], nil, []jen.Code{value}
	} else if !canFail {
		results = append(results, jen.True())
	}
	fail := jen.Return(failed, jen.False())
	check := jen.If(jen.Op("!").Add(status)).Block(fail)
	if p.Host.Failure == ir.MayStop {
		check = jen.If(jen.Add(status).Op("!=").Nil()).Block(worker().Dot("Abort").Call(status), fail)
	}
	return jen.Func().Params().Params(types...).Block(jen.List(value, status).Op(":=").Add(call), check, jen.Return(results...)).Call()
}

// HostCall returns the bare call of the user's function, given arguments as for Call.
func HostCall(p *ir.Primitive, args []jen.Code) *jen.Statement {
	converted := make([]jen.Code, len(args))
	for i, arg := range args {
		converted[i] = argument(p.Inputs[i], arg)
	}
	switch host := p.Host; {
	case host.Receiver != nil:
		return Receiver(host.Receiver, worker().Dot("Receivers")).Dot(host.Func).Call(converted...)
	case host.OfFirst:
		return jen.Add(converted[0]).Dot(host.Func).Call(converted[1:]...)
	}
	return jen.Id(p.Host.Func).Call(converted...)
}

// argument turns a value in its native form into what a Go function takes.
func argument(sort *ir.Sort, arg jen.Code) jen.Code {
	switch sort.Kind {
	case ir.String:
		return values().Dot("String").Call(arg)
	case ir.BigInt:
		return jen.Qual(Path, "BigIntArgument").Call(worker(), arg)
	case ir.BigRat:
		return jen.Qual(Path, "BigRatArgument").Call(worker(), arg)
	case ir.Vec:
		element, word := sort.Args[0], jen.Id("jgWord")
		convert := jen.Func().Params(word.Clone().Uint32()).Add(hostType(element)).Block(jen.Return(argument(element, FromWord(nativeForm(element), element, word))))
		return jen.Qual(Path, "VecArgument").Call(worker(), jen.Lit(sort.Index), arg, convert)
	}
	return arg
}

// hostResult turns what the user's function returned into its native form. If that can fail, the expression has a bool too.
func hostResult(p *ir.Primitive, sort *ir.Sort, value *jen.Statement) (_ *jen.Statement, canFail bool) {
	name := jen.Lit(p.Host.Func)
	switch {
	case sort.Kind == ir.String:
		return values().Dot("StringWord").Call(value), false
	case sort.Kind == ir.BigInt:
		return jen.Qual(Path, "BigIntResult").Call(worker(), name, value), true
	case sort.Kind == ir.BigRat:
		return jen.Qual(Path, "BigRatResult").Call(worker(), name, value), true
	case sort.Kind == ir.Vec:
		return jen.Qual(Path, "VecResult").Call(worker(), name, jen.Lit(sort.Index), value, Interner(p, sort.Args[0], false)), true
	case sort.Kind == ir.Go && sort.Go.Checked:
		return SortVar(sort).Dot("Result").Call(worker(), name, value), true
	}
	return value, false
}

// Interner returns a function from a Go value that p gives to its word and true. If the
// value is only lookedFor in a table, the function may give false for one that no table holds.
func Interner(p *ir.Primitive, sort *ir.Sort, lookedFor bool) jen.Code {
	result, canFail := hostResult(p, sort, jen.Id("jgElement"))
	var body []jen.Code
	if canFail {
		body = append(body, jen.List(jen.Id("jgResult"), jen.Id("jgOK")).Op(":=").Add(result),
			jen.If(jen.Op("!").Id("jgOK")).Block(jen.Return(jen.Lit(0), jen.False())))
		result = jen.Id("jgResult")
	}
	end := jen.Return(ToWord(nativeForm(sort), sort, result), jen.True())
	if stored := Stored(nativeForm(sort), sort, result); lookedFor && stored != nil {
		end = jen.Return(stored)
	}
	return jen.Func().Params(jen.Id("jgElement").Add(hostType(sort))).Params(jen.Uint32(), jen.Bool()).Block(append(body, end)...)
}

// hostType returns the type in which a Go function takes or gives a value.
func hostType(sort *ir.Sort) *jen.Statement {
	switch sort.Kind {
	case ir.String:
		return jen.String()
	case ir.BigInt:
		return jen.Op("*").Qual("math/big", "Int")
	case ir.BigRat:
		return jen.Op("*").Qual("math/big", "Rat")
	case ir.Vec:
		return jen.Index().Add(hostType(sort.Args[0]))
	}
	return TypeOf(nativeForm(sort), sort)
}

// zero returns some value in the sort's native form, given one in its Go type.
func zero(sort *ir.Sort, value jen.Code) jen.Code {
	if nativeForm(sort) == Word {
		return jen.Lit(0)
	}
	return value
}
