package api

import (
	"github.com/dave/jennifer/jen"
)

// graph emits Graph and the ways to make one.
func (w *writer) graph() {
	w.define("Graph", `is an e-graph and a database of facts, together with the rules that work
on them. As with a map, any number of goroutines may read a graph while none changes it.
Graphs are independent of each other, and must not be copied: see [Graph.Clone].`,
		jen.Struct(jen.Id("core").Add(w.top("Graph"))))
	w.define("GraphOption", "configures a graph in [New] or [Load].", jen.Op("=").Add(w.support("Option")))
	w.define("UsageError", `is the value of the panic that misuse causes, such as passing a zero
value, or a value from another graph or from before [Graph.Reset] or [Graph.Compact].`, jen.Op("=").Add(w.support("UsageError")))

	w.function("WithThreads", `lets a graph use n threads, or all cores if n is 0. The default is 1.
Results do not depend on it. Go primitives may then be called concurrently.`,
		jen.Params(jen.Id("n").Int()).Id("GraphOption"),
		jen.Return(w.support("Threads").Call(jen.Id("n"))))
	w.function("New", `returns a graph with every declaration and rule outside push and pop, and
the globals and facts that stand before the first run, for, keep-best, push, input or fail,
and the later globals that rules and merges need.
It panics if one of those actions fails, as the generated test then does too.`,
		jen.Params(optionsParam()).Add(pointer("Graph")),
		jen.Id("g").Op(":=").New(jen.Id("Graph")),
		core().Dot("Init").Call(jen.Op("&").Id("jgPackage"), jen.Id("options")),
		w.requireReceivers(),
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
		w.requireReceivers(),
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
