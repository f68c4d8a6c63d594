package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/ir"
)

func (w *writer) sorts() {
	for _, s := range w.prog.Sorts {
		switch {
		case isBase(s) || s.Scoped || s.Relation != nil:
		case s.Kind == ir.Go:
			w.goSort(s)
		case s.Kind == ir.Eq:
			w.eqSort(s)
			w.classMethods(s)
			w.termMethods(s)
		case s.Kind == ir.Fn:
			w.functionSort(s)
		case s.Kind == ir.Pair:
			w.pairSort(s)
		default:
			w.listSort(s)
		}
	}
}

func (w *writer) opaqueType(s *ir.Sort, doc string) {
	w.define(sortName(s), withSource(doc, sortSource(s), &s.Decl), jen.Struct(jen.Id(sortField(s)).Add(w.support("Value"))))
	w.method(jen.Id("v").Add(valueType(s)), "String", "returns the sort and a number, for debugging.", jen.Params().String(),
		jen.Return(inner(s, "v").Dot("Label").Call(jen.Lit(s.Name))))
	w.method(jen.Id("v").Op("*").Add(valueType(s)), "jgHandle", "", jen.Params().Add(w.support("Handle")),
		w.require("v", "a handle"),
		jen.Return(w.support("Handle").Values(jen.Id("Sort").Op(":").Lit(s.Index), jen.Id("Value").Op(":").Op("&").Add(inner(s, "v")))))
}

// inner returns the field of a variable of an opaque type.
func inner(s *ir.Sort, variable string) *jen.Statement { return jen.Id(variable).Dot(sortField(s)) }

func (w *writer) eqSort(s *ir.Sort) {
	w.opaqueType(s, fmt.Sprintf(`is an e-class: a set of terms that are known to be equal. It stays valid across
unions, so compare with [Graph.%s], not ==. The zero value is not a class.`, naming.Equal.Of(sortStem(s))))
	w.method(jen.Id("v").Add(valueType(s)), "jgRoot", "", jen.Params().Add(w.support("Root")),
		jen.Return(w.support("Root").Values(jen.Id("Sort").Op(":").Lit(s.Index), jen.Id("Value").Op(":").Add(inner(s, "v")))))
	w.define(termName(s), fmt.Sprintf("is a term of sort [%s]: a pointer to the Term struct of one of its constructors.", sortName(s)),
		jen.Interface(jen.Id("GraphTerm"), jen.Id(termMarker(s)).Params()))
}

func termMarker(s *ir.Sort) string { return helper("Is", s) }

func (w *writer) classMethods(s *ir.Sort) {
	stem := sortStem(s)
	pair := func() *jen.Statement { return jen.Params(jen.List(jen.Id("a"), jen.Id("b")).Add(valueType(s))) }
	w.graphMethod(naming.Equal.Of(stem), "reports whether a and b are known to be equal.",
		pair().Bool(), jen.Return(core().Dot("Equal").Call(inner(s, "a"), inner(s, "b"))))
	w.graphMethod(naming.Union.Of(stem), `makes a and b equal, and with them all terms that differ only in a and b.
The error is that of a merge which this causes.`,
		pair().Error(), jen.Return(core().Dot("Union").Call(inner(s, "a"), inner(s, "b"))))
	w.graphMethod(naming.Find.Of(stem), `returns the value that stands for the class of v. Until the next union, such
values can be compared with == and used as map keys.`,
		jen.Params(jen.Id("v").Add(valueType(s))).Add(valueType(s)),
		jen.Return(valueType(s).Values(core().Dot("Find").Call(inner(s, "v")))))
	w.graphMethod(naming.NodesOf.Of(stem), "yields the nodes in the class of v, subsumed ones included.",
		jen.Params(jen.Id("v").Add(valueType(s))).Add(seq(jen.Id("GraphNode"))),
		jen.Return(jen.Id("jgNodesOf").Call(jen.Id("g"), jen.Lit(s.Index), inner(s, "v"))))
}

func (w *writer) termMethods(s *ir.Sort) {
	stem := sortStem(s)
	name := naming.Extract.Of(stem)
	signature := func() jen.Code {
		return jen.Params(jen.Id("v").Add(valueType(s))).Params(termType(s), jen.Uint64(), jen.Error())
	}
	w.graphMethod(name, `returns the term of v with the lowest declared cost, and that cost,
or math.MaxUint64 if it is more.
It is an error if v has no term that is finite, extractable and not subsumed.`, signature(),
		jen.Id("x").Op(":=").Id("Extractor").Values(jen.Id("core").Op(":").Add(core()).Dot("DeclaredExtractor").Call()),
		jen.Return(call("x", name, jen.Id("v"))))
	w.method(jen.Id("x").Add(pointer("Extractor")), name, fmt.Sprintf("is [Graph.%s] with the extractor's options.", name), signature(),
		jen.List(jen.Id("root"), jen.Id("cost"), jen.Err()).Op(":=").Id("x").Dot("core").Dot("Extract").
			Call(jen.Lit(s.Index), inner(s, "v"), jen.Id("jgBuilders")),
		jen.List(jen.Id("term"), jen.Id("_")).Op(":=").Id("root").Assert(termType(s)),
		jen.Return(jen.Id("term"), jen.Id("cost"), jen.Err()))
	w.graphMethod(naming.Insert.Of(stem), "adds a term, which may come from any graph or from none, and returns its class.",
		jen.Params(jen.Id("term").Add(termType(s))).Add(valueType(s)),
		jen.Return(valueType(s).Values(core().Dot("InsertTerm").Call(jen.Id("jgFlatten").Call(jen.Id("term"))))))
}

func (w *writer) functionSort(s *ir.Sort) {
	w.opaqueType(s, "is a function value. Only rules and globals make them; Go code can pass them on.")
	w.define(termName(s), fmt.Sprintf("is a [%s] in a term. It can be printed, and inserted as part of a term.", sortName(s)),
		jen.Struct(jen.Id(sortField(s)).Add(w.top("Closure"))))
	w.method(jen.Id("t").Add(termType(s)), "String", "returns egglog text.", jen.Params().String(),
		jen.Return(inner(s, "t").Dot("Text").Call()))
}
