// Package ofterms explains the equality of two typed terms. It stands apart from
// package proof so that a program without eq-sorts need not vendor package terms.
//
// Only generated code may use this package: see the engine package's contract.
package ofterms

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/proof"
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
	"github.com/joingen/joingen/runtime/why"
)

// Graph is that of package terms, or of package graph.
type Graph interface {
	InsertNodes(f *terms.Flat) []uint32
	Basic() *typed.Graph
}

// Equality adds two terms, and explains why they are equal. It returns nil if they are not.
func Equality(g Graph, sort engine.SortID, a, b *terms.Flat) *why.Explanation {
	g.Basic().Build()
	from, to := insert(g, a), insert(g, b)
	return proof.EqualTerms(g.Basic().Read().DB(), sort, from, to)
}

func insert(g Graph, f *terms.Flat) []proof.Part {
	parts := make([]proof.Part, len(f.Nodes))
	for i, word := range g.InsertNodes(f) {
		n := &f.Nodes[i]
		parts[i] = proof.Part{IsCall: n.Kind == engine.Eq, Table: n.Table, Word: word, Args: n.Args}
	}
	return parts
}
