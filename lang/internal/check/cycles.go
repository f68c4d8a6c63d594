package check

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/depend"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// cycleFinder looks for rules that feed what their own absent or aggregate looks at.
type cycleFinder struct {
	*checker
	graph    *depend.Graph
	reported map[*ir.Rule]bool
}

// refuseCycles checks every ruleset, with each set of rules that can be active at once.
func (c *checker) refuseCycles() {
	if len(c.errs) > 0 || !slices.ContainsFunc(c.program.Rules, func(r *ir.Rule) bool { return r.Query.HasSubqueries() }) {
		return
	}
	f := cycleFinder{c, depend.New(c.program), map[*ir.Rule]bool{}}
	var active []*ir.Rule
	var scopes []int
	for command := range ir.Leaves(c.program.Commands...) {
		switch command := command.(type) {
		case *ir.DeclareRule:
			if !strings.HasPrefix(command.Rule.Ruleset.Name, forPrefix) { // which never sees its own results
				active = append(active, command.Rule)
			}
		case *ir.Push:
			scopes = append(scopes, len(active))
		case *ir.Pop:
			last := len(scopes) - 1
			if len(active) > scopes[last] {
				f.checkRulesets(active)
			}
			active, scopes = active[:scopes[last]], scopes[:last]
		}
	}
	f.checkRulesets(active)
	if len(c.errs) == 0 {
		f.checkStrata()
	}
}

func (f *cycleFinder) checkRulesets(active []*ir.Rule) {
	isActive := map[*ir.Rule]bool{}
	for _, r := range active {
		isActive[r] = true
	}
	for _, r := range active {
		looks := f.graph.Looks(r)
		if !f.spend(1+len(looks)*len(f.program.Rulesets), r.Pos, findingCycles) {
			return
		}
		for _, look := range looks {
			for _, set := range f.program.Rulesets {
				running := func(other *ir.Rule) bool {
					return isActive[other] && (other.Ruleset == set || slices.Contains(set.Members, other.Ruleset))
				}
				if running(r) && !f.reported[r] {
					f.check(r, look, set, running)
				}
			}
		}
	}
}

const findingCycles = "looking for cycles through absent and the aggregates"

func (f *cycleFinder) check(r *ir.Rule, look depend.Look, set *ir.Ruleset, running func(*ir.Rule) bool) {
	if f.saturated() {
		return
	}
	chain, work := f.graph.Cycle(r, look.Table, running)
	if !f.spend(work, r.Pos, findingCycles) || chain == nil {
		return
	}
	where := "the ruleset " + set.Name
	if set.Name == "" {
		where = "the default ruleset"
	}
	f.reported[r] = true
	d := f.report(diag.New(look.Call.Pos, "%s has a cycle through %s: it looks at %s, which depends on this rule", where, look.Call.Sub.Kind, look.Table.Name))
	for i, node := range chain[:len(chain)-1] {
		f.relateLink(d, node, chain[max(0, i-1)], chain[i+1])
	}
	d.WithHint("%s must be complete first: break the cycle, or put its rules in different rulesets and let a schedule order them", look.Table.Name)
}

// relateLink says how a node of a cycle leads from the one before it to the one after.
func (f *cycleFinder) relateLink(d *diag.Diagnostic, node, before, after depend.Node) {
	_, read, _ := f.graph.What(before)
	_, written, united := f.graph.What(after)
	effect := ""
	if written != nil {
		effect = "writes " + written.Name
	} else if united != nil {
		effect = "unites values of " + united.Name
	}
	switch rule, table, sort := f.graph.What(node); {
	case rule != nil && read == nil:
		d.Relate(rule.Pos, "this rule %s", effect)
	case rule != nil:
		d.Relate(rule.Pos, "this rule reads %s and %s", read.Name, effect)
	case table != nil && written != nil:
		d.Relate(table.Pos, "a change to %s can change %s", table.Name, written.Name)
	case sort != nil && written != nil:
		d.Relate(written.Pos, "a union of %s can change %s", sort.Name, written.Name)
	}
}

// checkStrata refuses what no schedule can give a meaning: recursion through a form among :derived tables.
func (f *cycleFinder) checkStrata() {
	for _, stratum := range depend.Strata(f.program) {
		for _, r := range stratum.Rules {
			for _, look := range f.graph.Looks(r) {
				if slices.Contains(stratum.Tables, look.Table) {
					f.report(declaredAs(diag.New(look.Call.Pos, "there is a cycle through %s: it looks at %s, which is derived together with %s",
						look.Call.Sub.Kind, look.Table.Name, r.DerivedWrites()[0].Table.Name), look.Table))
					return
				}
			}
		}
	}
}
