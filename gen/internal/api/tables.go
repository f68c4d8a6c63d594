package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/ir"
)

// table is a constructor, relation or function on its way to being emitted.
type table struct {
	*writer
	def         *ir.Table
	all, key    columns
	handle, row string // names of types
}

func (w *writer) exposes(t *ir.Table) bool { return !t.Scoped && !w.prelude.isGlobal(t) }

func (w *writer) tables() {
	for _, def := range w.prog.Tables {
		if !w.exposes(def) {
			continue
		}
		t := table{writer: w, def: def, all: w.columnsOf(def)}
		t.key = t.all[:len(def.Inputs)]
		if def.Kind == ir.Constructor {
			t.handle, t.row = naming.Nodes.Of(t.stem()), naming.Node.Of(t.stem())
			t.constructor()
			continue
		}
		t.handle, t.row = naming.Table.Of(t.stem()), naming.Row.Of(t.stem())
		t.define(t.row, fmt.Sprintf("is a row of [%s].", t.handle), jen.Struct(t.all.fields(valueType)...))
		if def.Kind == ir.Relation {
			t.relation()
		} else {
			t.functionTable()
		}
	}
}

func (t table) stem() naming.Stem {
	if t.def.Kind == ir.Constructor {
		return typeStem(&t.def.Decl)
	}
	return wordStem(&t.def.Decl)
}

func (t table) documented(doc string) string { return withSource(doc, tableSource(t.def), &t.def.Decl) }

// defineHandle emits the type that has a table's methods. It is another view of Graph, so getting one costs nothing.
func (t table) defineHandle(doc string) {
	t.define(t.handle, doc, jen.Id("Graph"))
	t.graphMethod(t.handle, fmt.Sprintf("returns the table %s of g.", t.def.Name),
		jen.Params().Add(pointer(t.handle)), jen.Return(jen.Parens(pointer(t.handle)).Call(jen.Id("g"))))
}

func (t table) handleMethod(name, doc string, signature jen.Code, body ...jen.Code) {
	t.method(jen.Id("t").Add(pointer(t.handle)), name, doc, signature, body...)
}

// writingMethod is handleMethod for one that changes the table, which a derived table does not get.
func (t table) writingMethod(name, doc string, signature jen.Code, body ...jen.Code) {
	if !t.def.Derived {
		t.handleMethod(name, doc, signature, body...)
	}
}

// begin declares c, after the checks for one kind of access.
func begin(receiver, access string) jen.Code {
	return jen.Id("c").Op(":=").Id(receiver).Dot("core").Dot(access).Call()
}

func (t table) relation() {
	t.defineHandle(t.documented("is a relation: a set of rows."))
	t.writingMethod("Insert", "adds a row.", t.key.params(), begin("t", "Build"), t.key.apply("Insert", t.def))
	t.writingMethod("InsertAll", "adds many rows at once.", t.rowsParam(), append(t.encodeRows(), t.bulk("InsertAll"))...)
	t.handleMethod("Has", "reports whether a row is present.", t.key.params().Bool(),
		begin("t", "Read"), jen.Return(t.key.apply("Has", t.def)))
	t.commonMethods()
	t.subsumption()
}

func (t table) functionTable() {
	t.defineHandle(t.documented("is a function: a map from keys to values."))
	t.writingMethod("Set", "gives a key a value, or merges it with the one that is there. The error is that of the merge.",
		t.all.params().Error(), begin("t", "Write"), jen.Return(t.all.apply("Set", t.def)))
	t.writingMethod("SetAll", "is Set for many rows at once, in order.", t.rowsParam().Error(),
		append(t.encodeRows(), jen.Return(t.bulk("SetAll")))...)
	t.handleMethod("Lookup", "returns the value of a key, if it has one.",
		t.key.params().Params(valueType(t.def.Output), jen.Bool()),
		begin("t", "Read"),
		jen.Var().Id("output").Add(valueType(t.def.Output)),
		jen.List(jen.Id("word"), jen.Id("found")).Op(":=").Add(t.key.apply("Lookup", t.def)),
		jen.If(jen.Id("found")).Block(jen.Id("output").Op("=").Add(decode(t.def.Output, jen.Id("word")))),
		jen.Return(jen.Id("output"), jen.Id("found")))
	t.commonMethods()
}

