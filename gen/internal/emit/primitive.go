package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

// primitiveStem names a primitive after the Go function that computes it.
func primitiveStem(p *ir.Primitive) string {
	switch b := p.Builtin; {
	case p.Host != nil:
		return camel(p.Host.Func)
	case p.Body != nil:
		return "Defined" + camel(p.Name)
	case b.Swapped:
		return "Flipped" + b.Func
	case b.Negated:
		return "Not" + b.Func
	default:
		return b.Func
	}
}

// primitiveName returns the name of one of a primitive's functions. Overloads that one
// Go function serves are told apart by a sort.
func (e *Emitter) primitiveName(prefix string, p *ir.Primitive) string {
	if e.primitiveStems[p] == "" {
		stem, sort := primitiveStem(p), p.Output
		if len(p.Inputs) > 0 && !sort.IsContainer() {
			sort = p.Inputs[0]
		}
		if e.globals.taken["Primitive"+stem] {
			stem += "Of" + camel(sort.Name)
		}
		e.primitiveStems[p] = strings.TrimPrefix(e.globals.unique("Primitive"+stem), "Primitive")
	}
	return prefix + e.primitiveStems[p]
}

func signature(p *ir.Primitive) string {
	words := []string{p.Name}
	for _, sort := range p.Inputs {
		words = append(words, sort.Name)
	}
	return "(" + strings.Join(words, " ") + ")"
}

func worker() jen.Code { return jen.Id("w").Op("*").Add(engine("Worker")) }

// primitives prints each overload as a function on words and, if actions use it, on columns.
func (e *Emitter) primitives(f *jen.File) {
	for _, p := range e.plan.Primitives {
		if p.HasMany() {
			continue // only conditions call it
		}
		locals := newScope(e.hosts)
		list, name := locals.unique("args"), e.primitiveName("jgCall", p)
		args := make([]value, len(p.Inputs))
		for i := range args {
			args[i] = word(jen.Id(list).Index(jen.Lit(i)))
		}
		body, result := e.call(p, args, locals.unique("result"), jen.Return(jen.Lit(0), jen.False()))
		f.Comment(Comment(fmt.Sprintf("%s is %s.", name, signature(p))))
		f.Func().Id(name).Params(worker(), jen.Id(list).Index().Uint32()).Params(jen.Uint32(), jen.Bool()).
			Block(append(body, jen.Return(result.as(prims.Word), jen.True()))...).Line()
		if p.Body != nil {
			e.defined(f, p)
		}
		if e.mapped[p] {
			e.mapPrimitive(f, p)
		}
	}
}

func (e *Emitter) mapPrimitive(f *jen.File, p *ir.Primitive) {
	locals := newScope(e.hosts)
	name, pos, i := e.primitiveName("jgMap", p), locals.unique("pos"), locals.unique("i")
	column, results := locals.unique("column"), locals.unique("results")
	params := []jen.Code{worker(), batchParam()}
	if p.Fails {
		params = append(params, jen.Id(pos).String())
	}
	body := []jen.Code{
		jen.Id(column).Op(":=").Id("batch").Dot("Temp").Call(),
		jen.Id(results).Op(":=").Id("batch").Dot("Values").Call(jen.Id(column)),
	}
	forms, _ := prims.Signature(p)
	args := make([]value, len(p.Inputs))
	for n := range args {
		arg, values := locals.unique(fmt.Sprint("arg", n)), locals.unique(fmt.Sprint("values", n))
		params = append(params, jen.Id(arg).Add(engine("Col")))
		body = append(body, jen.Id(values).Op(":=").Id("batch").Dot("Values").Call(jen.Id(arg)))
		args[n] = word(jen.Id(values).Index(jen.Id(i)))
		if sort := p.Inputs[n]; forms[n] == prims.Go {
			known := locals.unique(fmt.Sprint("known", n))
			body = append(body, jen.Id(known).Op(":=").Add(prims.SortVar(sort)).Dot("All").Call(jen.Id("w").Dot("Values")))
			args[n] = value{code: jen.Id(known).Index(args[n].code), form: prims.Go, sort: sort}
		}
	}
	loop, result := e.call(p, args, locals.unique("result"),
		jen.Id("w").Dot("Failed").Call(jen.Id(pos), jen.Lit(p.Index)), jen.Id("batch").Dot("EndAt").Call(jen.Id(i)), jen.Break())
	if plan.Costly(p) {
		loop = append([]jen.Code{jen.If(jen.Id("batch").Dot("Stops").Call(jen.Id(i))).Block(jen.Break())}, loop...)
	}
	keep, intern := jen.Id(results).Index(jen.Id(i)).Op("=").Add(result.as(prims.Word)), jen.Null()
	if result.form == prims.Go {
		pending, values := locals.unique("pending"), jen.Id("w").Dot("Values")
		body = append(body, jen.Id(pending).Op(":=").Add(prims.SortVar(p.Output)).Dot("Pending").Call(values, jen.Len(jen.Id(results))))
		keep = jen.Id(pending).Op("=").Append(jen.Id(pending), result.code)
		intern = prims.SortVar(p.Output).Dot("Words").Call(values, jen.Id(pending), jen.Id(results))
	}
	body = append(body, jen.For(jen.Id(i).Op(":=").Range().Id(results)).Block(append(loop, keep)...), intern, jen.Return(jen.Id(column)))
	f.Comment(Comment(fmt.Sprintf("%s is %s for each match of a batch.", name, signature(p))))
	f.Func().Id(name).Params(params...).Add(engine("Col")).Block(body...).Line()
}
