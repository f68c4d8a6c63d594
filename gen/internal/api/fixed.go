package api

import (
	"github.com/dave/jennifer/jen"
)

// graph emits Graph and the ways to make one.
func (w *writer) graph() {
	w.define("Graph", `is an e-graph and a database of facts, together with the rules that work
on them. Graphs are independent of each other. One graph must not be used by two
goroutines at once, even to read, and must not be copied: see [Graph.Clone].`,
		jen.Struct(jen.Id("core").Add(w.top("Graph"))))
	w.define("GraphOption", "configures a graph in [New] or [Load].", jen.Op("=").Add(w.support("Option")))
	w.define("UsageError", `is the value of the panic that misuse causes, such as passing a zero
value, or a value from another graph or from before [Graph.Reset] or [Graph.Compact].`, jen.Op("=").Add(w.support("UsageError")))

	w.function("WithThreads", `lets a graph use n threads, or all cores if n is 0. The default is 1.
Results do not depend on it. Go primitives may then be called concurrently.`,
		jen.Params(jen.Id("n").Int()).Id("GraphOption"),
		jen.Return(w.support("Threads").Call(jen.Id("n"))))
	w.function("New", `returns a graph with every declaration and rule outside push and pop, and
the globals and facts that stand before the first run, push, input or fail,
and the later globals that rules and merges need.
It panics if one of those actions fails, as the generated test then does too.`,
		jen.Params(optionsParam()).Add(pointer("Graph")),
		jen.Id("g").Op(":=").New(jen.Id("Graph")),
		core().Dot("Init").Call(jen.Op("&").Id("jgPackage"), jen.Id("options")),
		jen.Return(jen.Id("g")))
	w.graphMethod("Reset", `makes g what [New] returned, and keeps its memory for reuse.
Values from before can no longer be used. Extracted terms can.`,
		jen.Params(), core().Dot("Reset").Call())
	w.graphMethod("Clone", "returns an independent copy of g. The values that g has made so far work in both.",
		jen.Params().Add(pointer("Graph")),
		jen.Id("clone").Op(":=").New(jen.Id("Graph")),
		core().Dot("CloneTo").Call(w.supportGraph("clone")),
		jen.Return(jen.Id("clone")))
	w.graphMethod("NumRows", "returns the number of rows in all tables, which is what Limits.Rows bounds.",
		jen.Params().Int(), jen.Return(core().Dot("Rows").Call()))
	w.compaction()
}

// compaction emits Compact and what it takes.
func (w *writer) compaction() {
	w.define("GraphHandle", "is a pointer to an e-class or a function value, of any sort: see [Graph.Compact].",
		jen.Interface(jen.Id("jgHandle").Params().Add(w.support("Handle"))))
	w.graphMethod("Compact", `frees all the memory that the rows do not need, and keeps each rule's progress.
It gives the classes new numbers, and updates the variables that keep points at.
Any other e-class or function value from before can no longer be used with g.`,
		jen.Params(jen.Id("keep").Op("...").Id("GraphHandle")),
		jen.Var().Id("handles").Index().Add(w.support("Handle")),
		jen.For(jen.List(jen.Id("_"), jen.Id("handle")).Op(":=").Range().Id("keep")).Block(
			w.require("handle", "a handle"),
			appendTo("handles", call("handle", "jgHandle"))),
		core().Dot("Compact").Call(jen.Id("handles")))
}

func optionsParam() jen.Code { return jen.Id("options").Op("...").Id("GraphOption") }

// files emits saving, loading and the exports.
func (w *writer) files() {
	writerParam := func() jen.Code { return jen.Id("w").Qual("io", "Writer") }
	w.graphMethod("Save", "writes g, with each rule's progress, in the form that [Load] reads.",
		jen.Params(writerParam()).Error(), jen.Return(core().Dot("Save").Call(jen.Id("w"))))
	w.function("Load", `reads a graph that [Graph.Save] wrote. The rule file may have gained tables,
rules and globals since. Values of the saved graph do not work in the new one.`,
		jen.Params(jen.Id("r").Qual("io", "Reader"), optionsParam()).Params(pointer("Graph"), jen.Error()),
		jen.Id("g").Op(":=").New(jen.Id("Graph")),
		jen.If(
			jen.Err().Op(":=").Add(core()).Dot("Load").Call(jen.Op("&").Id("jgPackage"), jen.Id("r"), jen.Id("options")),
			jen.Err().Op("!=").Nil(),
		).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("g"), jen.Nil()))

	w.define("GraphClass", "is an e-class of any sort.", jen.Interface(
		jen.Id("String").Params().String(),
		jen.Id("jgRoot").Params().Add(w.support("Root"))))
	for _, format := range []struct{ method, doc string }{
		{"WriteJSON", "writes g in the egraph-serialize format, with roots as its root_eclasses."},
		{"WriteDOT", "writes a drawing of g for Graphviz, in which roots are outlined."},
	} {
		w.graphMethod(format.method, format.doc,
			jen.Params(writerParam(), jen.Id("roots").Op("...").Id("GraphClass")).Error(),
			jen.Return(core().Dot(format.method).Call(jen.Id("w"), jen.Id("jgRoots").Call(jen.Id("roots")))))
	}
	w.function("jgRoots", "",
		jen.Params(jen.Id("classes").Index().Id("GraphClass")).Params(jen.Id("roots").Index().Add(w.support("Root"))),
		jen.For(jen.List(jen.Id("_"), jen.Id("class")).Op(":=").Range().Id("classes")).Block(
			w.require("class", "a root"),
			appendTo("roots", call("class", "jgRoot"))),
		jen.Return(jen.Id("roots")))
}

func (w *writer) require(variable, what string) jen.Code {
	return w.support("Require").Call(jen.Id(variable).Op("!=").Nil(), jen.Lit(what))
}

func appendTo(variable string, items ...jen.Code) jen.Code {
	return jen.Id(variable).Op("=").Append(append([]jen.Code{jen.Id(variable)}, items...)...)
}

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
