package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

// goSorts declares what describes each sort that is a Go type, and the aliases of the user's unexported types.
func (e *Emitter) goSorts(f *jen.File) {
	var types []string
	for _, s := range e.plan.Sorts {
		if s.Kind != ir.Go {
			continue
		}
		args := []jen.Code{jen.Lit(s.Name), jen.Lit(s.Slot)}
		for _, digits := range e.plan.Numerals[s] {
			args = append(args, jen.Id(digits))
		}
		f.Line().Var().Add(prims.SortVar(s)).Op("=").Qual(prims.GoSortPath, "NewSort").Types(prims.TypeOf(prims.Go, s)).Call(args...)
		types = append(types, s.Name)
	}
	for _, r := range e.plan.Receivers() {
		types = append(types, r.Type)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(types))) {
		if alias := prims.TypeName(name); alias != name {
			f.Line().Comment(alias + " is a name that no local variable can hide.")
			f.Type().Id(alias).Op("=").Id(name)
		}
	}
}

// manyResults returns the body of a condition that is one call of a primitive with several results.
func manyResults(call plan.Call, use plan.Use, args []value) []jen.Code {
	p := call.Primitive
	params, _ := prims.Signature(p)
	results := jen.Id("jgResults")
	return []jen.Code{
		results.Clone().Op(":=").Qual(prims.GoSortPath, "NewResults").
			Call(jen.Id("w"), jen.Id("m"), jen.Lit(p.Host.Func), prims.Interner(p, p.Output, use == plan.LookedFor)),
		jen.For(jen.Id("i").Op(":=").Range().Id("m").Dot("N")).Block(
			jen.If(jen.Id("w").Dot("Interrupted").Call().Op("||").Op("!").Add(results).Dot("Yield").
				Call(jen.Id("i"), prims.HostCall(p, inForms(p, params, args)))).Block(jen.Return())),
	}
}

// inForms converts the arguments of a call.
func inForms(p *ir.Primitive, params []prims.Form, args []value) []jen.Code {
	codes := make([]jen.Code, len(args))
	for i, arg := range args {
		arg.sort = p.Inputs[i]
		codes[i] = arg.as(params[i])
	}
	return codes
}
