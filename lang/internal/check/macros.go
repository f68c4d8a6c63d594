package check

import (
	"slices"
	"strconv"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// forPrefix starts the name of the ruleset of a for.
const forPrefix = "@for"

// forEach declares a rule in a ruleset of its own, and runs that once.
func (c *checker) forEach(n *syntax.Node) {
	if !c.outsideFail(n) || !c.shape(n, 2, 2, "(for (FACT...) (ACTION...))") {
		return
	}
	c.fors++
	name := forPrefix + strconv.Itoa(c.fors)
	// It is scoped since nothing else may run it.
	ruleset := c.addRuleset(&ir.Ruleset{Decl: ir.Decl{Name: name, Pos: n.Pos(), Scoped: true}})
	c.rulesets[name] = ruleset
	rules := len(c.program.Rules)
	c.rule(inRuleset(n, n.Symbol(name)))
	delete(c.rulesets, name)
	if len(c.program.Rules) == rules {
		return
	}
	rule := c.program.Rules[rules]
	for _, write := range rule.DerivedWrites() {
		c.report(declaredAs(diag.New(write.Pos, "%s is :derived, so a for cannot write to it: a for runs once, and could not keep it right", write.Table.Name), write.Table))
	}
	rule.Name, rule.Text, rule.Scoped = n.String(), n.String(), true
	c.emit(&ir.Run{At: at(n), Schedule: &ir.Schedule{Kind: ir.Iterate, Ruleset: ruleset}, Once: rule.Text})
}

func inRuleset(rule, ruleset *syntax.Node) *syntax.Node {
	return rule.List(append(slices.Clip(rule.Items), rule.Symbol(":ruleset"), ruleset)...)
}

func (c *checker) withRuleset(n *syntax.Node) {
	if !c.shape(n, 1, unbounded, "(with-ruleset RULESET RULE...)") || !c.is(n.Items[1], syntax.Symbol, "the name of a ruleset") ||
		len(n.Items) != 3 && !c.outsideFail(n) {
		return
	}
	name := n.Items[1]
	if _, d := c.rulesetNamed(name); d != nil && len(n.Items) > 2 {
		if d.Hint == "" {
			d.WithHint("with-ruleset does not declare it: write (ruleset %s) first", name.Text)
		}
		c.raise(d)
		return
	}
	for _, rule := range n.Items[2:] {
		own := slices.IndexFunc(rule.Items, func(item *syntax.Node) bool { return isOption(item) && item.Text == ":ruleset" })
		switch head := rule.Head(); {
		case head == "with-ruleset" && len(rule.Items) == 2: // it stands for nothing
		case head != "rule" && head != "rewrite" && head != "birewrite":
			c.errorf(rule, "with-ruleset takes rule, rewrite and birewrite, found %s", rule.Brief())
		case own >= 0:
			c.errorf(rule.Items[own], "a rule inside with-ruleset cannot name a ruleset of its own")
		case len(rule.Items) < 3:
			c.command(rule) // which says what it lacks
		default:
			c.commands([]*syntax.Node{inRuleset(rule, name)})
		}
	}
}
