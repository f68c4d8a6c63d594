package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// This file checks a run-schedule that has a step which only egglog-experimental knows.

var (
	plainSteps = []string{"run", "seq", "repeat", "saturate"}
	// commandSteps mean what they do at top level.
	commandSteps = []string{"union", "set", "delete", "subsume", "panic", "push", "pop", "print-size", "print-function", "extract"}
	otherSteps   = []string{"run-with", "eval", "run-schedule", "let-scheduler", "primitive", "multi-extract", "keep-best", "print-table-stats"}
)

func isExtendedStep(n *syntax.Node) bool {
	head := n.Head()
	if head == "seq" || head == "repeat" || head == "saturate" {
		return slices.ContainsFunc(n.Items[1:], isExtendedStep)
	}
	return slices.Contains(commandSteps, head) || slices.Contains(otherSteps, head)
}

// blockChecker checks the steps of one command.
type blockChecker struct {
	*checker
	local  map[string]*ir.Scheduler // those in scope
	made   []string                 // their names, oldest first
	depth  int
	raises bool // a step always fails, so that no later one is reached
}

func (c *checker) extendedSchedule(n *syntax.Node) {
	c.extended = true
	b := &blockChecker{checker: c, local: map[string]*ir.Scheduler{}}
	b.block(n, &ir.Block{Kind: ir.Sequence}, n.Items[1:])
}

// block emits a block with the given steps.
func (b *blockChecker) block(n *syntax.Node, block *ir.Block, steps []*syntax.Node) {
	if b.depth == limits.CommandDepth {
		b.errorf(n, "schedules are nested more than %d deep", limits.CommandDepth)
		return
	}
	start, made, scopes := len(b.program.Commands), len(b.made), len(b.marks)
	b.depth++
	for _, step := range steps {
		if b.raises || b.stopped || b.saturated() {
			break
		}
		before := len(b.program.Commands)
		b.late(func() { b.step(step) })
		b.raises = b.raises || slices.ContainsFunc(b.program.Commands[before:], isRaise)
	}
	b.depth--
	for _, name := range b.made[made:] {
		delete(b.local, name)
	}
	b.made, b.localSchedulers = b.made[:made], b.localSchedulers-len(b.made[made:])
	if loops := block.Kind == ir.Saturate || block.Times > 1; loops && len(b.marks) != scopes && !b.raises {
		b.errorf(n, "each pass of %s must pop as often as it pushes", n.Head())
		b.stopped = true // which names are in scope is now unknown
	}
	block.At, block.Body = at(n), b.takeCommands(start)
	b.emit(block)
}

func isRaise(command ir.Command) bool {
	_, is := command.(*ir.Raise)
	return is
}

func (b *blockChecker) step(n *syntax.Node) {
	if n.Kind == syntax.Symbol {
		b.iteration(n, nil, n)
		return
	}
	if !b.isCall(n, "a step of a schedule") {
		return
	}
	switch head := n.Head(); {
	case head == "run":
		b.iteration(n, nil, n.Items[1:]...)
	case head == "run-with":
		b.runWith(n)
	case head == "seq":
		b.block(n, &ir.Block{Kind: ir.Sequence}, n.Items[1:])
	case head == "saturate":
		b.block(n, &ir.Block{Kind: ir.Saturate}, n.Items[1:])
	case head == "repeat":
		if b.shape(n, 1, unbounded, "(repeat COUNT STEP...)") && b.is(n.Items[1], syntax.Int, "the count of repeat") && n.Items[1].Int() > 0 {
			b.block(n, &ir.Block{Kind: ir.Repeat, Times: n.Items[1].Int()}, n.Items[2:])
		}
	case head == "run-schedule":
		inner := &blockChecker{checker: b.checker, local: map[string]*ir.Scheduler{}, depth: b.depth}
		inner.block(n, &ir.Block{Kind: ir.Sequence}, n.Items[1:])
		b.raises = inner.raises
	case head == "let-scheduler":
		if name, s := b.newScheduler(n, b.local, 2*b.localSchedulers+1); s != nil {
			b.local[name], b.made = s, append(b.made, name)
			b.localSchedulers++
		}
	case head == "eval":
		for _, item := range n.Items[1:] {
			value := b.value(item, nil, "")
			b.emit(&ir.Do{At: at(item), Vars: value.Vars, Steps: value.Steps})
		}
	case slices.Contains(commandSteps, head):
		b.command(n)
	case lateCommand(head) != nil:
		lateCommand(head)(b.checker, n)
	default:
		b.unknownStep(n)
	}
}

func (c *checker) unknownStep(n *syntax.Node) {
	head := n.Head()
	switch {
	case c.isCallable(head):
		c.errorf(n, "a call of %s is not a step of a schedule", head).WithHint("(eval %s) evaluates it", n.Brief())
	case c.checkers[head] != nil || macro(head) != nil:
		c.errorf(n.Items[0], "%s cannot be a step of a schedule", head).WithHint("move it out of run-schedule")
	default:
		d := c.errorf(n.Items[0], "unknown schedule %s, want run, seq, repeat or saturate", head)
		c.suggest(d, head, slices.Values(plainSteps), slices.Values(otherSteps))
	}
}

