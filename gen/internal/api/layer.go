package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/internal/ir"
)

// layer is a package of the runtime that supports the API. Each adds to the one
// before it, and a program imports, and so vendors, no more of them than it needs.
type layer string

const (
	typedLayer layer = emit.Runtime + "/typed" // tables of small base values
	termsLayer layer = emit.Runtime + "/terms" // and eq-sorts
	graphLayer layer = emit.Runtime + "/graph" // and containers and big numbers
)

func layerOf(prog *ir.Program) layer {
	isBig := func(s *ir.Sort) bool { return s.Kind == ir.BigInt || s.Kind == ir.BigRat }
	switch {
	case slices.ContainsFunc(prog.Sorts, func(s *ir.Sort) bool { return s.Kind > ir.Eq }),
		slices.ContainsFunc(prog.Tables, func(t *ir.Table) bool { return isBig(t.Output) || slices.ContainsFunc(t.Inputs, isBig) }),
		slices.ContainsFunc(prog.Queries, func(q *ir.NamedQuery) bool {
			return slices.ContainsFunc(q.Vars, func(v ir.Var) bool { return isBig(v.Sort) })
		}):
		return graphLayer
	case slices.ContainsFunc(prog.Sorts, func(s *ir.Sort) bool { return s.Kind == ir.Eq && s.Relation == nil }):
		return termsLayer
	}
	return typedLayer
}

// nameImports picks names that cannot clash with the user's own in this package.
func (w *writer) nameImports() {
	w.file.ImportAlias(string(graphLayer), "jg")
	w.file.ImportAlias(string(typedLayer), "jg")
	w.file.ImportAlias(string(termsLayer), "jgterms")
}

// support returns a name of package typed, which package graph has too.
func (w *writer) support(name string) *jen.Statement {
	if w.layer == termsLayer {
		return jen.Qual(string(typedLayer), name)
	}
	return w.top(name)
}

// top returns a name of the program's last layer.
func (w *writer) top(name string) *jen.Statement { return jen.Qual(string(w.layer), name) }

// supportGraph returns the address of the support("Graph") in a variable of the generated type Graph.
func (w *writer) supportGraph(variable string) *jen.Statement {
	address := jen.Op("&").Id(variable).Dot("core")
	if w.layer == termsLayer {
		return address.Dot("Graph")
	}
	return address
}
