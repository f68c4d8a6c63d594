package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/ir"
)

const viewPackage = emit.Runtime + "/view"

func view(name string) *jen.Statement { return jen.Qual(viewPackage, name) }

// termsAPI emits what generate -terms adds.
func (w *writer) termsAPI() {
	w.file.ImportAlias(viewPackage, "jgview")
	w.ops()
	w.views()
	w.addByOp()
	w.manyRoots()
	w.buildOwn()
	w.parse()
}

func (w *writer) constructors() (all []*ir.Table) {
	for _, t := range w.prog.Tables {
		if w.exposes(t) && t.Kind == ir.Constructor {
			all = append(all, t)
		}
	}
	return all
}

func (w *writer) eqSorts() (all []*ir.Sort) {
	for _, s := range w.prog.Sorts {
		if s.Kind == ir.Eq && !s.Scoped && s.Relation == nil {
			all = append(all, s)
		}
	}
	return all
}

func opName(t *ir.Table) string { return naming.Op(typeStem(&t.Decl)) }

// ops emits GraphOp, with a constant for each constructor.
func (w *writer) ops() {
	w.define("GraphOp", `is a constructor. The numbers are small enough to index a slice, but have gaps
and change with the rule file.`, jen.Int32())
	var constants, names []jen.Code
	numbers := []jen.Code{jen.Op("&").Id("jgProgram")}
	for i, t := range w.constructors() {
		constants = append(constants, field(opName(t), fmt.Sprintf("is the constructor %s.", t.Name), jen.Id("GraphOp").Op("=").Lit(t.Index)))
		names, numbers = append(names, jen.Id(opName(t))), append(numbers, wrapped(i, t.Index))
	}
	w.declare("The constructors.", jen.Const().Defs(constants...))
	w.declare("", jen.Var().Id("jgOps").Op("=").Add(view("NewOps")).Call(numbers...))
	w.function("GraphOps", "returns the constructors in the order of their declarations.", jen.Params().Index().Id("GraphOp"),
		jen.Return(jen.Index().Id("GraphOp").Add(lines(names...))))
	w.function("GraphLookupOp", "returns the constructor of an egglog name, if there is one.",
		jen.Params(jen.Id("name").String()).Params(jen.Id("GraphOp"), jen.Bool()),
		jen.List(jen.Id("id"), jen.Id("found")).Op(":=").Add(call("jgOps", "Named", jen.Id("name"))),
		jen.Return(jen.Id("GraphOp").Call(jen.Id("id")), jen.Id("found")))
	receiver := func() jen.Code { return jen.Id("op").Id("GraphOp") }
	w.method(receiver(), "String", "returns the constructor's name in the rule file.", jen.Params().String(),
		jen.Return(call("jgOps", "Name", opID())))
	w.method(receiver(), "Sorts", "returns the names of the sorts of the constructor's arguments, and of its result.",
		jen.Params().Params(jen.Id("inputs").Index().String(), jen.Id("output").String()),
		jen.Return(call("jgOps", "Sorts", opID())))
}

func opID() jen.Code { return engine("TableID").Call(jen.Id("op")) }

func viewOf(child string) *jen.Statement { return jen.Id("GraphView").Types(jen.Id(child)) }

// views emits GraphView, and how each node and term fills one.
func (w *writer) views() {
	w.define("GraphView", `shows a node or a term of any constructor in one way.

The arguments are split, in order, into children and values. A container is its length,
as an int value, and then its contents: a pair has no length, a map has each key and
then its value, and a multiset each element and then its int64 count.`, jen.Types(jen.Id("T").Any()).Struct(
		field("Op", "is the constructor.", jen.Id("GraphOp")),
		field("Children", "stands for the arguments that are e-classes or subterms.", jen.Index().Id("T")),
		field("Values", "has the other arguments, in their Go types.", jen.Index().Any()),
		field("Class", "is the e-class of a node, and nil for a term.", jen.Id("GraphClass"))))
	viewFunction := func(name, doc, param, typ, child string) {
		w.function(name, doc, jen.Params(jen.Id(param).Id(typ)).Add(viewOf(child)),
			w.require(param, "the "+param),
			jen.Return(jen.Id(param).Dot("jgView").Call()))
	}
	viewFunction("GraphNodeView", "returns the operator, arguments and class of a node.", "node", "GraphNode", "GraphClass")
	viewFunction("GraphTermView", "returns the operator and arguments of a term.", "term", "GraphTerm", "GraphTerm")

	for _, t := range w.constructors() {
		all, stem := w.columnsOf(t), typeStem(&t.Decl)
		body := func(first jen.Code) []jen.Code {
			body := []jen.Code{first, jen.Id("v").Dot("Op").Op("=").Id(opName(t))}
			for _, c := range all[:len(t.Inputs)] {
				body = append(body, flatten(c.sort, func() *jen.Statement { return jen.Id("t").Dot(c.field) }, 0)...)
			}
			return append(body, jen.Return(jen.Id("v")))
		}
		result := func(child string) jen.Code { return jen.Params().Params(jen.Id("v").Add(viewOf(child))) }
		w.method(jen.Id("t").Id(naming.Node.Of(stem)), "jgView", "", result("GraphClass"),
			body(jen.Id("v").Dot("Class").Op("=").Id("t").Dot(all[len(t.Inputs)].field))...)
		w.method(jen.Id("t").Add(pointer(naming.Term.Of(stem))), "jgView", "", result("GraphTerm"), body(w.require("t", "the term"))...)
	}
}

