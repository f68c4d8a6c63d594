package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// typeOf is valueType or termType.
type typeOf func(*ir.Sort) *jen.Statement

// containerTypes defines a container's type and, if it differs, the type that it has in terms.
func (w *writer) containerTypes(s *ir.Sort, doc string, definition func(typeOf) jen.Code) {
	w.define(sortName(s), withSource(doc, sortSource(s), &s.Decl), definition(valueType))
	if s.HoldsIDs() {
		w.define(termName(s), fmt.Sprintf("is a [%s] in a term.", sortName(s)), definition(termType))
	}
}

// conversions holds the bodies of a container's four conversion functions.
type conversions struct{ encode, decode, describe, build []jen.Code }

func (w *writer) containerHelpers(s *ir.Sort, c conversions) {
	w.function(helper("Encode", s), "", jen.Params(w.coreParam(), jen.Id("v").Add(valueType(s))).Uint32(), c.encode...)
	contents := jen.Id("words").Op(":=").Add(call("c", "Contents", jen.Lit(s.Index), jen.Id("word")))
	w.function(helper("Decode", s), "", jen.Params(w.coreParam(), jen.Id("word").Uint32()).Add(valueType(s)),
		append([]jen.Code{contents}, c.decode...)...)
	w.function(helper("Describe", s), "", jen.Params(w.flatParam(), jen.Id("v").Add(termType(s))).Add(w.top("Ref")), c.describe...)
	w.function(helper("Build", s), "", jen.Params(w.builderParam(), jen.Id("ref").Add(w.top("Ref"))).Add(termType(s)), c.build...)
}

func (w *writer) pairSort(s *ir.Sort) {
	names := [2]string{"First", "Second"}
	both := func(each func(i int, part *ir.Sort) jen.Code) []jen.Code {
		return []jen.Code{each(0, s.Args[0]), each(1, s.Args[1])}
	}
	w.containerTypes(s, "is a pair.", func(typ typeOf) jen.Code {
		return jen.Struct(both(func(i int, part *ir.Sort) jen.Code { return jen.Id(names[i]).Add(typ(part)) })...)
	})
	encoded := both(func(i int, part *ir.Sort) jen.Code { return encode(part, jen.Id("v").Dot(names[i])) })
	decoded := both(func(i int, part *ir.Sort) jen.Code { return decode(part, at("words", i)) })
	described := both(func(i int, part *ir.Sort) jen.Code { return describe(part, jen.Id("v").Dot(names[i])) })
	built := both(func(i int, part *ir.Sort) jen.Code { return build(part, element(jen.Lit(i))) })
	w.containerHelpers(s, conversions{
		encode:   []jen.Code{jen.Return(call("c", "Intern", jen.Lit(s.Index), words().Values(encoded...)))},
		decode:   []jen.Code{jen.Return(valueType(s).Values(decoded...))},
		describe: []jen.Code{jen.Return(call("f", "Pair", jen.Lit(s.Index), described[0], described[1]))},
		build:    []jen.Code{jen.Return(termType(s).Values(built...))},
	})
}

// entry describes the elements of a container that is a slice. Its conversions
// work on the variables e (an entry), words, to (Elements), ref and i.
type entry struct {
	doc                             string
	stride                          int
	typ                             func(typeOf) *jen.Statement
	encode, decode, describe, build jen.Code
}

func (w *writer) listSort(s *ir.Sort) {
	var e entry
	switch s.Kind {
	case ir.Map:
		e = w.mapEntry(s.Args[0], s.Args[1])
	case ir.MultiSet:
		e = w.multiSetEntry(s.Args[0])
	default:
		e = plainEntry(s)
	}
	w.containerTypes(s, e.doc, func(typ typeOf) jen.Code { return jen.Index().Add(e.typ(typ)) })
	w.containerHelpers(s, conversions{
		encode: []jen.Code{
			jen.Id("words").Op(":=").Make(words(), jen.Lit(0), scaled(jen.Len(jen.Id("v")), "*", e.stride)),
			jen.For(jen.List(jen.Id("_"), jen.Id("e")).Op(":=").Range().Id("v")).Block(jen.Id("words").Op("=").Add(e.encode)),
			jen.Return(call("c", "Intern", jen.Lit(s.Index), jen.Id("words"))),
		},
		decode: []jen.Code{
			jen.Id("v").Op(":=").Make(valueType(s), scaled(jen.Len(jen.Id("words")), "/", e.stride)),
			jen.For(jen.Id("i").Op(":=").Range().Id("v")).Block(
				jen.Id("v").Index(jen.Id("i")).Op("=").Add(e.decode),
				jen.Id("words").Op("=").Id("words").Index(jen.Lit(e.stride), jen.Empty())),
			jen.Return(jen.Id("v")),
		},
		describe: []jen.Code{jen.Return(w.top("DescribeList").Call(jen.Id("f"), jen.Lit(s.Index), jen.Id("v"),
			jen.Func().Params(jen.Id("to").Op("*").Add(w.top("Elements")), jen.Id("e").Add(e.typ(termType))).Block(e.describe)))},
		build: []jen.Code{jen.Return(w.top("BuildList").Call(jen.Id("b"), jen.Id("ref"),
			jen.Func().Params(jen.Id("i").Int()).Add(e.typ(termType)).Block(jen.Return(e.build))))},
	})
}

