package proof

import (
	"slices"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/why"
)

// hop is a step of a chain whose conditions are not explained yet.
type hop struct {
	from, to *node
	cause    journal.Cause // its rule is journal.Commit for congruence
	by       *match
	merged   []*record // in place of by: the rows whose :merge made the union
	reversed bool
	deleted  bool
}

func congruence(from, to *node, at journal.Time) hop {
	return hop{from: from, to: to, cause: journal.Cause{Time: at, Rule: journal.Commit}}
}

func (h hop) isCongruence() bool { return h.cause.Rule == journal.Commit && h.merged == nil }

func (h hop) reverse() hop {
	h.from, h.to, h.reversed = h.to, h.from, !h.reversed
	return h
}

// equal explains why two terms were equal at a time. It returns nil if they are the same.
func (x *explainer) equal(a, b *node, at journal.Time) (e *why.Explanation) {
	if a.term == b.term {
		return nil
	}
	if known := x.equalities[[2]*why.Term{a.term, b.term}]; known != nil {
		return known
	}
	if x.open[[2]*node{a, b}] || a.word == search.Free || b.word == search.Free {
		return x.unrecorded(a.term, b.term)
	}
	x.open[[2]*node{a, b}] = true
	defer delete(x.open, [2]*node{a, b})
	x.deeper(func() {
		if !x.isClass(a.sort) {
			e = x.step(congruence(a, b, at))
			return
		}
		var steps []*why.Explanation
		for _, h := range shorten(x.connect(nil, a, b)) {
			steps = appendSteps(steps, x.step(h))
		}
		if e = steps[0]; len(steps) > 1 {
			e = x.first(&why.Explanation{Term: a.term, Equals: b.term, By: why.ByChain, Because: steps})
		}
	})
	return e
}

// first returns the first explanation to be finished for an equality, so that none has itself among its reasons.
func (x *explainer) first(e *why.Explanation) *why.Explanation {
	claim := [2]*why.Term{e.Term, e.Equals}
	if x.equalities[claim] == nil {
		x.equalities[claim] = e
	}
	return x.equalities[claim]
}

func appendSteps(steps []*why.Explanation, e *why.Explanation) []*why.Explanation {
	switch {
	case e == nil:
		return steps
	case e.By == why.ByChain:
		return append(steps, e.Because...)
	}
	return append(steps, e)
}

func (x *explainer) appendEqualities(because []*why.Explanation, from, to []*node, at journal.Time) []*why.Explanation {
	for i := range from {
		if e := x.equal(from[i], to[i], at); e != nil && !slices.Contains(because, e) {
			because = append(because, e)
		}
	}
	return because
}

func (x *explainer) step(h hop) *why.Explanation {
	if known := x.equalities[[2]*why.Term{h.from.term, h.to.term}]; known != nil {
		return known
	}
	e := &why.Explanation{Term: h.from.term, Equals: h.to.term, By: why.ByCongruence, Deleted: h.deleted}
	switch kind := x.program.Sorts[h.from.sort].Kind; {
	case h.merged != nil:
		e.By, e.Pos, e.Because = why.ByMerge, h.merged[0].def.Pos, []*why.Explanation{x.written(h.merged[0]), x.written(h.merged[1])}
	case !h.isCongruence():
		e.Reversed = h.reversed && h.cause.Rule != journal.Unknown
		x.attribute(e, h.cause, h.by, false, h.from, h.to)
	case kind == engine.Set || kind == engine.MultiSet || kind == engine.Map:
		_, pairs := x.gather(slices.Concat(h.from.args, h.to.args), h.cause.Time, false)
		for _, pair := range pairs {
			e.Because = append(e.Because, x.equal(pair[0], pair[1], h.cause.Time))
		}
	default:
		e.Because = x.appendEqualities(nil, h.from.args, h.to.args, h.cause.Time)
	}
	return x.first(e)
}

// connect appends hops from a to b. The union that joined their classes is one, and both its ends were joined to them before.
func (x *explainer) connect(hops []hop, a, b *node) []hop {
	hops, a = x.climb(hops, a)
	back, b := x.climb(nil, b)
	if a.word != b.word {
		h := hop{from: a, to: b, cause: journal.Cause{Rule: journal.Unknown}}
		union, joined := x.Joined(a.word, b.word)
		if !joined {
			hops = append(hops, h)
		} else {
			if h = x.union(a.sort, union); x.Leader(h.from.word, union) != x.Leader(a.word, union) {
				h = h.reverse()
			}
			x.deeper(func() { hops = x.connect(append(x.connect(hops, a, h.from), h), h.to, b) })
		}
	}
	for _, h := range slices.Backward(back) {
		hops = append(hops, h.reverse())
	}
	return hops
}

