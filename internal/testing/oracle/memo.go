package oracle

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// memo keeps a search from doing the same thing twice. How a partial match can
// go on depends only on the patterns that are left, and on the values of the
// variables that they and the calls mention. That much is its situation.
type memo struct {
	deadEnds map[situation]bool
	explored map[exploration]bool // stays empty if a repeated match has an effect
}

type situation struct{ patterns, values string }

// An exploration is a situation with all else that the actions can tell of the way to it.
type exploration struct {
	situation
	wanted string
	isNew  bool
}

func (s *search) exploration(patterns []pattern, isNew bool) exploration {
	left := make([]byte, s.atoms)
	var terms []ir.Term
	for _, p := range patterns {
		left[p.number], terms = 1, append(terms, p.terms...)
	}
	for _, c := range s.calls {
		terms = append(append(terms, c.Args...), c.Out)
	}
	return exploration{situation{string(left), s.boundKey(terms)}, s.boundKey(s.wanted), isNew}
}

// boundKey names the values of the terms that have one. The patterns that are left decide which those are.
func (s *search) boundKey(terms []ir.Term) string {
	return keyOf(slices.DeleteFunc(s.terms(terms, s.env), func(v value) bool { return v == nil }))
}

// mayCount reports whether running actions twice could differ from running them once.
// Every merge is taken to count, so that the oracle need not know which are idempotent.
func mayCount(actions []ir.Step) bool {
	return slices.ContainsFunc(actions, func(s ir.Step) bool {
		return s.Op == ir.OpSet && s.Table.Merge != nil || s.Op == ir.OpCall && (s.Primitive.Reads || s.Primitive.Writes)
	})
}