func (t table) rowsParam() *jen.Statement { return jen.Params(jen.Id("rows").Index().Id(t.row)) }

func (t table) encodeRows() []jen.Code {
	body := []jen.Code{
		begin("t", "Write"),
		jen.Id("words").Op(":=").Make(words(), jen.Lit(0), scaled(jen.Len(jen.Id("rows")), "*", len(t.all))),
	}
	if len(t.all) == 0 {
		return body
	}
	encoded := t.all.each(func(_ int, c column) jen.Code { return encode(c.sort, jen.Id("row").Dot(c.field)) })
	return append(body, jen.For(jen.List(jen.Id("_"), jen.Id("row")).Op(":=").Range().Id("rows")).Block(appendTo("words", encoded...)))
}

func (t table) bulk(method string) jen.Code {
	return call("c", method, jen.Lit(t.def.Index), jen.Id("words"), jen.Len(jen.Id("rows")))
}

func (t table) commonMethods() {
	t.handleMethod("Len", "returns the number of rows.", jen.Params().Int(),
		jen.Return(jen.Id("t").Dot("core").Dot("Len").Call(jen.Lit(t.def.Index))))
	t.loops()
	t.explain()
	t.writingMethod("Delete", "removes a row, if it is present.", t.key.params(), begin("t", "Remove"), t.key.apply("Delete", t.def))
	t.writingMethod("Clear", "removes all rows.", jen.Params(), jen.Id("t").Dot("core").Dot("Clear").Call(jen.Lit(t.def.Index)))
}

// loops emits the methods that yield rows, and the one through which they all decode them.
func (t table) loops() {
	loop := func(name, doc string, params *jen.Statement, access, selection jen.Code) {
		t.handleMethod(name, doc, params.Add(seq(jen.Id(t.row))),
			jen.Return(jen.Func().Params(yieldParam(jen.Id(t.row))).Block(access, call("t", "jgEach", selection, jen.Id("yield")))))
	}
	loop("All", "yields the rows that are there when the loop starts. The loop may change the graph.",
		jen.Params(), jen.Null(), jen.Id("t").Dot("core").Dot("All").Call(jen.Lit(t.def.Index)))
	for i, c := range t.all {
		loop("By"+c.field, fmt.Sprintf("is All for the rows with a given %s, which it finds through an index.", c.field),
			t.all[i:i+1].params(), begin("t", "Read"), call("c", "Where", jen.Lit(t.def.Index), jen.Lit(i), encode(c.sort, jen.Id(c.param))))
	}
	var graph jen.Code = jen.Null()
	if len(t.all) > 0 {
		graph = jen.Id("c").Op(":=").Op("&").Id("t").Dot("core")
	}
	decode := jen.Func().Params(jen.Id("row").Add(words())).Id(t.row).Block(
		jen.Return(t.all.decoded(t.row, func() *jen.Statement { return jen.Id("row") })))
	t.handleMethod("jgEach", "", jen.Params(jen.Id("rows").Add(t.support("Selection")), yieldParam(jen.Id(t.row))),
		graph, t.support("Each").Call(jen.Id("rows"), decode, jen.Id("yield")))
}

func (t table) subsumption() {
	if t.def.Derived {
		return
	}
	t.handleMethod("Subsume", "hides a row from rules and extraction, adding it if need be.", t.key.params(),
		begin("t", "Write"), t.key.apply("Subsume", t.def))
	t.handleMethod("Subsumed", "reports whether a row is present and subsumed.", t.key.params().Bool(),
		begin("t", "Read"), jen.Return(t.key.apply("Subsumed", t.def)))
}
