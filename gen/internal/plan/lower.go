package plan

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/internal/ir"
)

// lower splits each rule that has absent or an aggregate and writes ordinary tables. A new rule derives its
// matches, and the rule itself applies those that are new. So a change inside a form fires it just when a match appears.
func (p *Program) lower() {
	lowered := *p.Source
	lowered.Tables, lowered.Rules = slices.Clip(lowered.Tables), slices.Clone(lowered.Rules)
	p.Program, p.feeds = &lowered, map[*ir.Rule]*ir.Rule{}
	taken := map[uint64]bool{}
	for i, source := range p.Source.Rules {
		if source.Query.Never || !source.Query.HasSubqueries() || source.Naive || len(source.DerivedWrites()) > 0 {
			continue
		}
		// A saved graph finds the table by a name that follows from the rule alone.
		hash := xxhash.Sum64String(source.Ruleset.Name + " " + source.Text)
		for taken[hash] {
			hash++
		}
		taken[hash] = true
		columns := p.matchColumns(source)
		matches := &ir.Table{Kind: ir.Relation, Output: p.Sorts[ir.Unit], Hidden: true, Derived: true}
		matches.Decl = ir.Decl{Index: len(p.Tables), Name: fmt.Sprintf("@matches %016x", hash), Pos: source.Pos}
		for _, column := range columns {
			matches.Inputs = append(matches.Inputs, source.Vars[column.Var].Sort)
		}
		p.Tables, p.observed, p.deleted = append(p.Tables, matches), append(p.observed, false), append(p.deleted, false)

		applier, row := *source, len(source.Vars)
		applier.Vars = append(slices.Clip(source.Vars), ir.Var{Sort: matches.Output})
		finder := applier
		applier.Query = ir.Query{Atoms: []ir.Atom{{Table: matches, Args: columns, Out: ir.Term{Var: row}}}}
		finder.Index, finder.Name = len(p.Rules), matches.Name
		finder.Actions = []ir.Step{{Op: ir.OpConstruct, Table: matches, Args: columns, Out: row, Pos: source.Pos}}
		p.Rules[i], p.feeds[&finder] = &applier, &applier
		p.Rules = append(p.Rules, &finder)
	}
}

// matchColumns returns the variables that tell a rule's matches apart: those that
// its actions use, or all if doing the same again for another match could show.
func (p *Program) matchColumns(source *ir.Rule) []ir.Term {
	r, frame := p.planActions(source)
	isUndone := func(step ir.Step) bool {
		return step.Table != nil && (p.deleted[step.Table.Index] || step.Op == ir.OpSet && step.Table.Merge != nil && len(step.Table.Merge.Steps) == 0)
	}
	if r.CountedBy == "" && !slices.ContainsFunc(r.Steps, isUndone) {
		return frame
	}
	wanted := make([]bool, len(source.Vars))
	for v := range wanted {
		wanted[v] = source.Vars[v].Sort.Kind != ir.Unit || slices.Contains(frame, ir.Term{Var: v})
	}
	return p.mentioned(&source.Query, wanted)
}
