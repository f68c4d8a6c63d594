package check

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// commandCheckers returns the checker of each command that is not an action.
func commandCheckers() map[string]func(*checker, *syntax.Node) {
	return map[string]func(*checker, *syntax.Node){
		"sort":                      (*checker).sortCommand,
		"datatype":                  (*checker).datatype,
		"datatype*":                 (*checker).datatypes,
		"constructor":               (*checker).constructor,
		"relation":                  (*checker).relation,
		"function":                  (*checker).function,
		"let":                       (*checker).global,
		"ruleset":                   (*checker).ruleset,
		"unstable-combined-ruleset": (*checker).combinedRuleset,
		"rule":                      (*checker).rule,
		"rewrite":                   (*checker).rewrite,
		"birewrite":                 (*checker).birewrite,
		"run":                       (*checker).run,
		"run-schedule":              (*checker).runSchedule,
		"check":                     (*checker).check,
		"extract":                   (*checker).extract,
		"push":                      (*checker).push,
		"pop":                       (*checker).pop,
		"print-size":                (*checker).printSize,
		"print-function":            (*checker).printFunction,
		"print-stats":               (*checker).printStats,
		"input":                     (*checker).input,
		"output":                    (*checker).output,
		"include":                   (*checker).include,
		"fail":                      (*checker).fail,
		"prove":                     (*checker).prove,
		"prove-exists":              (*checker).proveExists,
	}
}

func (c *checker) commands(forms []*syntax.Node) {
	for _, n := range forms {
		if c.stopped || c.saturated() {
			return
		}
		c.command(n)
	}
}

func (c *checker) command(n *syntax.Node) {
	if !c.isCall(n, "a command") {
		return
	}
	head := n.Head()
	c.meetGoSorts(n)
	if check := c.checkers[head]; check != nil {
		check(c, n)
		return
	}
	if c.extension(n) {
		return
	}
	if head == "query" && !c.isCallable(head) && !c.broken[head] {
		c.namedQuery(n)
		return
	}
	if _, isSubquery := c.subqueryKind(head); !isSubquery && !slices.Contains(actionNames, head) && !c.isCallable(head) {
		c.unknownCommand(n)
		return
	}
	c.topLevelAction(n)
}

func (c *checker) topLevelAction(n *syntax.Node) {
	p := c.newProblem(topLevelContext)
	a := p.action(n)
	if !p.solve() {
		return
	}
	if d := a.refusal(); d != nil {
		c.raise(d)
		return
	}
	s := c.newSteps()
	s.perform(a)
	c.emit(&ir.Do{At: at(n), Vars: s.vars, Steps: s.list})
}

// unknownCommand leaves the items of n unchecked, and poisons whatever a
// misspelt declaration would have declared.
func (c *checker) unknownCommand(n *syntax.Node) {
	if c.isBroken(n.Head()) || c.oldCommand(n) {
		return
	}
	c.report(c.unknownCall(n.Items[0], "command or table", c.commandNames(), slices.Values(extensionCommands)))
	for i, item := range n.Items[1:] {
		if i == 0 {
			c.poison(item)
		}
		if item.Head() != "" && diag.Closest(n.Head(), slices.Values([]string{"datatype"})) != "" {
			c.poison(item.Items[0])
		}
	}
}

// fail guards the last of the commands that its argument expands to.
func (c *checker) fail(n *syntax.Node) {
	if !c.shape(n, 1, 1, "(fail COMMAND)") {
		return
	}
	if c.failDepth == limits.CommandDepth {
		c.errorf(n, "fail is nested more than %d deep", limits.CommandDepth)
		return
	}
	start := len(c.program.Commands)
	c.failDepth++
	c.command(n.Items[1])
	c.failDepth--
	guard := &ir.Fail{At: at(n)}
	if last := len(c.program.Commands) - 1; last >= start {
		guard.Command = c.program.Commands[last]
		c.program.Commands = c.program.Commands[:last]
	}
	for _, command := range c.program.Commands[start:] {
		if raise, unguarded := command.(*ir.Raise); unguarded {
			c.report(c.raised[raise])
		}
	}
	c.emit(guard)
}

// times returns the count of a push or pop.
func (c *checker) times(n *syntax.Node) int64 {
	if !c.shape(n, 0, 1, "("+n.Head()+") or ("+n.Head()+" COUNT)") || len(n.Items) == 1 {
		return 1
	}
	return c.count(n.Items[1], "the count of "+n.Head())
}

func (c *checker) push(n *syntax.Node) {
	times := c.times(n)
	if times > int64(limits.PushDepth-len(c.marks)) {
		c.errorf(n, "push is nested more than %d deep", limits.PushDepth)
		c.stopped = true
		return
	}
	for range times {
		c.enter()
		c.emit(&ir.Push{At: at(n)})
	}
}

func (c *checker) pop(n *syntax.Node) {
	for range c.times(n) {
		if len(c.marks) == 0 {
			c.raise(diag.New(n.Pos(), "pop has no matching push"))
			return
		}
		c.leave()
		clear(c.offered)
		c.emit(&ir.Pop{At: at(n)})
	}
}

func (c *checker) check(n *syntax.Node) {
	facts, ungrounded := c.facts(n, n.Items[1:], checkContext)
	if ungrounded != nil {
		c.raise(ungrounded)
	} else if facts != nil {
		c.emit(&ir.Check{At: at(n), Facts: facts})
	}
}

// facts checks a query that stands alone. It leaves to the caller the error that fail can catch.
func (c *checker) facts(form *syntax.Node, nodes []*syntax.Node, where context) (*ir.Facts, *diag.Diagnostic) {
	p := c.newProblem(where)
	facts := p.facts(nodes)
	if p.openSubqueries(); !p.solve() {
		return nil, nil
	}
	query, s, ungrounded := p.flattenQuery(&body{form: form, facts: facts})
	if s == nil {
		return nil, ungrounded
	}
	return &ir.Facts{Vars: s.vars, Query: query, Text: syntax.Join(nodes)}, nil
}

// value checks an expression of extract or output. want is nil if any sort will do.
func (c *checker) value(n *syntax.Node, want *ir.Sort, what string) ir.Expr {
	p := c.newProblem(topLevelContext)
	root := p.expr(n)
	if want != nil && !p.require(root, want) {
		p.mismatch(root, want, what)
	}
	if !p.solve() {
		return ir.Expr{}
	}
	return c.newSteps().finish(root)
}

func (c *checker) extract(n *syntax.Node) {
	if c.foreignExtract(n) || !c.shape(n, 1, 2, "(extract EXPR) or (extract EXPR COUNT)") {
		return
	}
	command := &ir.Extract{At: at(n), Root: c.value(n.Items[1], nil, "")}
	if len(n.Items) == 3 {
		variants := c.value(n.Items[2], c.base(ir.I64), "the number of variants")
		command.Variants = &variants
	}
	c.emit(command)
}
