package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/ir"
)

func (t table) constructor() {
	build, class := naming.Construct.Of(t.stem()), func() *jen.Statement { return valueType(t.def.Output) }
	t.graphMethod(build, t.documented("returns the class of a term, which it adds if need be."), t.key.params().Add(class()),
		begin("g", "Build"), jen.Return(class().Values(t.key.apply("Construct", t.def))))
	t.term(build)
	t.node(build)

	t.defineHandle(fmt.Sprintf("is the table of all nodes that [Graph.%s] and the rules have made.", build))
	t.handleMethod("Lookup", "returns the class of a node, if it is present.", t.key.params().Params(class(), jen.Bool()),
		begin("t", "Read"),
		jen.List(jen.Id("output"), jen.Id("found")).Op(":=").Add(t.key.apply("Class", t.def)),
		jen.Return(class().Values(jen.Id("output")), jen.Id("found")))
	t.commonMethods()
	t.subsumption()
}

func termBuilder(t *ir.Table) string { return "jgTermOf" + string(naming.TypeStem(t.Name)) }

func nodeDecoder(t *ir.Table) string { return "jgNodeOf" + string(naming.TypeStem(t.Name)) }

func (t table) term(constructor string) {
	name := naming.Term.Of(t.stem())
	receiver := func() jen.Code { return jen.Id("t").Add(pointer(name)) }
	t.define(name, fmt.Sprintf("is the [%s] of [Graph.%s].", termName(t.def.Output), constructor), jen.Struct(t.key.fields(termType)...))
	t.method(receiver(), "String", "returns egglog text.", jen.Params().String(), jen.Return(jen.Id("jgText").Call(jen.Id("t"))))
	t.method(jen.Add(pointer(name)), termMarker(t.def.Output), "", jen.Params())

	described := t.key.each(func(_ int, c column) jen.Code { return describe(c.sort, jen.Id("t").Dot(c.field)) })
	t.method(receiver(), "jgDescribe", "", jen.Params(t.flatParam()),
		jen.If(jen.Id("t").Op("!=").Nil()).Block(call("f", "Call", append([]jen.Code{jen.Lit(t.def.Index)}, described...)...)))
	built := t.key.each(func(i int, c column) jen.Code { return build(c.sort, at("args", i)) })
	t.function(termBuilder(t.def), "", jen.Params(t.builderParam(), jen.Id("args").Index().Add(t.top("Ref"))).Add(t.top("Term")),
		jen.Return(jen.Op("&").Id(name).Values(built...)))
}

func (t table) node(constructor string) {
	t.define(t.row, fmt.Sprintf("is the [GraphNode] of [Graph.%s]: its arguments and the class that it is in.", constructor),
		jen.Struct(t.all.fields(valueType)...))
	t.method(jen.Id(t.row), "jgNode", "", jen.Params())
	t.function(nodeDecoder(t.def), "", t.nodeDecoderSignature(),
		jen.Return(t.all.decoded(t.row, func() *jen.Statement { return jen.Id("row") })))
}

func (w *writer) nodeDecoderSignature() jen.Code {
	return jen.Params(w.coreParam(), jen.Id("row").Add(words())).Id("GraphNode")
}

// dispatch emits the ways from a constructor's number to its types.
func (w *writer) dispatch() {
	if w.layer == typedLayer {
		return
	}
	var builders, decoders []jen.Code
	for _, t := range w.prog.Tables {
		if w.exposes(t) && t.Kind == ir.Constructor {
			builders = append(builders, jen.Lit(t.Index).Op(":").Id(termBuilder(t)))
			decoders = append(decoders, jen.Lit(t.Index).Op(":").Id(nodeDecoder(t)))
		}
	}
	w.declare("", jen.Var().Id("jgBuilders").Op("=").Add(w.top("Builders")).Add(lines(builders...)))
	w.declare("", jen.Var().Id("jgNodes").Op("=").Index().Func().Add(w.nodeDecoderSignature()).Add(lines(decoders...)))
	w.function("jgNodesOf", "",
		jen.Params(graphParam(), jen.Id("sort").Add(engine("SortID")), jen.Id("class").Add(w.support("Value"))).Add(seq(jen.Id("GraphNode"))),
		jen.Return(jen.Func().Params(yieldParam(jen.Id("GraphNode"))).Block(
			core().Dot("Nodes").Call(jen.Id("sort"), jen.Id("class"),
				jen.Func().Params(tableAndRowParams()...).Bool().Block(jen.Return(jen.Id("yield").Call(w.decodeNode())))))))
}
