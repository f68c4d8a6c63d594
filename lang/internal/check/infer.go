package check

import (
	"cmp"

	"github.com/joingen/joingen/internal/ir"
)

// cell is the sort of some expressions, in a union-find.
type cell struct {
	parent  *cell
	sort    *ir.Sort // nil while unknown
	broken  bool     // an error was reported, so it fits every sort
	waiting []*call  // to try again once sort is known
	// fallback is set if a numeral has this sort, which is then that one or a Go integer type.
	fallback *ir.Sort
}

func (c *cell) root() *cell {
	for c.parent != nil {
		if c.parent.parent != nil {
			c.parent = c.parent.parent
		}
		c = c.parent
	}
	return c
}

// solver propagates sorts. Like egglog it never searches: a call waits until
// just one of its overloads fits.
type solver struct {
	calls []*call
	queue []*call

	numerals []*expr
	fallen   int // how many of them are known to have a sort
}

func (s *solver) wake(c *cell) {
	for _, waiter := range c.waiting {
		if !waiter.queued && !waiter.settled {
			waiter.queued = true
			s.queue = append(s.queue, waiter)
		}
	}
	c.waiting = nil
}

// require reports whether e can have sort, and gives it that sort if so.
func (s *solver) require(e *expr, sort *ir.Sort) bool {
	c := e.cell.root()
	if c.sort == nil && !c.broken {
		if c.sort = sort; !c.admits(sort) {
			c.sort = c.fallback
		}
		s.wake(c)
	}
	return c.broken || c.sort == sort
}

// unify reports whether a and b can have one sort, and makes it so.
func (s *solver) unify(a, b *cell) bool {
	a, b = a.root(), b.root()
	if a == b {
		return true
	}
	for _, pair := range [][2]*cell{{a, b}, {b, a}} {
		if open, other := pair[0], pair[1]; open.sort == nil && !open.admits(other.sort) {
			open.sort = open.fallback
			s.wake(open)
		}
	}
	if a.sort != nil && b.sort != nil {
		return a.sort == b.sort || a.broken || b.broken
	}
	if b.sort != nil || a.sort == nil && len(b.waiting) > len(a.waiting) {
		a, b = b, a
	}
	b.parent = a
	a.broken, a.fallback = a.broken || b.broken, cmp.Or(a.fallback, b.fallback)
	a.waiting = append(a.waiting, b.waiting...)
	if a.sort != nil {
		s.wake(a)
	}
	return true
}

// solve finishes inference, and reports whether the whole problem is free of errors.
func (p *problem) solve() bool {
	for open := true; open; open = p.fallBack() {
		for len(p.queue) > 0 {
			next := p.queue[0]
			p.queue, next.queued = p.queue[1:], false
			p.narrow(next)
		}
	}
	p.settleNumerals()
	for _, union := range p.unions {
		p.checkUnion(union)
	}
	if p.failures == p.failuresBefore {
		p.reportUnknown()
	}
	return p.failures == p.failuresBefore
}

// reportUnknown blames one place for the sorts that are still unknown: a
// variable that no open call computes, or else the innermost open call.
func (p *problem) reportUnknown() {
	computed := map[*cell]bool{}
	for _, c := range p.calls {
		if !c.settled {
			computed[c.expr.cell.root()] = true
		}
	}
	for _, v := range p.queryVariables {
		if v.root().sort == nil && !computed[v.root()] && v.node.Head() == "" {
			p.errorf(v.node, "cannot infer the sort of %s", v.node.Text).
				WithHint("a variable must occur in a table call, or equal something that has a value")
			return
		}
	}
	for _, c := range p.calls {
		if !c.settled {
			p.ambiguous(c)
			return
		}
	}
}
