package derive

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// pass is the state of a Step. That is one iteration, unless it changes nothing while rules wait: they then go on at once.
type pass struct {
	running, chosen []engine.RuleID
	turns           []turn // by rule
	held            []*unit
}

// turn says how far a rule has got in the current Step.
type turn uint8

const (
	due turn = iota
	waiting
	done // it has had an iteration in which nothing changed
)

// Step is part of [engine.Deriver].
func (d *deriver) Step(running, chosen []engine.RuleID, scheduler engine.Scheduler) (updated bool) {
	db, p, o := d.db, &d.pass, d.orderOf(running)
	updated = d.emptyUnwritten()
	if p.held = p.held[:0]; o.waits {
		d.holdAll(o)
	}
	for i := 0; !o.waits && i < len(o.units); i++ {
		updated = d.start(&o.units[i]) || updated
	}
	for first, rows := true, db.Rows(); ; first = false {
		if o.waits {
			released, changed := d.release(first)
			if updated = updated || changed; !first && !released {
				return updated
			}
		}
		if d.hasEnded(o) {
			return updated
		}
		if updated = db.Iterate(d.due(chosen, first), scheduler) || updated; d.hasEnded(o) || updated {
			return updated
		}
		if db.Rows() != rows { // a delete is no update, but what it sets off will be
			return slices.ContainsFunc(o.units, d.isPending)
		}
		if len(p.held) == 0 {
			return false
		}
		d.markDone(o)
	}
}

func (d *deriver) holdAll(o *order) {
	p := &d.pass
	for _, rule := range o.running {
		p.turns[rule] = due
	}
	for i := range o.units {
		p.held = append(p.held, &o.units[i])
		d.setTurn(&o.units[i], waiting)
	}
}

func (d *deriver) setTurn(u *unit, t turn) {
	for _, rule := range u.rules {
		d.pass.turns[rule] = t
	}
}

// due returns those of the rules whose turn it is.
func (d *deriver) due(rules []engine.RuleID, first bool) []engine.RuleID {
	p := &d.pass
	if first && len(p.held) == 0 {
		return rules
	}
	p.chosen = slices.DeleteFunc(append(p.chosen[:0], rules...), func(rule engine.RuleID) bool { return p.turns[rule] != due })
	return p.chosen
}

func (d *deriver) markDone(o *order) {
	finish := func(rules []engine.RuleID) {
		for _, rule := range rules {
			if d.pass.turns[rule] == due {
				d.pass.turns[rule] = done
			}
		}
	}
	finish(o.running)
	for _, u := range o.units {
		finish(u.rules)
	}
}

// release lets the units go that need wait no longer, and reports whether there were any and whether the graph changed.
func (d *deriver) release(first bool) (released, changed bool) {
	p, before := &d.pass, len(d.pass.held)
	p.held = slices.DeleteFunc(p.held, func(u *unit) bool {
		if slices.ContainsFunc(u.blockers, d.isBusy) {
			return false
		}
		d.setTurn(u, due)
		changed = d.start(u) || changed
		return true
	})
	if len(p.held) == before && !first {
		if i := d.breakTie(); i >= 0 {
			d.setTurn(p.held[i], due)
			changed = d.start(p.held[i])
			p.held = slices.Delete(p.held, i, i+1)
		}
	}
	return len(p.held) < before, changed
}

// breakTie picks a unit to go first among those that only wait for each other, which unions can bring about.
// One that another leads to, and that does not lead back, has more blockers. It returns -1 if there is none.
func (d *deriver) breakTie() int {
	best := -1
	for i, u := range d.pass.held {
		// A rule that is busy after its turn is one that a scheduler holds back.
		banned := slices.ContainsFunc(u.blockers, func(rule engine.RuleID) bool { return d.pass.turns[rule] != waiting && d.isBusy(rule) })
		if !banned && d.hasWork(u) && (best < 0 || len(u.blockers) < len(d.pass.held[best].blockers)) {
			best = i
		}
	}
	return best
}

// isBusy reports whether a running rule can still change anything.
func (d *deriver) isBusy(rule engine.RuleID) bool {
	if s := d.owners[rule]; s != nil && s.needsRepair() {
		return true
	}
	return d.db.HasWork(rule) && (d.pass.turns[rule] != done || !d.db.Naive(rule))
}

func (d *deriver) hasWork(u *unit) bool { return slices.ContainsFunc(u.rules, d.isBusy) }

// isPending reports whether a unit has work that the engine does not know of.
func (d *deriver) isPending(u unit) bool {
	return u.stratum != nil && u.stratum.needsRepair() || len(u.blockers) > 0 && d.pass.turns[u.rules[0]] == waiting && d.hasWork(&u)
}

// start readies a unit for its turn, and reports whether that changed the graph.
func (d *deriver) start(u *unit) (changed bool) {
	s := u.stratum
	if s == nil || len(s.Tables) == 0 {
		return false
	}
	if marks, sound := marksOf(d.db, s.Watch); sound && !s.hasGrownInside(marks) {
		s.seeInputs(marks)
	} else if !d.isOver() {
		changed = d.restore(s)
	}
	// The matches of a rule are found in the iteration in which it applies them.
	if len(s.Feeds) > 0 && !d.isOver() && d.db.HasWork(s.Rules[0]) {
		d.db.Rules[s.Rules[0]].Active = true
		changed = d.db.Iterate(s.Rules, nil) || changed
		d.db.Bill(s.Rules[0], s.Feeds[0])
	}
	return changed
}

func (d *deriver) isOver() bool {
	ended, _ := d.db.Ended()
	return ended
}

// hasEnded is isOver at the end of a Step. An error has then cost some rule the rest of its matches.
func (d *deriver) hasEnded(o *order) bool {
	ended, err := d.db.Ended()
	if err != nil && err.Cause == nil {
		for _, u := range o.units {
			if u.stratum != nil {
				u.stratum.spoil()
			}
		}
	}
	return ended
}

// Backlog serves package nomatch. It reports whether a rule has work, and the rules that it waited for in the last Step.
func (d *deriver) Backlog(rule engine.RuleID) (busy bool, awaited []engine.RuleID) {
	matcher := rule
	for i := range d.strata {
		if s := &d.strata[i]; slices.Contains(s.Feeds, rule) {
			matcher = s.Rules[0]
		}
	}
	for _, u := range d.pass.held {
		if slices.Contains(u.rules, matcher) {
			awaited = slices.DeleteFunc(slices.Clone(u.blockers), func(blocker engine.RuleID) bool { return !d.isBusy(blocker) })
		}
	}
	return d.isBusy(matcher) || d.isBusy(rule), awaited
}
