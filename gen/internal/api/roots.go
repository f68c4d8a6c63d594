package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
)

// typedGraph returns the *typed.Graph within g, at any layer.
func (w *writer) typedGraph() *jen.Statement {
	address := jen.Op("&").Add(core()).Dot("Graph")
	if w.layer == graphLayer {
		return address.Dot("Graph")
	}
	return address
}

// newMany returns the search for many roots of the new extractor x.
func (w *writer) newMany() jen.Code {
	search := jen.Id("x").Dot("core")
	if w.layer == graphLayer {
		search = search.Dot("Inner").Call()
	}
	return view("NewMany").Call(search, jen.Id("options").Dot("Shared").Op("||").Id("options").Dot("Combine").Op("==").Nil())
}

func rootsArgument() jen.Code { return jen.Id("jgAppendRoots").Call(jen.Nil(), jen.Id("roots")) }

// manyRoots emits the methods that extract many roots as terms.
func (w *writer) manyRoots() {
	construct := []jen.Code{jen.Return(jen.Func().Params(jen.Id("n").Op("*").Add(view("Node"))).Add(w.top("Term")).Block(
		jen.Return(jen.Id("jgBuilders").Index(jen.Id("n").Dot("Table")).Call(jen.Id("b"), jen.Id("n").Dot("Args")))))}
	parts := "b"
	if w.layer == graphLayer {
		parts = "parts"
		construct = append([]jen.Code{jen.Id("b").Op(":=").Add(core()).Dot("Builder").Call(jen.Id(parts))}, construct...)
	}
	w.graphMethod("jgConstructor", "",
		jen.Params(jen.Id(parts).Op("*").Qual(string(termsLayer), "Builder")).Func().Params(jen.Op("*").Add(view("Node"))).Add(w.top("Term")),
		construct...)

	all := func(name, doc, class, term string) {
		w.method(jen.Id("x").Add(pointer("Extractor")), name, doc,
			jen.Params(jen.Id("roots").Op("...").Id(class)).Params(jen.Index().Id(term), jen.Uint64(), jen.Error()),
			jen.Return(view("Terms").Types(jen.Id(term)).Call(jen.Id("x").Dot("many"), rootsArgument(), jen.Id("x").Dot("g").Dot("jgConstructor"))))
	}
	all("All", `returns a term for each root. It chooses them together, so that they share subterms
where that is cheaper, and the cost counts each distinct subterm once. If the options have
Combine and not Shared, each root gets its best tree instead, and the cost is their sum.
Equal subterms are the same pointer in all the terms. It is an error if a root has no term.`, "GraphClass", "GraphTerm")
	for _, s := range w.eqSorts() {
		all(naming.All(sortStem(s)), fmt.Sprintf("is [Extractor.All] for roots of sort [%s].", sortName(s)), sortName(s), termName(s))
	}
}

// buildOwn emits GraphBuild.
func (w *writer) buildOwn() {
	w.function("GraphBuild", `is [Extractor.All] that makes values of your own in place of terms. It calls build
once for each distinct subterm, after its children, and returns the result for each root.
build may keep the view's slices, and may read the graph but not change it.`,
		jen.Types(jen.Id("T").Any(), jen.Id("C").Id("GraphClass")).
			Params(jen.Id("x").Add(pointer("Extractor")), jen.Id("build").Func().Params(viewOf("T")).Id("T"), jen.Id("roots").Op("...").Id("C")).
			Params(jen.Index().Id("T"), jen.Uint64(), jen.Error()),
		w.require("build", "the function"),
		jen.Id("raiser").Op(":=").Add(view("Raiser")).Types(jen.Id("T")).Add(lines(
			jen.Id("Decode").Op(":").Func().Params(sortAndWordParams()...).Any().Block(
				jen.Id("g").Op(":=").Id("x").Dot("g"),
				jen.Return(jen.Id("jgValue").Call(w.supportGraph("g"), jen.Id("sort"), jen.Id("word")))),
			jen.Id("Build").Op(":").Func().Params(jen.Id("op").Add(engine("TableID")), jen.Id("class").Add(w.support("Root")),
				jen.Id("children").Index().Id("T"), jen.Id("values").Index().Any()).Id("T").Block(
				jen.Return(jen.Id("build").Call(viewOf("T").Values(
					jen.Id("GraphOp").Call(jen.Id("op")), jen.Id("children"), jen.Id("values"), jen.Id("jgClass").Call(jen.Id("class")))))))),
		jen.Return(call("raiser", "Raise", jen.Id("x").Dot("many"), rootsArgument())))
}

// parse emits GraphParse.
func (w *writer) parse() {
	w.function("GraphParse", `reads the text that a term's String method writes. T is the type of a sort's terms,
or [GraphTerm] for any sort. An error starts with a line and a column.`,
		jen.Types(jen.Id("T").Id("GraphTerm")).Params(jen.Id("text").String()).Params(jen.Id("T"), jen.Error()),
		jen.Id("g").Op(":=").New(jen.Id("Graph")),
		core().Dot("Init").Call(jen.Op("&").Add(w.support("Package")).Values(jen.Id("Program").Op(":").Op("&").Id("jgProgram")), jen.Nil()),
		jen.Return(view("Parse").Types(jen.Id("T")).Call(jen.Id("jgOps"), w.typedGraph(), jen.Id("text"), jen.Id("g").Dot("jgConstructor"))))
}
