package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// QueryPath is the import path of the runtime's support for named queries.
const QueryPath = Runtime + "/query"

// Named returns a query.Query.
func (e *Emitter) Named(named *ir.NamedQuery) jen.Code {
	q := e.plan.Named(named)
	about := fields{field("Name", jen.Lit(named.Name))}
	var inputs []jen.Code
	for i, reg := range q.Given {
		f := fields{field("Reg", number(reg))}
		f.flag("Compared", q.Regs[reg].Literal != nil || slices.Index(q.Given, reg) < i)
		inputs = append(inputs, jen.Values(f...))
	}
	if about.list("Inputs", jen.Qual(QueryPath, "Input"), inputs); !q.Distinct && !q.Never && len(named.Outputs) > 0 {
		about.add("Outputs", e.numberedLayout(len(named.Outputs)))
	}
	about.flag("Builds", builds(&named.Query))
	var lines noted
	lines.fields(about, "")
	lines.add(field("Query", e.query(q)), "")
	return lines.literal(jen.Qual(QueryPath, "Query"))
}

// builds reports whether a query may make a container or a big number.
func builds(q *ir.Query) bool {
	isStored := func(s *ir.Sort) bool { return s.IsContainer() || s.Kind == ir.BigInt || s.Kind == ir.BigRat }
	isFunction := func(s *ir.Sort) bool { return s.Kind == ir.Fn }
	for inner := range q.Nested() {
		for _, call := range inner.Calls {
			if isStored(call.Primitive.Output) || slices.ContainsFunc(call.Primitive.Inputs, isFunction) {
				return true
			}
		}
	}
	return false
}
