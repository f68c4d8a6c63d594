package check

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// extensions is what the checker keeps for the forms of egglog-experimental.
type extensions struct {
	sized      []*syntax.Node // see noteSized
	has, wants vocabulary
	extended   bool // the program uses one of them, and so is not plain egglog

	schedulers      map[string]*ir.Scheduler // the top-level ones in scope
	localSchedulers int                      // how many others there are
	freshes, fors   int                      // how many tables and rulesets these macros have made
}

// lateCommand returns the checker of a command whose every error fail can catch, or nil.
func lateCommand(name string) func(*checker, *syntax.Node) {
	switch name {
	case "primitive":
		return (*checker).definePrimitive
	case "let-scheduler":
		return (*checker).topLevelScheduler
	case "multi-extract":
		return (*checker).multiExtract
	case "keep-best":
		return (*checker).keepBest
	case "print-table-stats":
		return (*checker).printTableStats
	}
	return nil
}

// macro returns the checker of a command that stands for plain ones, or nil.
func macro(name string) func(*checker, *syntax.Node) {
	switch name {
	case "for":
		return (*checker).forEach
	case "with-ruleset":
		return (*checker).withRuleset
	case "with-dynamic-cost":
		return (*checker).withDynamicCost
	case setCost:
		return (*checker).topLevelSetCost
	}
	return nil
}

var extensionCommands = []string{
	"primitive", "let-scheduler", "multi-extract", "keep-best", "print-table-stats", "for", "with-ruleset", "with-dynamic-cost", setCost,
}

// isOwn reports whether the program has given a name a meaning of its own.
func (c *checker) isOwn(name string) bool { return c.isCallable(name) || c.broken[name] }

// extension checks n if it is a command of egglog-experimental, and reports whether it is.
func (c *checker) extension(n *syntax.Node) bool {
	head := n.Head()
	if !slices.Contains(extensionCommands, head) || c.isOwn(head) {
		return false
	}
	c.extended = true
	if check := macro(head); check != nil {
		check(c, n)
	} else {
		c.late(func() { lateCommand(head)(c, n) })
	}
	return true
}

// late runs a check. Inside fail, its first error is raised in place of its commands.
func (c *checker) late(check func()) {
	if c.failDepth == 0 {
		check()
	} else if d := c.attempt(check); d != nil {
		c.raise(d)
	}
}

// attempt runs a check. If that has errors it takes them back, with its commands, and returns the first.
func (c *checker) attempt(check func()) *diag.Diagnostic {
	errs, failures, commands := len(c.errs), c.failures, len(c.program.Commands)
	if check(); len(c.errs) == errs || c.saturated() || c.stopped {
		return nil
	}
	first := c.errs[errs]
	c.errs, c.failures = c.errs[:errs], failures
	c.takeCommands(commands)
	return first
}

// takeCommands removes the commands from start on, and returns them.
func (c *checker) takeCommands(start int) []ir.Command {
	taken := slices.Clone(c.program.Commands[start:])
	c.program.Commands, c.program.BeforeZero = c.program.Commands[:start], min(c.program.BeforeZero, start)
	return taken
}

// outsideFail refuses, inside fail, a macro that does not stand for exactly one command.
func (c *checker) outsideFail(n *syntax.Node) bool {
	if c.failDepth > 0 {
		c.errorf(n, "fail takes one command, and this %s does not expand to exactly one", n.Head())
	}
	return c.failDepth == 0
}

func (c *checker) multiExtract(n *syntax.Node) {
	if c.foreignExtract(n) || !c.shape(n, 2, unbounded, "(multi-extract COUNT EXPR...)") {
		return
	}
	command := &ir.MultiExtract{At: at(n), Exprs: []ir.Expr{c.value(n.Items[1], c.base(ir.I64), "the number of variants")}}
	for _, item := range n.Items[2:] {
		command.Exprs = append(command.Exprs, c.value(item, nil, ""))
	}
	c.emit(command)
}

func (c *checker) keepBest(n *syntax.Node) {
	if c.foreignExtract(n) {
		return
	}
	command := &ir.KeepBest{At: at(n), Text: n.String()}
	if c.spend(len(c.program.Tables), n.Pos(), "checking keep-best") {
		command.Derived = slices.DeleteFunc(slices.Clone(c.program.Tables), func(t *ir.Table) bool { return !t.Derived })
	}
	for _, item := range n.Items[1:] {
		if table := c.tables[item.Text]; item.Kind == syntax.Symbol && table != nil && !table.Global {
			c.errorf(item, "keep-best takes the names of tables as strings").WithHint("write %q", item.Text)
			continue
		}
		command.Exprs = append(command.Exprs, c.value(item, c.base(ir.String), "the name of a table to keep"))
	}
	c.emit(command)
}

func (c *checker) printTableStats(n *syntax.Node) {
	if !c.shape(n, 0, 1, "(print-table-stats) or (print-table-stats TABLE)") {
		return
	}
	if len(n.Items) == 1 {
		c.emit(&ir.PrintTableStats{At: at(n)})
		return
	}
	switch table := c.tableNamed(n.Items[1]); {
	case table == nil:
	case table.Global:
		c.errorf(n.Items[1], "%s is a global, which has no statistics", table.Name)
	default:
		c.emit(&ir.PrintTableStats{At: at(n), Table: table})
	}
}
