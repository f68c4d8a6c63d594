package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// extraction emits the types that all terms and nodes share, and Extractor.
func (w *writer) extraction() {
	// Without an eq-sort nothing is a term, and the types are there in name only.
	hasTerms := w.layer != typedLayer
	term, node := []jen.Code{jen.Id("jgDescribe").Params()}, []jen.Code{jen.Id("jgNode").Params()}
	var extractor, opCost []jen.Code
	if hasTerms {
		term, extractor = []jen.Code{jen.Id("jgDescribe").Params(w.flatParam())}, []jen.Code{jen.Id("core").Op("*").Add(w.top("Extractor"))}
	}
	if w.terms {
		w.file.ImportAlias(viewPackage, "jgview")
		term = append(term, jen.Id("jgView").Params().Add(viewOf("GraphTerm")))
		node = append(node, jen.Id("jgView").Params().Add(viewOf("GraphClass")))
		extractor = append(extractor, graphParam(), jen.Id("many").Op("*").Add(view("Many")))
		opCost = []jen.Code{field("OpCost", "replaces the declared cost of each node by its constructor alone, before Cost sees it.\nIt may return [GraphForbidden].",
			jen.Func().Params(jen.Id("op").Id("GraphOp"), jen.Id("declared").Uint64()).Uint64())}
	}
	w.define("GraphTerm", `is a term of any sort: a pointer to the Term struct of a constructor.
Terms are plain data that outlive their graph. Equal subterms of an extracted term
are the same pointer.`, jen.Interface(append([]jen.Code{
		field("String", "returns egglog text. A very large term first binds its shared subterms with let.", jen.Params().String()),
	}, term...)...))
	if hasTerms {
		w.flattening()
		w.values()
	}

	w.define("GraphNode", "is an e-node of any sort: the Node struct of a constructor.", jen.Interface(node...))

	w.declare("GraphForbidden is the cost of a node or a base value that no extracted term may use.",
		jen.Const().Id("GraphForbidden").Uint64().Op("=").Lit(1).Op("<<").Lit(64).Op("-").Lit(1))
	w.define("ExtractOptions", `says which term of a class is best. The zero value means the lowest sum of
declared costs. The functions may read the graph but not change it, and must give the
same answer when asked again.`, jen.Struct(append([]jen.Code{
		field("Cost", "returns the cost of a node without its arguments, in place of the declared one,\nor [GraphForbidden].",
			jen.Func().Params(jen.Id("node").Id("GraphNode"), jen.Id("declared").Uint64()).Uint64()),
		field("ValueCost", "returns the cost of a base value, such as an int64 or a string, in place of 1,\nor [GraphForbidden].",
			jen.Func().Params(jen.Id("value").Interface()).Uint64()),
		field("Combine", `returns the cost of a term from that of its node and of each argument, in
place of their sum. It must return no less than any argument,
or the term may not be the best. It must not keep args.`,
			jen.Func().Params(jen.Id("own").Uint64(), jen.Id("args").Index().Uint64()).Uint64()),
		field("Shared", `counts a subterm once however often it occurs. This is a heuristic: by that
measure the term is never worse than the best tree, but it may not be the best.`, jen.Bool()),
		field("Context", "stops the extractor's calls, which then return its error. It may be nil.", jen.Qual("context", "Context")),
	}, opCost...)...))
	w.define("Extractor", `finds best terms. It serves any number of roots, and keeps its work until the
graph changes. Ties break the same way on every run.`, jen.Struct(extractor...))
	body := []jen.Code{core().Dot("Read").Call(), jen.Return(jen.New(jen.Id("Extractor")))}
	if hasTerms {
		body = w.newExtractor()
	}
	w.graphMethod("NewExtractor", "returns an extractor for g.",
		jen.Params(jen.Id("options").Id("ExtractOptions")).Add(pointer("Extractor")), body...)
}

func (w *writer) newExtractor() []jen.Code {
	option := func(name string) *jen.Statement { return jen.Id("options").Dot(name) }
	ifSet := func(name string, body ...jen.Code) jen.Code {
		return jen.If(option(name).Op("!=").Nil()).Block(body...)
	}
	body := []jen.Code{
		jen.Id("costs").Op(":=").Add(w.top("Costs")).Values(
			jen.Id("Combine").Op(":").Add(option("Combine")), jen.Id("Shared").Op(":").Add(option("Shared")),
			jen.Id("Context").Op(":").Add(option("Context"))),
		ifSet("Cost", jen.Id("costs").Dot("Own").Op("=").Func().Params(tableAndRowParams(jen.Id("declared").Uint64())...).Uint64().Block(
			jen.Return(option("Cost").Call(w.decodeNode(), jen.Id("declared"))))),
		ifSet("ValueCost", jen.Id("costs").Dot("Base").Op("=").Func().Params(sortAndWordParams()...).Uint64().Block(
			jen.Return(option("ValueCost").Call(jen.Id("jgValue").Call(w.supportGraph("g"), jen.Id("sort"), jen.Id("word")))))),
	}
	extractor := jen.Op("&").Id("Extractor").Values(jen.Id("core").Op(":").Add(core()).Dot("NewExtractor").Call(jen.Id("costs")))
	if !w.terms {
		return append(body, jen.Return(extractor))
	}
	return append(body,
		ifSet("OpCost", jen.Id("costs").Dot("Own").Op("=").Add(view("ByOp")).Call(option("OpCost"), jen.Id("costs").Dot("Own"))),
		jen.Id("x").Op(":=").Add(extractor),
		jen.List(jen.Id("x").Dot("g"), jen.Id("x").Dot("many")).Op("=").List(jen.Id("g"), w.newMany()),
		jen.Return(jen.Id("x")))
}

func sortAndWordParams() []jen.Code {
	return []jen.Code{jen.Id("sort").Add(engine("SortID")), jen.Id("word").Uint32()}
}

// valueSorts returns the sorts other than classes and containers that a term can hold.
func (w *writer) valueSorts() []*ir.Sort {
	held := map[*ir.Sort]bool{}
	hold := func(sorts []*ir.Sort) {
		for _, s := range sorts {
			held[s] = true
		}
	}
	for _, t := range w.constructors() {
		hold(t.Inputs)
	}
	for _, s := range w.prog.Sorts {
		if hold(s.Args); s.Kind == ir.Fn { // which may have captured anything
			hold(w.prog.Sorts)
		}
	}
	return slices.DeleteFunc(slices.Clone(w.prog.Sorts), func(s *ir.Sort) bool {
		return !held[s] || s.Scoped || s.Kind >= ir.Eq && s.Kind != ir.Fn
	})
}

// values emits the way from a word of one of those sorts to its Go value.
func (w *writer) values() {
	var cases []jen.Code
	for _, s := range w.valueSorts() {
		cases = append(cases, jen.Case(jen.Lit(s.Index)).Block(jen.Return(decode(s, jen.Id("word")))))
	}
	w.function("jgValue", "", jen.Params(append([]jen.Code{w.coreParam()}, sortAndWordParams()...)...).Interface(),
		jen.Switch(jen.Id("sort")).Block(cases...), jen.Return(jen.Nil()))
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