// flatten appends a value to the view v. It is within so many loops.
func flatten(s *ir.Sort, value func() *jen.Statement, depth int) []jen.Code {
	add := func(list string, item jen.Code) jen.Code {
		return jen.Id("v").Dot(list).Op("=").Append(jen.Id("v").Dot(list), item)
	}
	part := func(whole func() *jen.Statement, name string) func() *jen.Statement {
		return func() *jen.Statement { return whole().Dot(name) }
	}
	element := func() *jen.Statement { return jen.Id(fmt.Sprint("e", depth)) }
	var each []jen.Code
	switch s.Kind {
	case ir.Eq:
		return []jen.Code{add("Children", value())}
	case ir.Pair:
		return append(flatten(s.Args[0], part(value, "First"), depth), flatten(s.Args[1], part(value, "Second"), depth)...)
	case ir.Vec, ir.Set:
		each = flatten(s.Args[0], element, depth+1)
	case ir.Map:
		each = append(flatten(s.Args[0], part(element, "Key"), depth+1), flatten(s.Args[1], part(element, "Value"), depth+1)...)
	case ir.MultiSet:
		each = append(flatten(s.Args[0], part(element, "Value"), depth+1), add("Values", element().Dot("Count")))
	default:
		return []jen.Code{add("Values", value())}
	}
	return []jen.Code{add("Values", jen.Len(value())), jen.For(jen.List(jen.Id("_"), element()).Op(":=").Range().Add(value())).Block(each...)}
}

// addByOp emits GraphAdd, and the conversions that it needs.
func (w *writer) addByOp() {
	w.function("GraphAdd", `returns the class of a node, which it adds if need be. The arguments are as in a
[GraphView]. C is the type of the children and of the result: [GraphClass] if their sorts differ.
It panics if they do not fit the constructor.`,
		jen.Types(jen.Id("C").Id("GraphClass")).
			Params(graphParam(), jen.Id("op").Id("GraphOp"), jen.Id("children").Index().Id("C"), jen.Id("values").Op("...").Any()).Id("C"),
		jen.Add(core()).Dot("Build").Call(),
		jen.Var().Id("few").Index(jen.Lit(4)).Add(w.support("Root")),
		jen.Id("class").Op(":=").Add(call("jgOps", "Add", w.typedGraph(), opID(),
			jen.Id("jgAppendRoots").Call(jen.Id("few").Index(jen.Empty(), jen.Lit(0)), jen.Id("children")), jen.Id("values"), jen.Id("g").Dot("jgValueWord"))),
		jen.Return(view("As").Types(jen.Id("C")).Call(jen.Id("jgClass").Call(jen.Id("class")))))

	w.function("jgAppendRoots", "",
		jen.Types(jen.Id("C").Id("GraphClass")).Params(jen.Id("roots").Index().Add(w.support("Root")), jen.Id("classes").Index().Id("C")).Index().Add(w.support("Root")),
		jen.For(jen.List(jen.Id("_"), jen.Id("class")).Op(":=").Range().Id("classes")).Block(
			w.support("Require").Call(jen.Id("GraphClass").Call(jen.Id("class")).Op("!=").Nil(), jen.Lit("a class")),
			appendTo("roots", call("class", "jgRoot"))),
		jen.Return(jen.Id("roots")))

	var classes, words []jen.Code
	for _, s := range w.eqSorts() {
		classes = append(classes, jen.Case(jen.Lit(s.Index)).Block(jen.Return(valueType(s).Values(jen.Id("class").Dot("Value")))))
	}
	w.function("jgClass", "", jen.Params(jen.Id("class").Add(w.support("Root"))).Id("GraphClass"),
		jen.Switch(jen.Id("class").Dot("Sort")).Block(classes...), jen.Return(jen.Nil()))
	for _, s := range w.valueSorts() {
		fits := jen.Id("ok")
		if s.Kind == ir.Go { // which may be an interface, with nil among its values
			fits.Op("||").Id("value").Op("==").Any().Call(jen.Id("v"))
		}
		words = append(words, jen.Case(jen.Lit(s.Index)).Block(
			jen.If(jen.List(jen.Id("v"), jen.Id("ok")).Op(":=").Id("value").Assert(valueType(s)), fits).Block(
				jen.Id("c").Op(":=").Add(w.supportGraph("g")),
				jen.Return(encode(s, jen.Id("v")), jen.True()))))
	}
	w.graphMethod("jgValueWord", "", jen.Params(jen.Id("sort").Add(engine("SortID")), jen.Id("value").Any()).Params(jen.Uint32(), jen.Bool()),
		jen.Switch(jen.Id("sort")).Block(words...), jen.Return(jen.Lit(0), jen.False()))
}
