package join

import (
	"cmp"
	"slices"
)

// This file is the quickest way out of a wrong estimate. When a step of a plain plan finds
// far more rows than were expected, it counts those of the other atoms for the same batch.
// A match for which one of them has none is dropped. If one has far fewer for the rest,
// they go on in another plan, which has taken that atom instead.

// detour is an atom that could take a step's place.
type detour struct {
	access       // without columns if the match so far does not narrow the atom
	plan   *plan // made when the detour is first taken
}

const (
	// A step is surprised by so many times the rows expected, and a few more.
	surpriseFactor, surpriseRows = 2, 8
	// maxDetourSteps bounds the steps that a plan's detours keep, since a long body has too many orders.
	maxDetourSteps = 1 << 14
	// A table may be indexed just to count rows if it is small, or not much larger than the surprise.
	smallTableRows, indexPerSurprise = 1 << 15, 16
)

// takeDetour is asked by a step that has found so many rows. It reports whether the batch has been dealt with.
func (o *output) takeDetour(rows int) bool {
	w, s, matches := o.w, o.step, o.in.n
	if s.expected == 0 || o.detoured || float64(rows) <= float64(surpriseFactor*s.expected*float64(matches))+surpriseRows {
		return false
	}
	if s.detours == nil {
		if !w.mayPlan() {
			return true
		}
		s.detours = o.pipeline.replay(w.body, o.at).detours(s.atom)
	}
	var best *detour
	for i, fewest := 0, rows/surpriseFactor; i < len(s.detours) && fewest > o.in.n; i++ {
		before := o.in.n
		count := o.count(&s.detours[i].access, rows)
		if fewest = int(int64(fewest) * int64(o.in.n) / int64(before)); count <= fewest {
			best, fewest = &s.detours[i], count
		}
	}
	switch {
	case o.in.n == 0:
	case best == nil && o.in.n == matches:
		return false
	case best == nil:
		w.runFrom(o.pipeline, o.at, o.in, true)
	case best.plan != nil:
		w.runFrom(&best.plan.pipeline, o.at, o.in, true)
	case w.mayPlan():
		p := o.pipeline.replay(w.body, o.at)
		p.visit(best.atom, probe)
		p.plan.unfinished, best.plan = p, p.plan
		w.task.plan.detourSteps += len(w.body.Atoms)
		w.runFrom(&best.plan.pipeline, o.at, o.in, true)
	}
	return true
}

// count drops the inputs for which an atom has no row, and returns how many it has for the
// others. If finding out would cost too much, it returns the number to beat.
func (o *output) count(by *access, toBeat int) (rows int) {
	w := o.w
	if len(by.columns) == 0 {
		return int(min(crossRows(float64(w.task.countOf(by.atom)))*float64(o.in.n), float64(toBeat)))
	}
	if size := int(o.table(by.atom).Visible()); size > smallTableRows && size/indexPerSurprise > toBeat {
		return toBeat
	}
	w.spend(o.pipeline, o.in.n)
	words, columns := w.words.top, w.columns.top
	alive, n := w.words.push(o.in.n), 0
	for i, list := range o.narrow(by) {
		alive[n] = uint32(i)
		rows, n = rows+len(list), n+min(len(list), 1)
	}
	if n < o.in.n {
		for _, reg := range o.step.needs {
			gather(o.in.cols[reg], o.in.cols[reg], alive[:n])
		}
		o.in.n = n
	}
	w.words.top, w.columns.top = words, columns
	return rows
}

// replay returns a planner that has taken the same steps up to the given one. It goes on by guesses.
func (p *pipeline) replay(b *Body, steps int) *planner {
	again := (&draft{body: b}).newPlan(p.steps[0].atom)
	for _, s := range p.steps[1:steps] {
		switch s.kind {
		case test:
			again.test(s.item)
		case intersect:
			again.intersect(s.reg, s.atoms(b))
		case lookup:
			again.visit(s.atom, lookup)
		default:
			again.visit(s.atom, probe)
		}
	}
	return again
}

// detours returns the atoms left other than the given one, the most promising first.
func (p *planner) detours(except int) []detour {
	detours := []detour{}
	for atom := range p.body.Atoms {
		if d := (detour{access: access{atom: atom}}); p.left[atom] && atom != except {
			if p.isNarrowed(atom) {
				d.access = p.access(atom)
			}
			detours = append(detours, d)
		}
	}
	slices.SortStableFunc(detours, func(a, b detour) int { return cmp.Compare(p.fanOut(a.atom), p.fanOut(b.atom)) })
	return detours
}
