package api

import (
	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

// A value has two Go forms. In rows and arguments an eq-sort is a class, and in
// terms it is a subterm. Four conversions follow, each through one variable:
// encode and decode use the graph c, describe the Flat f, and build the Builder b.

// baseNames holds the word by which the runtime names each base sort.
var baseNames = map[ir.SortKind]string{
	ir.Unit: "Unit", ir.Bool: "Bool", ir.I64: "Int", ir.F64: "Float", ir.String: "String", ir.BigInt: "BigInt", ir.BigRat: "BigRat",
}

func baseName(s *ir.Sort) string {
	if s.IsRational() {
		return "Rational"
	}
	return baseNames[s.Kind]
}

func isBase(s *ir.Sort) bool { return s.Kind < ir.Go }

// isOpaque reports whether values of s are ids that only the graph can interpret.
func isOpaque(s *ir.Sort) bool { return s.Kind == ir.Eq || s.Kind == ir.Fn }

func sortStem(s *ir.Sort) naming.Stem { return typeStem(&s.Decl) }

func sortName(s *ir.Sort) string { return naming.Sort.Of(sortStem(s)) }

func termName(s *ir.Sort) string { return naming.Term.Of(sortStem(s)) }

// sortField names the one field of an opaque type. It differs between sorts, so that Go cannot convert between them.
func sortField(s *ir.Sort) string { return "of" + string(sortStem(s)) }

// helper names a conversion function of a container or a Go sort. One of each may have the same name.
func helper(verb string, s *ir.Sort) string {
	if s.Kind == ir.Go {
		verb = "Go" + verb
	}
	return "jg" + verb + string(sortStem(s))
}

func valueType(s *ir.Sort) *jen.Statement {
	switch s.Kind {
	case ir.Unit:
		return jen.Struct()
	case ir.Bool:
		return jen.Bool()
	case ir.I64:
		return jen.Int64()
	case ir.F64:
		return jen.Float64()
	case ir.String:
		return jen.String()
	case ir.BigInt:
		return jen.Op("*").Qual("math/big", "Int")
	case ir.BigRat:
		return jen.Op("*").Qual("math/big", "Rat")
	case ir.Go:
		return prims.TypeOf(prims.Go, s)
	}
	return jen.Id(sortName(s))
}

func termType(s *ir.Sort) *jen.Statement {
	if s.HoldsIDs() {
		return jen.Id(termName(s))
	}
	return valueType(s)
}

func encode(s *ir.Sort, value *jen.Statement) *jen.Statement {
	switch {
	case isBase(s):
		return call("c", baseName(s)+"Word", value)
	case isOpaque(s):
		return call("c", "ValueWord", value.Dot(sortField(s)))
	}
	return jen.Id(helper("Encode", s)).Call(jen.Id("c"), value)
}

func decode(s *ir.Sort, word *jen.Statement) *jen.Statement {
	switch {
	case isBase(s):
		return call("c", baseName(s), word)
	case isOpaque(s):
		return valueType(s).Values(call("c", "Value", word))
	case s.Kind == ir.Go: // not by a helper, since c may be of any layer
		return prims.SortVar(s).Dot("Value").Call(call("c", "DB").Dot("Values"), word)
	}
	return jen.Id(helper("Decode", s)).Call(jen.Id("c"), word)
}

func describe(s *ir.Sort, term *jen.Statement) *jen.Statement {
	switch {
	case isBase(s):
		return call("f", baseName(s), term)
	case s.Kind == ir.Eq:
		return call("f", "Term", term)
	case s.Kind == ir.Fn:
		return call("f", "Closure", term.Dot(sortField(s)))
	}
	return jen.Id(helper("Describe", s)).Call(jen.Id("f"), term)
}

func build(s *ir.Sort, ref *jen.Statement) *jen.Statement {
	switch {
	case isBase(s):
		return call("b", baseName(s), ref)
	case s.Kind == ir.Eq:
		return call("b", "Term", ref).Assert(termType(s))
	case s.Kind == ir.Fn:
		return termType(s).Values(call("b", "Closure", ref))
	}
	return jen.Id(helper("Build", s)).Call(jen.Id("b"), ref)
}

func (w *writer) coreParam() jen.Code { return jen.Id("c").Op("*").Add(w.support("Graph")) }

func (w *writer) flatParam() jen.Code { return jen.Id("f").Op("*").Add(w.top("Flat")) }

func (w *writer) builderParam() jen.Code { return jen.Id("b").Op("*").Add(w.top("Builder")) }

func at(variable string, i int) *jen.Statement { return jen.Id(variable).Index(jen.Lit(i)) }