func (b *blockChecker) runWith(n *syntax.Node) {
	if !b.shape(n, 1, unbounded, "(run-with SCHEDULER RULESET :until FACT)") || !b.is(n.Items[1], syntax.Symbol, "the name of a scheduler") {
		return
	}
	name := n.Items[1]
	s := b.local[name.Text]
	if s == nil {
		s = b.schedulers[name.Text]
	}
	if s == nil {
		d := b.errorf(name, "unknown scheduler %s", name.Text).WithHint("make it first, with (let-scheduler %s (back-off))", name.Text)
		if b.suggest(d, name.Text, maps.Keys(b.local), maps.Keys(b.schedulers)); b.rulesets[name.Text] != nil {
			d.WithHint("the scheduler comes first: (run-with SCHEDULER %s)", name.Text)
		}
		return
	}
	b.iteration(n, s, n.Items[2:]...)
}

// iteration emits one iteration, whose ruleset and :until are among items.
func (b *blockChecker) iteration(n *syntax.Node, with *ir.Scheduler, items ...*syntax.Node) {
	plain, rest := beforeOptions(items)
	s := &scheduler{checker: b.checker}
	schedule := s.runOnce(n.List(append([]*syntax.Node{n}, plain...)...))
	until := b.options("run", rest, map[string]optionKind{":until": exprOption}).value(":until")
	for _, d := range s.errs {
		b.report(d)
	}
	if schedule == nil {
		return
	}
	if until != nil {
		schedule.Until = b.condition(n, until)
	}
	b.emit(&ir.Run{At: at(n), Schedule: schedule, Scheduler: with})
}

// condition checks an :until. As in egglog-experimental, a call with an error in it never holds.
func (b *blockChecker) condition(form, n *syntax.Node) (facts *ir.Facts) {
	if n.Kind == syntax.Symbol && (b.tables[n.Text] == nil || !b.tables[n.Text].Global) {
		b.errorf(n, "want a fact after :until, found %s", n.Brief())
		return nil
	}
	fact := n
	if n.Head() == "" {
		fact = n.List(n.Symbol("="), n.Symbol(wildcard), n)
	}
	var ungrounded *diag.Diagnostic
	d := b.attempt(func() { facts, ungrounded = b.facts(form, []*syntax.Node{fact}, untilContext) })
	if d = cmp.Or(d, ungrounded); d != nil {
		b.slip(diag.New(d.Pos, "this :until can never hold: %s", d.Message).WithHint("%s", d.Hint))
		return &ir.Facts{Query: ir.Query{Never: true}, Text: n.String()}
	}
	return facts
}

func (c *checker) topLevelScheduler(n *syntax.Node) {
	if name, s := c.newScheduler(n, c.schedulers, 2*len(c.schedulers)); s != nil {
		bind(&c.scope, c.schedulers, name, s)
	}
}

// newScheduler checks a let-scheduler whose name must not be among the others. Top-level ones have the even slots.
func (c *checker) newScheduler(n *syntax.Node, others map[string]*ir.Scheduler, slot int) (string, *ir.Scheduler) {
	const defaultMatchLimit, defaultBanLength = 1000, 5
	if !c.shape(n, 2, 2, "(let-scheduler NAME (back-off OPTION...))") || !c.is(n.Items[1], syntax.Symbol, "a name for the scheduler") {
		return "", nil
	}
	name, kind, before := n.Items[1].Text, n.Items[2], c.failures
	s := &ir.Scheduler{Slot: slot, Pos: n.Pos(), MatchLimit: defaultMatchLimit, BanLength: defaultBanLength}
	switch earlier := others[name]; {
	case earlier != nil:
		c.errorf(n.Items[1], "there is already a scheduler named %s", name).Relate(earlier.Pos, "%s is made here", name)
		return "", nil
	case kind.Head() != "back-off":
		c.errorf(kind, "want (back-off OPTION...), the only kind of scheduler, found %s", kind.Brief())
	default:
		c.backOffOptions(s, kind.Items[1:])
	}
	if c.failures > before && c.failDepth > 0 {
		return "", nil
	}
	c.emit(&ir.NewScheduler{At: at(n), Scheduler: s})
	return name, s
}

// backOffOptions reads pairs of a name and a literal. As in egglog-experimental, unknown names are ignored.
func (c *checker) backOffOptions(s *ir.Scheduler, items []*syntax.Node) {
	settings, seen := map[string]*int64{":match-limit": &s.MatchLimit, ":ban-length": &s.BanLength}, map[string]bool{}
	for pair := range slices.Chunk(items, 2) {
		switch name := pair[0]; {
		case name.Kind != syntax.Symbol:
			c.errorf(name, "want an option of back-off, found %s", name.Brief())
		case len(pair) == 1:
			c.errorf(name, "%s needs a value", name.Text)
		case seen[name.Text]:
			c.errorf(name, "%s is given twice", name.Text)
		case settings[name.Text] != nil:
			*settings[name.Text] = c.count(pair[1], name.Text)
		case pair[1].Kind == syntax.Symbol || len(pair[1].Items) > 0:
			c.errorf(pair[1], "want a literal after %s, found %s", name.Text, pair[1].Brief())
		default:
			c.slip(diag.New(name.Pos(), "back-off ignores %s", name.Text).WithHint("its options are :match-limit and :ban-length"))
		}
		seen[pair[0].Text] = true
	}
}
