package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

// condition prints a condition's loop, unless another rule has the same one, and returns its name.
func (e *Emitter) condition(q *plan.Query, c plan.Condition) string {
	// Rules differ in what they call their variables, so the shared loop has names of its own.
	shared, locals := *q, newScope(append([]string{"m", "i"}, e.hosts...))
	shared.Regs = slices.Clone(q.Regs)
	values := map[plan.Reg]value{}
	var body, loop []jen.Code
	for k, reg := range c.Args {
		name := locals.unique(string(rune('a' + k%8)))
		shared.Regs[reg].Name, values[reg] = name, word(jen.Id(name).Index(jen.Id("i")))
		if q.Regs[reg].Sort.Kind == ir.Unit {
			values[reg] = word(jen.Lit(0))
		} else {
			body = append(body, jen.Id(name).Op(":=").Id("m").Dot("Args").Index(jen.Lit(k)).Index(jen.Empty(), jen.Id("m").Dot("N")))
		}
	}
	if c.Use >= plan.LookedFor && !slices.Contains(c.Args, c.Out) {
		shared.Regs[c.Out].Name = "result"
	}
	valueOf := func(reg plan.Reg) value {
		if literal := q.Regs[reg].Literal; literal != nil {
			return e.literalValue(literal)
		}
		return values[reg]
	}
	pass, skip, stem := jen.Id("m").Dot("Keep").Call(jen.Id("i")), jen.Continue(), ""
	for k, i := range c.Calls {
		call, last := q.Calls[i], k == len(c.Calls)-1
		name := locals.unique("value")
		isUnit := call.Primitive.Output.Kind == ir.Unit // whose one value need not be looked at
		if isUnit || last && c.Use == plan.Dropped {
			name = ""
		}
		args := make([]value, len(call.Args))
		for k, reg := range call.Args {
			args[k] = valueOf(reg)
		}
		if call.Primitive.HasMany() {
			return e.conditionFunc(primitiveStem(call.Primitive), shared.ConditionText(c), append(body, manyResults(call, c.Use, args)...))
		}
		code, result := e.call(call.Primitive, args, name, skip)
		loop, stem = append(loop, code...), strings.TrimSuffix(primitiveStem(call.Primitive)+"Of"+stem, "Of")
		if isUnit {
			result = word(jen.Lit(0))
		}
		switch {
		case !last:
			values[call.Out] = result
		case c.Use == plan.Compared && !isUnit:
			loop = append(loop, jen.If(differs(result, valueOf(call.Out))).Block(skip))
		case c.Use == plan.LookedFor && prims.Stored(result.form, result.sort, result.code) != nil:
			stored := jen.Id(locals.unique("word"))
			pass = jen.If(jen.List(stored, jen.Id("ok")).Op(":=").Add(prims.Stored(result.form, result.sort, result.code)), jen.Id("ok")).
				Block(jen.Id("m").Dot("Yield").Call(jen.Id("i"), stored))
		case c.Use == plan.LookedFor && c.Transient && result.form == prims.Word && !isUnit:
			pass = jen.If(trial().Dot("Outlasts").Call(jen.Lit(call.Primitive.Output.Index), result.code)).
				Block(jen.Id("m").Dot("Yield").Call(jen.Id("i"), result.code))
		case c.Use >= plan.LookedFor:
			pass = jen.Id("m").Dot("Yield").Call(jen.Id("i"), result.as(prims.Word))
		}
	}
	if slices.ContainsFunc(c.Calls, func(i int) bool { return plan.Costly(q.Calls[i].Primitive) }) {
		loop = append([]jen.Code{jen.If(jen.Id("w").Dot("Interrupted").Call()).Block(jen.Return())}, loop...)
	}
	if c.Transient {
		body = append(body, trial().Op(":=").Qual(prims.Path+"/transient", "Begin").Call(jen.Id("w")))
	}
	body = append(body, jen.For(jen.Id("i").Op(":=").Range().Id("m").Dot("N")).Block(append(loop, pass)...))
	if c.Transient {
		body = append(body, trial().Dot("End").Call(jen.Lit(c.Use == plan.Bound)))
	}
	return e.conditionFunc(stem, shared.ConditionText(c), body)
}

func (e *Emitter) conditionFunc(stem, text string, body []jen.Code) string {
	function := jen.Params(worker(), jen.Id("m").Op("*").Add(engine("Matches"))).Block(body...)
	return e.shared(jen.Func().Add(function), func() string {
		name := e.globals.unique("jgMatch" + camel(stem))
		e.conditions = append(e.conditions,
			jen.Comment(fmt.Sprintf("// %s passes the matches that satisfy\n//\n%s", name, quoted(text))),
			jen.Func().Id(name).Add(function).Line())
		return name
	})
}

func trial() *jen.Statement { return jen.Id("jgTrial") }

// shared returns the name under which code was first printed. The first time, print prints it and names it.
func (e *Emitter) shared(code *jen.Statement, print func() string) string {
	text := fmt.Sprintf("%#v", jen.Var().Id("_").Op("=").Add(code))
	if e.printed[text] == "" {
		e.printed[text] = print()
	}
	return e.printed[text]
}
