// Package vet finds likely mistakes in a valid program. It stays quiet about
// what may be meant for Go: the generated API can fill, read and run whatever
// is declared outside push and pop.
package vet

import (
	"strconv"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// Program returns advice about p, without excerpts.
func Program(p *ir.Program) diag.List {
	u := usageOf(p)
	advice := append(unused(p, u), Traps(p)...)
	advised := map[ir.Pos]bool{} // the halves of a birewrite have one position
	for _, rule := range p.Rules {
		d := neverFires(rule, u)
		if d == nil {
			d = crossProduct(rule)
		}
		if d != nil && !advised[rule.Pos] {
			advised[rule.Pos] = true
			advice = append(advice, d)
		}
	}
	return advice
}

func describe(rule *ir.Rule) string {
	const longestName = 60 // generated programs name a rule by its whole text
	if rule.Named && len(rule.Name) <= longestName {
		return "rule " + strconv.Quote(rule.Name)
	}
	return "this rule"
}
