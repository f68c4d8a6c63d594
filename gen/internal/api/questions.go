package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/ir"
)

// questions emits what -debug and -proofs add, other than to tables.
func (w *writer) questions() {
	if !w.prog.Debug {
		return
	}
	w.define("GraphNoMatch", "says how far a rule can be matched: see [Graph.GraphWhyNot].", jen.Op("=").Qual(emit.Why, "NoMatch"))
	w.graphMethod("GraphWhyNot", `says why a rule has no match: which atom or condition is the first to leave none, and how far a match gets.
The rule goes by its name, as in a [RuleReport], or by its position, such as rules.egg:12. The error says that there is no such rule.`,
		jen.Params(jen.Id("rule").String()).Params(pointer("GraphNoMatch"), jen.Error()),
		begin("g", "Remove"),
		jen.Return(jen.Qual(emit.NoMatch, "Rule").Call(call("c", "DB"), jen.Op("&").Id("jgSource"), jen.Id("rule"))))
	if !w.prog.Proofs {
		return
	}
	w.define("Explanation", "is a claim, with its reason and the claims that it rests on. It prints as text, and outlives its graph.",
		jen.Op("=").Qual(emit.Why, "Explanation"))
	for _, s := range w.prog.Sorts {
		if s.Kind == ir.Eq && !s.Scoped && s.Relation == nil {
			ofTerms := naming.Explain.Of(naming.Stem(termName(s)))
			w.graphMethod(naming.Explain.Of(sortStem(s)), fmt.Sprintf(`returns a chain of steps from a term of class a to a term of class b, or nil if they
are not known to be equal. A class stands for the term that it was made for, or that you have just
built. [Graph.%s] lets you say which terms.`, ofTerms),
				jen.Params(jen.List(jen.Id("a"), jen.Id("b")).Add(valueType(s))).Add(pointer("Explanation")),
				begin("g", "Remove"),
				jen.Return(jen.Qual(emit.Proof, "Equality").Call(call("c", "DB"), jen.Lit(s.Index), issuedID(s, "a"), issuedID(s, "b"))))
			w.graphMethod(ofTerms, "returns a chain of steps from a to b, or nil if they are not known to be equal. It adds the terms if g lacks them.",
				jen.Params(jen.List(jen.Id("a"), jen.Id("b")).Id(termName(s))).Add(pointer("Explanation")),
				jen.Return(jen.Qual(emit.Proof+"/ofterms", "Equality").Call(jen.Op("&").Add(core()), jen.Lit(s.Index), w.flatOf("a"), w.flatOf("b"))))
		}
	}
}

// flatOf returns the terms.Flat of a variable, at any layer.
func (w *writer) flatOf(term string) jen.Code {
	flat := jen.Id("jgFlatten").Call(jen.Id(term))
	if w.layer == termsLayer {
		return flat
	}
	return jen.Op("&").Add(flat).Dot("Flat")
}

func issuedID(s *ir.Sort, variable string) jen.Code { return call("c", "IssuedID", inner(s, variable)) }

// explain emits a table's Explain, if the program keeps reasons.
func (t table) explain() {
	if !t.prog.Proofs {
		return
	}
	key := t.key.each(func(_ int, c column) jen.Code {
		if c.sort.Kind == ir.Eq && c.sort.Relation == nil {
			return issuedID(c.sort, c.param)
		}
		return encode(c.sort, jen.Id(c.param))
	})
	t.handleMethod("Explain", "says why a row is present: a tree of rules down to facts. It returns nil if there is no such row.",
		t.key.params().Add(pointer("Explanation")),
		begin("t", "Remove"),
		jen.Return(jen.Qual(emit.Proof, "Row").Call(append([]jen.Code{call("c", "DB"), jen.Lit(t.def.Index)}, key...)...)))
}
