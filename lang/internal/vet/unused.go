package vet

import (
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

func unused(p *ir.Program, u *usage) diag.List {
	return slices.Concat(unusedSorts(p, u), unusedTables(p, u), unusedRulesets(p))
}

func unusedTables(p *ir.Program, u *usage) diag.List {
	var advice diag.List
	for _, table := range p.Tables {
		switch {
		case u.mentioned[table]:
		case table.Global:
			if !table.Output.HoldsIDs() { // otherwise it may be there for the terms that it adds
				advice = append(advice, diag.New(table.Pos, "global %s is never used", table.Name))
			}
		case table.Kind == ir.Relation:
			advice = append(advice, diag.New(table.Pos, "relation %s is never used", table.Name))
		case table.Kind == ir.Function:
			advice = append(advice, diag.New(table.Pos, "function %s is never used", table.Name))
		case table.Scoped: // any other constructor may be part of a language that Go builds terms of
			advice = append(advice, diag.New(table.Pos, "constructor %s is never used", table.Name))
		}
	}
	return advice
}

// unusedSorts reports the sorts that only their own unused constructors mention.
func unusedSorts(p *ir.Program, u *usage) diag.List {
	used := maps.Clone(u.computed)
	for _, table := range p.Tables {
		own := table.Kind == ir.Constructor && !u.mentioned[table] && len(p.Rules) > 0
		for _, sort := range append(slices.Clip(table.Inputs), table.Output) {
			used[sort] = used[sort] || !own || sort != table.Output
		}
	}
	for _, primitive := range p.Primitives {
		for _, sort := range append(slices.Clip(primitive.Inputs), primitive.Output) {
			used[sort] = true
		}
	}
	for _, sort := range p.Sorts {
		for _, arg := range sort.Args {
			used[arg] = true
		}
	}
	var advice diag.List
	for _, sort := range p.Sorts {
		if sort.Kind >= ir.Eq && !used[sort] {
			advice = append(advice, diag.New(sort.Pos, "sort %s is never used", sort.Name))
		}
	}
	return advice
}

func unusedRulesets(p *ir.Program) diag.List {
	hasRules := map[*ir.Ruleset]bool{}
	for _, rule := range p.Rules {
		hasRules[rule.Ruleset] = true
	}
	var advice diag.List
	for _, ruleset := range p.Rulesets[1:] {
		if !ruleset.Combined && !hasRules[ruleset] {
			advice = append(advice, diag.New(ruleset.Pos, "ruleset %s is unused: it has no rules", ruleset.Name))
		}
		for _, name := range ruleset.Unknown {
			advice = append(advice, diag.New(ruleset.Pos, "%s combines %s, which is never declared as a ruleset", ruleset.Name, name))
		}
	}
	return advice
}
