package api

import "github.com/dave/jennifer/jen"

// extraction emits the types that all terms and nodes share, and Extractor.
func (w *writer) extraction() {
	// Without an eq-sort nothing is a term, and the types are there in name only.
	hasTerms := w.layer != typedLayer
	describe, extractor := jen.Id("jgDescribe").Params(), jen.Struct()
	if hasTerms {
		describe, extractor = jen.Id("jgDescribe").Params(w.flatParam()), jen.Struct(jen.Id("core").Op("*").Add(w.top("Extractor")))
	}
	w.define("GraphTerm", `is a term of any sort: a pointer to the Term struct of a constructor.
Terms are plain data that outlive their graph. Equal subterms of an extracted term
are the same pointer.`, jen.Interface(
		field("String", "returns egglog text. A very large term first binds its shared subterms with let.", jen.Params().String()),
		describe))
	if hasTerms {
		w.flattening()
	}

	w.define("GraphNode", "is an e-node of any sort: the Node struct of a constructor.", jen.Interface(jen.Id("jgNode").Params()))

	w.define("ExtractOptions", `says which term of a class is best. The zero value means the lowest sum of
declared costs. The functions may read the graph but not change it, and must give the
same answer when asked again.`, jen.Struct(
		field("Cost", "returns the cost of a node without its arguments, in place of the declared one.",
			jen.Func().Params(jen.Id("node").Id("GraphNode"), jen.Id("declared").Uint64()).Uint64()),
		field("Combine", `returns the cost of a term from that of its node and of each argument, in
place of their sum. A base value costs 1. It must return no less than any argument,
or the term may not be the best. It must not keep args.`,
			jen.Func().Params(jen.Id("own").Uint64(), jen.Id("args").Index().Uint64()).Uint64()),
		field("Shared", `counts a subterm once however often it occurs. This is a heuristic: by that
measure the term is never worse than the best tree, but it may not be the best.`, jen.Bool()),
		field("Context", "stops the extractor's calls, which then return its error. It may be nil.", jen.Qual("context", "Context"))))
	w.define("Extractor", `finds best terms. It serves any number of roots, and keeps its work until the
graph changes. Ties break the same way on every run.`, extractor)
	body := []jen.Code{core().Dot("Read").Call(), jen.Return(jen.New(jen.Id("Extractor")))}
	if hasTerms {
		body = w.newExtractor()
	}
	w.graphMethod("NewExtractor", "returns an extractor for g.",
		jen.Params(jen.Id("options").Id("ExtractOptions")).Add(pointer("Extractor")), body...)
}

func (w *writer) newExtractor() []jen.Code {
	option := func(name string) *jen.Statement { return jen.Id("options").Dot(name) }
	return []jen.Code{
		jen.Id("costs").Op(":=").Add(w.top("Costs")).Values(
			jen.Id("Combine").Op(":").Add(option("Combine")), jen.Id("Shared").Op(":").Add(option("Shared")),
			jen.Id("Context").Op(":").Add(option("Context"))),
		jen.If(option("Cost").Op("!=").Nil()).Block(
			jen.Id("costs").Dot("Own").Op("=").Func().Params(tableAndRowParams(jen.Id("declared").Uint64())...).Uint64().Block(
				jen.Return(option("Cost").Call(w.decodeNode(), jen.Id("declared"))))),
		jen.Return(jen.Op("&").Id("Extractor").Values(core().Dot("NewExtractor").Call(jen.Id("costs")))),
	}
}

func (w *writer) flattening() {
	w.function("jgFlatten", "", jen.Params(jen.Id("root").Id("GraphTerm")).Op("*").Add(w.top("Flat")),
		jen.Return(w.top("Flatten").Call(jen.Op("&").Id("jgProgram"), jen.Id("root"),
			jen.Func().Params(jen.Id("t").Add(w.top("Term")), w.flatParam()).Block(
				jen.Id("t").Assert(jen.Id("GraphTerm")).Dot("jgDescribe").Call(jen.Id("f"))))))
	w.declare("jgText stays out of line, since every constructor's term calls it.", jen.Comment("//").Line().Comment("//go:noinline").Line().
		Func().Id("jgText").Params(jen.Id("t").Id("GraphTerm")).String().Block(
		jen.Return(jen.Id("jgFlatten").Call(jen.Id("t")).Dot("Text").Call())))
}

func tableAndRowParams(more ...jen.Code) []jen.Code {
	return append([]jen.Code{jen.Id("table").Add(engine("TableID")), jen.Id("row").Add(words())}, more...)
}

// decodeNode returns the GraphNode of the variables that tableAndRowParams declares.
func (w *writer) decodeNode() jen.Code {
	return jen.Id("jgNodes").Index(jen.Id("table")).Call(w.supportGraph("g"), jen.Id("row"))
}
