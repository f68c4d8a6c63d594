package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// queries emits a method of Graph for each named query.
func (w *writer) queries() {
	w.file.ImportAlias(emit.QueryPath, "jgquery")
	for _, q := range w.prog.Queries {
		if !q.Scoped {
			w.query(q)
		}
	}
}

func (w *writer) query(q *ir.NamedQuery) {
	stem := wordStem(&q.Decl)
	name, described := naming.Construct.Of(stem), "jgQuery"+string(stem)
	for _, t := range w.prog.Tables {
		if t.Kind == ir.Constructor && w.exposes(t) && typeStem(&t.Decl) == stem {
			w.errors = append(w.errors, diag.New(q.Pos, "%s and %s would both be %s in Go", q.Name, t.Name, name).
				Relate(t.Pos, "%s is declared here", t.Name).WithHint("give the query another name with a %s comment", nameDirective))
		}
	}
	inputs, outputs := w.queryColumns(q, q.Inputs), w.queryColumns(q, q.Outputs)
	encode := jen.Func().Params(w.coreParam(), jen.Id("jgWords").Add(words())).Block(inputs.each(func(i int, c column) jen.Code {
		return at("jgWords", i).Op("=").Add(encode(c.sort, jen.Id(c.param)))
	})...)
	args := []jen.Code{jen.Op("&").Id(described), w.supportGraph("g"), encode}
	if len(outputs) == 0 {
		w.graphMethod(name, withSource("reports whether the query has a match.", q.Text, &q.Decl),
			inputs.params().Bool(), jen.Return(jen.Qual(emit.QueryPath, "Holds").Call(args...)))
	} else {
		result, decoded := valueType(outputs[0].sort), decode(outputs[0].sort, at("jgWords", 0))
		if row := naming.Row.Of(stem); len(outputs) > 1 {
			w.define(row, fmt.Sprintf("is a result of [Graph.%s].", name), jen.Struct(outputs.fields(valueType)...))
			result, decoded = jen.Id(row), outputs.decoded(row, func() *jen.Statement { return jen.Id("jgWords") })
		}
		args = append(args, jen.Line().Func().Params(w.coreParam(), jen.Id("jgWords").Add(words())).Add(result).Block(jen.Return(decoded)), jen.Id("yield"))
		w.graphMethod(name, withSource("yields the distinct results that the query has when the loop starts. The loop may change the graph.", q.Text, &q.Decl),
			inputs.params().Add(seq(result)),
			jen.Return(jen.Func().Params(yieldParam(result)).Block(jen.Qual(emit.QueryPath, "Each").Call(args...))))
	}
	w.declare("", jen.Var().Id(described).Op("=").Add(w.emit.Named(q)))
}

// queryColumns names the inputs or the outputs of a query after their variables.
func (w *writer) queryColumns(q *ir.NamedQuery, list []ir.Column) (all columns) {
	for _, variable := range list {
		field := strings.TrimSuffix(string(naming.WordStem(variable.Name)), "_")
		c := column{ir.SortOf(variable.Term, q.Vars), field, paramName(field)}
		if i := slices.IndexFunc(all, func(other column) bool { return other.field == c.field || other.param == c.param }); i >= 0 {
			w.errors = append(w.errors, diag.New(q.Pos, "the variables %s and %s of %s would both be %s in Go", list[i].Name, variable.Name, q.Name, field))
		}
		all = append(all, c)
	}
	return all
}