// climb appends hops from a term to one that an id was made for, which it returns.
func (x *explainer) climb(hops []hop, n *node) ([]hop, *node) {
	for n.row.log != nil {
		r := x.record(n.row)
		if hops = append(hops, congruence(n, r.self, n.at)); r.given == nil {
			return hops, r.self
		}
		hops, n = append(hops, hop{from: r.self, to: r.given, cause: r.cause(), by: r.by, reversed: true}), r.given
	}
	return hops, n
}

// shorten drops the loops from a path, and joins neighbouring congruences.
func shorten(hops []hop) (path []hop) {
	reached := map[*why.Term]int{hops[0].from.term: 0} // after how many hops
	cut := func(n int) {
		for _, h := range path[n:] {
			delete(reached, h.to.term)
		}
		path = path[:n]
	}
	for _, h := range hops {
		if n, loops := reached[h.to.term]; loops {
			cut(n)
			continue
		}
		if last := len(path) - 1; last >= 0 && path[last].isCongruence() && h.isCongruence() {
			h.from, h.deleted = path[last].from, h.deleted || path[last].deleted
			h.cause.Unions = max(h.cause.Unions, path[last].cause.Unions)
			cut(last)
		}
		path = append(path, h)
		reached[h.to.term] = len(path)
	}
	return path
}

// union returns the hop that a union stands for.
func (x *explainer) union(sort engine.SortID, union uint32) hop {
	ids, h := x.Unions.Row(union), hop{cause: x.Unions.Cause(union)}
	joins := func(a, b uint32) bool {
		a, b = x.Leader(a, union), x.Leader(b, union)
		return a == ids[0] && b == ids[1] || a == ids[1] && b == ids[0]
	}
	if h.isCongruence() {
		if a, b, found := x.congruent(sort, union, h.cause.Time); found {
			h.from, h.to, h.deleted = x.record(a).self, x.record(b).self, x.isDeleted(a) || x.isDeleted(b)
			return h
		}
		if x.findMerger(&h, sort, union) {
			return h
		}
		h.cause.Rule = journal.Unknown
	}
	step := -1
	h.by = x.findCause(h.cause, func(m *match) bool {
		for step = range m.steps {
			if a := &m.steps[step]; m.clause.Steps[step].Op == clause.Union && joins(a.words[0], a.words[1]) || x.assigns(m, step, joins) {
				return true
			}
		}
		step = -1
		return m.opaque
	})
	if h.by == nil || step < 0 {
		if h.cause.Rule == journal.Caller {
			ids = h.cause.Frame
		}
		if h.from, h.to = x.ofID(sort, ids[0]), x.ofID(sort, ids[1]); h.by != nil {
			x.useKnownSides(&h, union)
		}
		return h
	}
	args := x.operands(h.by, step)
	if last := len(args) - 1; h.by.clause.Steps[step].Op == clause.Set {
		h.from, h.to = args[last], x.applied(h.by.steps[step].row, args[:last], h.cause.Time)
	} else {
		h.from, h.to = args[0], args[1]
	}
	return h
}

// assigns reports whether a step puts a constructor's row in a class, and so joins it with the one that the row had.
func (x *explainer) assigns(m *match, step int, joins func(a, b uint32) bool) bool {
	a, stored := &m.steps[step], search.Free
	if m.clause.Steps[step].Op != clause.Set || !makesIDs(&x.program.Tables[a.table]) {
		return false
	}
	x.lookUp(x.searcher(after(m.at), true), a, &stored)
	return joins(stored, a.words[len(a.words)-1])
}

// congruent finds two rows with equal keys, one in each of the classes that a union joined.
func (x *explainer) congruent(sort engine.SortID, union uint32, at journal.Time) (a, b entry, found bool) {
	keys, classes := x.past(after(at)), x.past(journal.Time{Epoch: at.Epoch + 1, Unions: union})
	small, large := x.Unions.Row(union)[0], x.Unions.Row(union)[1]
	for limit := 1; ; limit *= 4 {
		if _, few := classes.Spellings(sort, small, limit); few {
			break
		}
		small, large = large, small
	}
	for _, table := range x.constructorsOf(sort) {
		rows := keys.Rows(table)
		output := len(rows.Def.Inputs)
		for _, row := range rows.Find(x.program, classes, append(slices.Repeat([]uint32{search.Free}, output), small)) {
			for _, twin := range rows.Find(x.program, keys, keys.CanonicalRow(table, rows.Row(row)[:output])) {
				if x.Leader(rows.Row(twin)[output], union) == large {
					return x.rowOf(table, row), x.rowOf(table, twin), true
				}
			}
		}
	}
	return entry{}, entry{}, false
}