func scaled(n *jen.Statement, op string, stride int) *jen.Statement {
	if stride == 1 {
		return n
	}
	return n.Op(op).Lit(stride)
}

func element(index jen.Code) *jen.Statement { return call("b", "Arg", jen.Id("ref"), index) }

func plainEntry(s *ir.Sort) entry {
	doc, part := "is a vector.", s.Args[0]
	if s.Kind == ir.Set {
		doc = "is a set. The graph ignores the order and the repeats of one that it is given."
	}
	return entry{
		doc:      doc,
		stride:   1,
		typ:      func(typ typeOf) *jen.Statement { return typ(part) },
		encode:   jen.Append(jen.Id("words"), encode(part, jen.Id("e"))),
		decode:   decode(part, at("words", 0)),
		describe: call("to", "Add", describe(part, jen.Id("e"))),
		build:    build(part, element(jen.Id("i"))),
	}
}

func (w *writer) mapEntry(key, value *ir.Sort) entry {
	if !w.declared["MapEntry"] {
		w.define("MapEntry", "is a key of a map with its value.",
			jen.Types(jen.List(jen.Id("K"), jen.Id("V")).Any()).Struct(jen.Id("Key").Id("K"), jen.Id("Value").Id("V")))
	}
	typ := func(typ typeOf) *jen.Statement { return jen.Id("MapEntry").Types(typ(key), typ(value)) }
	part := func(name string) *jen.Statement { return jen.Id("e").Dot(name) }
	twice := func() *jen.Statement { return jen.Lit(2).Op("*").Id("i") }
	return entry{
		doc:      "is a map. The graph ignores the order of one that it is given; a repeated key keeps its last value.",
		stride:   2,
		typ:      typ,
		encode:   jen.Append(jen.Id("words"), encode(key, part("Key")), encode(value, part("Value"))),
		decode:   typ(valueType).Values(decode(key, at("words", 0)), decode(value, at("words", 1))),
		describe: call("to", "Add", describe(key, part("Key")), describe(value, part("Value"))),
		build:    typ(termType).Values(build(key, element(twice())), build(value, element(twice().Op("+").Lit(1)))),
	}
}

func (w *writer) multiSetEntry(value *ir.Sort) entry {
	if !w.declared["MultiSetEntry"] {
		w.define("MultiSetEntry", "is an element of a multiset with the number of times that it occurs.",
			jen.Types(jen.Id("T").Any()).Struct(jen.Id("Value").Id("T"), jen.Id("Count").Int64()))
	}
	typ := func(typ typeOf) *jen.Statement { return jen.Id("MultiSetEntry").Types(typ(value)) }
	part := func(name string) *jen.Statement { return jen.Id("e").Dot(name) }
	return entry{
		doc:      "is a multiset. The graph ignores the order of one that it is given, and adds the counts of a repeated value.",
		stride:   3,
		typ:      typ,
		encode:   w.top("AppendCounted").Call(jen.Id("words"), encode(value, part("Value")), part("Count")),
		decode:   typ(valueType).Values(decode(value, at("words", 0)), w.top("Count").Call(jen.Id("words"))),
		describe: call("to", "AddCounted", describe(value, part("Value")), part("Count")),
		build:    typ(termType).Values(build(value, element(jen.Id("i"))), call("b", "Count", jen.Id("ref"), jen.Id("i"))),
	}
}
