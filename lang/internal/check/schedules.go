package check

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// scheduler checks the schedule of one command.
type scheduler struct {
	*checker
	errs  diag.List // those that fail can catch
	depth int
}

func (c *checker) run(n *syntax.Node) {
	const usage = "(run COUNT) or (run RULESET COUNT)"
	plain, opts := beforeOptions(n.Items[1:])
	var name *syntax.Node
	if len(plain) > 0 && plain[0].Kind == syntax.Symbol {
		name, plain = plain[0], plain[1:]
	}
	if len(plain) != 1 {
		c.errorf(n, "run needs one count of iterations: want %s", usage)
		return
	}
	s := &scheduler{checker: c}
	repeat := &ir.Schedule{Kind: ir.Repeat, Times: c.count(plain[0], "the number of iterations")}
	if iteration := s.iterate(n, name, opts); iteration != nil {
		repeat.Body = append(repeat.Body, iteration)
	}
	s.finish(n, repeat)
}

func (c *checker) runSchedule(n *syntax.Node) {
	if slices.ContainsFunc(n.Items[1:], isExtendedStep) {
		c.extendedSchedule(n)
		return
	}
	s := &scheduler{checker: c}
	s.finish(n, s.compound(&ir.Schedule{Kind: ir.Sequence}, n.Items[1:]))
}

// finish emits the command. After an error, schedule is the part that runs before it.
func (s *scheduler) finish(n *syntax.Node, schedule *ir.Schedule) {
	if len(s.errs) == 0 || len(schedule.Body) > 0 {
		s.emit(&ir.Run{At: at(n), Schedule: schedule})
	}
	for _, d := range s.errs {
		if s.raise(d); s.failDepth > 0 {
			return
		}
	}
}

// compound fills in the body of schedule. A loop ends at an error in its first pass.
func (s *scheduler) compound(schedule *ir.Schedule, body []*syntax.Node) *ir.Schedule {
	for _, n := range body {
		reached := len(s.errs) == 0
		if part := s.schedule(n); part != nil && reached {
			schedule.Body = append(schedule.Body, part)
		}
	}
	if len(s.errs) > 0 {
		schedule.Kind, schedule.Times = ir.Sequence, 0
	}
	return schedule
}

func (s *scheduler) schedule(n *syntax.Node) *ir.Schedule {
	if n.Kind == syntax.Symbol {
		return s.iterate(n, n, nil)
	}
	if !s.isCall(n, "a schedule") {
		return nil
	}
	if s.depth == limits.CommandDepth {
		s.errorf(n, "schedules are nested more than %d deep", limits.CommandDepth)
		return nil
	}
	s.depth++
	defer func() { s.depth-- }()
	switch n.Head() {
	case "run":
		return s.runOnce(n)
	case "seq":
		return s.compound(&ir.Schedule{Kind: ir.Sequence}, n.Items[1:])
	case "saturate":
		return s.compound(&ir.Schedule{Kind: ir.Saturate}, n.Items[1:])
	case "repeat":
		if !s.shape(n, 1, unbounded, "(repeat COUNT SCHEDULE...)") {
			return nil
		}
		return s.compound(&ir.Schedule{Kind: ir.Repeat, Times: s.count(n.Items[1], "the count of repeat")}, n.Items[2:])
	}
	s.unknownStep(n)
	return nil
}

func (s *scheduler) runOnce(n *syntax.Node) *ir.Schedule {
	plain, opts := beforeOptions(n.Items[1:])
	for i, item := range plain {
		if item.Kind == syntax.Int {
			s.errorf(item, "run takes no count inside a schedule").WithHint("put the step inside (repeat %s ...)", item.Text)
			return nil
		}
		if i > 0 || item.Kind != syntax.Symbol {
			s.errorf(item, "unexpected %s: want (run RULESET :until FACT...)", item.Brief())
			return nil
		}
	}
	if len(plain) == 0 {
		return s.iterate(n, nil, opts)
	}
	return s.iterate(n, plain[0], opts)
}

// iterate returns one iteration of the named ruleset, or nil after an error.
func (s *scheduler) iterate(n, name *syntax.Node, optionNodes []*syntax.Node) *ir.Schedule {
	schedule := &ir.Schedule{Kind: ir.Iterate}
	if opts := s.options("run", optionNodes, map[string]optionKind{":until": factsOption}); opts.has(":until") {
		var ungrounded *diag.Diagnostic
		if schedule.Until, ungrounded = s.facts(n, opts[":until"].values, untilContext); ungrounded != nil {
			s.errs = append(s.errs, ungrounded)
			return nil
		}
	}
	ruleset, d := s.rulesetNamed(name)
	if ruleset != nil && ruleset.Combined {
		members, unknown := s.members(ruleset)
		if len(unknown) == 0 {
			s.combined[ruleset].runs = append(s.combined[ruleset].runs, combinedRun{schedule, members})
		} else if _, d = s.rulesetNamed(unknown[0]); d != nil {
			d.Relate(name.Pos(), "%s is run here", name.Text)
		}
	}
	if d != nil {
		s.errs = append(s.errs, d)
		return nil
	}
	schedule.Ruleset = ruleset
	return schedule
}
