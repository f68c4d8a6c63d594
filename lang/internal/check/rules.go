package check

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

var (
	ruleOptions = map[string]optionKind{
		":ruleset": symbolOption, ":name": stringOption, ":naive": choiceOption, ":unsafe-seminaive": choiceOption,
		":no-decomp": flagOption, ":internal-include-subsumed": flagOption,
	}
	rewriteOptions   = map[string]optionKind{":ruleset": symbolOption, ":name": stringOption, ":when": listOption, ":subsume": flagOption}
	birewriteOptions = map[string]optionKind{":ruleset": symbolOption, ":name": stringOption, ":when": listOption}
)

type ruleKey struct {
	ruleset *ir.Ruleset
	name    string
}

// ruleDraft is a rule whose facts and actions are being checked.
type ruleDraft struct {
	*problem
	form    *syntax.Node
	opts    options
	rule    *ir.Rule
	query   []fact
	actions []action
}

// newRule starts a rule whose name ends in suffix. Its problem is ready for the query.
func (c *checker) newRule(form *syntax.Node, opts options, suffix string) *ruleDraft {
	rule := &ir.Rule{
		Decl:            ir.Decl{Name: opts.text(":name"), Pos: form.Pos(), Doc: form.Doc(), Scoped: len(c.marks) > 0},
		Text:            form.String(),
		Naive:           c.Naive || opts.has(":naive"),
		IncludeSubsumed: opts.has(":internal-include-subsumed"),
	}
	rule.Reads = rule.Naive || opts.has(":unsafe-seminaive")
	if rule.Named = rule.Name != ""; !rule.Named {
		rule.Name = rule.Text
	}
	rule.Name += suffix
	p := c.newProblem(context{query: true, rule: true, reads: rule.Reads, name: "the query of a rule"})
	return &ruleDraft{problem: p, form: form, opts: opts, rule: rule}
}

func (r *ruleDraft) startActions() {
	r.openSubqueries()
	r.where = context{rule: true, reads: r.rule.Reads, writes: true, name: "the actions of a rule"}
}

func (c *checker) rule(n *syntax.Node) {
	if !c.shape(n, 2, unbounded, "(rule (FACT...) (ACTION...) OPTION...)") ||
		!c.isListOfCalls(n.Items[1], "facts") || !c.isListOfCalls(n.Items[2], "actions") {
		return
	}
	before := c.failures
	opts := c.options("rule", n.Items[3:], ruleOptions)
	if opts.has(":naive") && opts.has(":unsafe-seminaive") {
		c.errorf(opts[":unsafe-seminaive"].name, "a rule cannot be both :naive and :unsafe-seminaive")
	}
	r := c.newRule(n, opts, "")
	r.failuresBefore = before
	r.query = r.facts(n.Items[1].Items)
	r.startActions()
	actions := r.expandFresh(n.Items[2])
	if actions == nil {
		return
	}
	for _, item := range actions.Items {
		r.actions = append(r.actions, r.action(item))
	}
	r.declare()
}

// isListOfCalls catches a single fact or action that stands where a list should.
func (c *checker) isListOfCalls(n *syntax.Node, what string) bool {
	if n.Head() != "" {
		c.errorf(n, "want a list of %s, found %s", what, n.Brief()).WithHint("write (%s)", n.Brief())
		return false
	}
	return c.is(n, syntax.List, "a list of "+what)
}

func (c *checker) rewrite(n *syntax.Node) {
	if opts, ok := c.rewriteForm(n, rewriteOptions); ok {
		c.rewriteRule(n, n.Items[1], n.Items[2], opts, "")
	}
}

func (c *checker) birewrite(n *syntax.Node) {
	opts, ok := c.rewriteForm(n, birewriteOptions)
	if !ok {
		return
	}
	before := c.failures
	if c.rewriteRule(n, n.Items[1], n.Items[2], opts, "=>"); c.failures > before {
		return
	}
	reported := len(c.errs)
	c.rewriteRule(n, n.Items[2], n.Items[1], opts, "<=")
	for _, d := range c.errs[reported:] {
		d.Relate(n.Pos(), "a birewrite is also read from right to left")
	}
}

