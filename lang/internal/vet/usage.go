package vet

import "github.com/joingen/joingen/internal/ir"

// usage is what the script does with each declaration.
type usage struct {
	mentioned map[*ir.Table]bool
	written   map[*ir.Table]bool
	computed  map[*ir.Sort]bool // by a call in a query
	run       map[*ir.Rule]bool
	runAtTop  map[*ir.Rule]bool // outside push and pop, so not just as a test

	clock   int                 // counts commands
	lastRun map[*ir.Ruleset]int // by clock
	topRun  map[*ir.Ruleset]int // the same, outside push and pop
	scopes  [][]*ir.Rule        // the active rules, by depth of push
	since   map[*ir.Rule]int    // when each was declared
}

func usageOf(p *ir.Program) *usage {
	u := &usage{
		mentioned: map[*ir.Table]bool{}, written: map[*ir.Table]bool{}, computed: map[*ir.Sort]bool{},
		run: map[*ir.Rule]bool{}, runAtTop: map[*ir.Rule]bool{},
		lastRun: map[*ir.Ruleset]int{}, topRun: map[*ir.Ruleset]int{},
		scopes: [][]*ir.Rule{nil}, since: map[*ir.Rule]int{},
	}
	for command := range ir.Leaves(p.Commands...) {
		u.clock++
		u.command(command)
	}
	for len(u.scopes) > 0 {
		u.pop()
	}
	for _, query := range p.Queries {
		u.query(query.Query)
	}
	for _, primitive := range p.Primitives {
		if u.write(primitive.TargetTable); primitive.Body != nil {
			u.steps(primitive.Body.Steps)
		}
	}
	for _, price := range p.Prices {
		u.mentioned[price.Costs] = true
	}
	for _, sort := range p.Sorts {
		u.mentioned[sort.Leaders] = true
	}
	return u
}

func (u *usage) write(table *ir.Table) { u.mentioned[table], u.written[table] = true, true }

func (u *usage) pop() {
	last := len(u.scopes) - 1
	for _, rule := range u.scopes[last] {
		u.run[rule] = u.lastRun[rule.Ruleset] > u.since[rule]
		u.runAtTop[rule] = u.topRun[rule.Ruleset] > u.since[rule]
	}
	u.scopes = u.scopes[:last]
}

func (u *usage) command(command ir.Command) {
	switch c := command.(type) {
	case *ir.DeclareTable:
		if c.Table.Merge != nil {
			u.steps(c.Table.Merge.Steps)
		}
	case *ir.DeclareRule:
		last := len(u.scopes) - 1
		u.scopes[last], u.since[c.Rule] = append(u.scopes[last], c.Rule), u.clock
		u.query(c.Rule.Query)
		u.steps(c.Rule.Actions)
	case *ir.Do:
		u.steps(c.Steps)
	case *ir.Run:
		u.schedule(c.Schedule)
	case *ir.Check:
		u.query(c.Facts.Query)
	case *ir.Extract:
		u.steps(c.Root.Steps)
		if c.Variants != nil {
			u.steps(c.Variants.Steps)
		}
	case *ir.Output:
		u.exprs(c.Exprs)
	case *ir.Push:
		u.scopes = append(u.scopes, nil)
	case *ir.Pop:
		u.pop()
	case *ir.PrintSize:
		u.mentioned[c.Table] = true
	case *ir.PrintFunction:
		u.mentioned[c.Table] = true
	case *ir.Input:
		u.write(c.Table)
	case *ir.MultiExtract:
		u.exprs(c.Exprs)
	case *ir.KeepBest:
		u.exprs(c.Exprs)
	case *ir.PrintTableStats:
		u.mentioned[c.Table] = true
	}
}

func (u *usage) query(q ir.Query) {
	for nested := range q.Nested() {
		for _, atom := range nested.Atoms {
			u.mentioned[atom.Table] = true
		}
		for _, call := range nested.Calls {
			u.computed[call.Primitive.Output] = true
		}
	}
}

func (u *usage) exprs(exprs []ir.Expr) {
	for _, e := range exprs {
		u.steps(e.Steps)
	}
}

func (u *usage) steps(steps []ir.Step) {
	for _, step := range steps {
		switch {
		case step.Op == ir.OpSet && step.Table.Global: // defining a global is not using it
			u.written[step.Table] = true
		case step.Op == ir.OpConstruct, step.Op == ir.OpSet, step.Op == ir.OpAssign, step.Op == ir.OpSubsume:
			u.write(step.Table)
		default:
			u.mentioned[step.Table] = true
		}
	}
}

func (u *usage) schedule(s *ir.Schedule) {
	if s.Until != nil {
		u.query(s.Until.Query)
	}
	if s.Kind == ir.Iterate {
		for _, ruleset := range append([]*ir.Ruleset{s.Ruleset}, s.Ruleset.Members...) {
			u.lastRun[ruleset] = u.clock
			if len(u.scopes) == 1 {
				u.topRun[ruleset] = u.clock
			}
		}
	}
	for _, part := range s.Body {
		u.schedule(part)
	}
}
