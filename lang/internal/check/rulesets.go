package check

import (
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// combination is a combined ruleset. Its members are looked up at each run, and
// after a pop the same names can mean other rulesets.
type combination struct {
	names []*syntax.Node
	runs  []combinedRun
}

type combinedRun struct {
	schedule *ir.Schedule
	members  []*ir.Ruleset
}

func (c *checker) ruleset(n *syntax.Node) {
	if c.declares(n, 1, 1, "(ruleset NAME)") {
		c.declareRuleset(n)
	}
}

func (c *checker) combinedRuleset(n *syntax.Node) {
	if !c.shape(n, 1, unbounded, "(unstable-combined-ruleset NAME RULESET...)") {
		return
	}
	names := slices.DeleteFunc(slices.Clone(n.Items[2:]), func(member *syntax.Node) bool {
		return !c.is(member, syntax.Symbol, "the name of a ruleset")
	})
	if ruleset := c.declareRuleset(n); ruleset != nil {
		ruleset.Combined = true
		c.combined[ruleset] = &combination{names: names}
	}
}

func (c *checker) declareRuleset(n *syntax.Node) *ir.Ruleset {
	name := n.Items[1]
	if !c.is(name, syntax.Symbol, "a name for the ruleset") {
		return nil
	}
	decl, free := c.claim(n, name, "ruleset")
	if !free {
		c.poison(name)
		return nil
	}
	ruleset := c.addRuleset(&ir.Ruleset{Decl: decl})
	bind(&c.scope, c.rulesets, name.Text, ruleset)
	return ruleset
}

// rulesetNamed returns the ruleset of that name, or the default one if name is
// nil. It returns neither a ruleset nor an error for a poisoned name.
func (c *checker) rulesetNamed(name *syntax.Node) (*ir.Ruleset, *diag.Diagnostic) {
	if name == nil {
		return c.rulesets[""], nil
	}
	if ruleset := c.rulesets[name.Text]; ruleset != nil || c.isBroken(name.Text) {
		return ruleset, nil
	}
	return nil, c.unknown(name, "ruleset", maps.Keys(c.rulesets))
}

// members returns the plain rulesets that a combined one reaches now, and the
// names that mean no ruleset.
func (c *checker) members(combined *ir.Ruleset) (members []*ir.Ruleset, unknown []*syntax.Node) {
	seen := map[*ir.Ruleset]bool{combined: true}
	var pending []*syntax.Node
	expand := func(r *ir.Ruleset) {
		if !c.spend(16*len(c.combined[r].names), combined.Pos, "expanding combined rulesets") {
			return
		}
		for _, name := range slices.Backward(c.combined[r].names) {
			pending = append(pending, name)
		}
	}
	for expand(combined); len(pending) > 0; {
		name := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch r := c.rulesets[name.Text]; {
		case r == nil:
			unknown = append(unknown, name)
		case seen[r]:
		case r.Combined:
			seen[r] = true
			expand(r)
		default:
			seen[r] = true
			members = append(members, r)
		}
	}
	return members, unknown
}

// settleCombined fixes the members of each combined ruleset: those it has at the
// end of the program. A run that saw others gets a scoped copy.
func (c *checker) settleCombined() {
	for _, ruleset := range c.program.Rulesets {
		combination := c.combined[ruleset]
		if combination == nil {
			continue
		}
		if c.rulesets[ruleset.Name] == ruleset {
			var unknown []*syntax.Node
			ruleset.Members, unknown = c.members(ruleset)
			for _, name := range unknown {
				ruleset.Unknown = append(ruleset.Unknown, name.Text)
			}
		} else if len(combination.runs) > 0 {
			ruleset.Members = combination.runs[0].members
		}
		latest := ruleset
		for _, run := range combination.runs {
			if slices.Equal(run.members, ruleset.Members) {
				continue
			}
			if !slices.Equal(run.members, latest.Members) {
				latest = c.addRuleset(&ir.Ruleset{Decl: ruleset.Decl, Combined: true, Members: run.members})
				latest.Scoped = true
			}
			run.schedule.Ruleset = latest
		}
	}
}