func (c *checker) rewriteForm(n *syntax.Node, allowed map[string]optionKind) (options, bool) {
	if !c.shape(n, 2, unbounded, "("+n.Head()+" PATTERN RESULT OPTION...)") {
		return nil, false
	}
	before := c.failures
	opts := c.options(n.Head(), n.Items[3:], allowed)
	if when := opts.value(":when"); when != nil {
		c.isListOfCalls(when, "facts")
	}
	return opts, c.failures == before
}

// rewriteRule declares (rule ((= root from) conditions...) ((union root to))).
func (c *checker) rewriteRule(form, from, to *syntax.Node, opts options, suffix string) {
	r := c.newRule(form, opts, suffix)
	pattern := r.expr(from)
	root := r.use(from, &variable{node: from})
	r.unify(root.cell, pattern.cell)
	r.query = []fact{{root, pattern}}
	if when := opts.value(":when"); when != nil {
		r.query = append(r.query, r.facts(when.Items)...)
	}
	r.startActions()
	result := r.expr(to)
	if !r.unify(root.cell, result.cell) {
		r.mismatch(result, root.sort(), "the result of "+form.Head())
	}
	r.actions = []action{r.union(form, root, result)}
	if opts.has(":subsume") && c.failures == r.failuresBefore {
		r.actions = append(r.actions, r.rowAction(ir.OpSubsume, form, from, "subsume"))
	}
	r.declare()
}

func (r *ruleDraft) declare() {
	if !r.solve() {
		return
	}
	ruleset, d := r.home()
	if d != nil {
		r.raise(d)
	}
	if ruleset == nil {
		return
	}
	query, s, ungrounded := r.flattenQuery(&body{form: r.form, facts: r.query})
	if ungrounded != nil {
		r.raise(ungrounded)
	}
	if s == nil {
		return
	}
	s.inRule = true
	for _, a := range r.actions {
		if d := a.refusal(); d != nil {
			r.raise(d)
			return
		}
		s.perform(a)
	}
	rule := r.rule
	rule.Index, rule.Ruleset, rule.Query, rule.Vars, rule.Actions = len(r.program.Rules), ruleset, query, s.vars, s.list
	if r.failures > r.failuresBefore || !r.onlyDerives(rule) {
		return
	}
	r.program.Rules = append(r.program.Rules, rule)
	if rule.Named || !hasWildcard(r.form) { // egglog names each _ afresh, so such rules never repeat
		bind(&r.scope, r.rules, ruleKey{ruleset, rule.Name}, rule)
	}
	r.emit(&ir.DeclareRule{At: at(r.form), Rule: rule})
}

// home returns the ruleset that the rule can be added to, or nil.
func (r *ruleDraft) home() (*ir.Ruleset, *diag.Diagnostic) {
	name := r.opts.value(":ruleset")
	ruleset, d := r.rulesetNamed(name)
	if ruleset == nil {
		return nil, d
	}
	if ruleset.Combined {
		return nil, diag.New(name.Pos(), "cannot add a rule to the combined ruleset %s", name.Text).
			Relate(ruleset.Pos, "%s is declared here", name.Text)
	}
	switch earlier := r.rules[ruleKey{ruleset, r.rule.Name}]; {
	case earlier == nil:
		return ruleset, nil
	case r.rule.Named:
		return nil, diag.New(r.opts.value(":name").Pos(), "there is already a rule named %q in this ruleset", r.rule.Name).
			Relate(earlier.Pos, "the other rule is here")
	default:
		return nil, diag.New(r.form.Pos(), "this rule is declared twice").Relate(earlier.Pos, "the same rule is here")
	}
}

func hasWildcard(n *syntax.Node) bool {
	return n.Kind == syntax.Symbol && n.Text == wildcard || slices.ContainsFunc(n.Items, hasWildcard)
}
