package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/templates"
)

func subquery(name string) *jen.Statement { return jen.Qual(Runtime+"/subquery", name) }

// run returns the function of a condition.
func (e *Emitter) run(q *plan.Query, c plan.Condition) jen.Code {
	switch form := q.Calls[c.Calls[0]].Form; {
	case form == nil:
		return jen.Id(e.condition(q, c))
	case form.Lacks != nil:
		return subquery("Lacks").Call(e.table(form.Lacks), jen.Lit(q.IncludeSubsumed))
	default:
		return jen.Id(e.form(form)).Dot("Run")
	}
}

// numberedLayout returns the layout of a table that numbers keys of so many words.
func (e *Emitter) numberedLayout(keys int) jen.Code {
	layout := templates.Layout{Keys: keys, Output: true}
	e.layouts[layout] = true
	return jen.Op("&").Id("jgLayout" + layout.Suffix())
}

// form prints an absent or an aggregate, unless that is done, and returns its name.
func (e *Emitter) form(form *plan.Form) string {
	if name := e.forms[form]; name != "" {
		return name
	}
	about := fields{field("Kind", subquery(string(form.Kind)))}
	if form.Keys > 0 && !form.Body.Never {
		about.add("Keys", e.numberedLayout(form.Keys))
	}
	if about.flag("Valued", form.Valued); form.Weights > 0 {
		about.add("Weights", number(form.Weights))
	}
	if about.flag("Serial", form.Serial); form.Kind == plan.Set {
		about.add("Sort", sortID(form.Sort))
	}
	if form.Fold != nil {
		about.add("Fold", number(form.Fold.Index))
	}
	var lines noted
	if lines.fields(about, ""); form.Kind == plan.BigSum {
		lines.add(field("Zero", jen.Func().Params(worker()).Uint32().Block(bigZero(form.Sort)...)), "")
	}
	lines.add(field("Query", e.query(form.Body)), "")
	name := e.globals.unique("jgForm" + string(form.Kind))
	e.forms[form] = name
	e.conditions = append(e.conditions,
		jen.Comment(fmt.Sprintf("// %s is\n//\n%s", name, quoted(form.Text))),
		jen.Var().Id(name).Op("=").Add(lines.literal(subquery("Form"))).Line())
	return name
}

func bigZero(sort *ir.Sort) []jen.Code {
	integer := func(n int) jen.Code { return jen.Qual(prims.Path, "BigInt").Call(jen.Id("w"), jen.Lit(n)) }
	if sort.Kind == ir.BigInt {
		return []jen.Code{jen.Return(integer(0))}
	}
	return []jen.Code{
		jen.List(jen.Id("zero"), jen.Id("_")).Op(":=").Qual(prims.Path, "BigRat").Call(jen.Id("w"), integer(0), integer(1)),
		jen.Return(jen.Id("zero")),
	}
}
