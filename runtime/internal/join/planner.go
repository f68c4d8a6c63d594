package join

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/trie"
)

// planner lays out one pipeline, a step at a time. It always takes next the atom
// that it expects to leave the fewest partial matches.
type planner struct {
	*draft
	pipeline *pipeline

	left      []bool // by item
	atomsLeft int
	bound     []bool    // by register
	wanted    []bool    // by register: needed at the end
	uses      []int32   // by register: its places in the items left
	carried   []Reg     // bound and still needed
	fanOuts   []float64 // by atom, or zero if it must be worked out again
	rows      float64   // partial matches so far, by estimate

	memory // of a cautious plan
}

// draft is what the planners of a plan and of its parts share.
type draft struct {
	body *Body
	plan *plan
	// sizes is nil if the plan is to follow from the body alone.
	sizes *sizes
	style style
	// passes says, for each of the first choices among atoms that multiply matches, how many of the best to pass over.
	passes  []int
	choices int
	spreads []float64 // by register: how many values it takes
	parts   map[string]*part
}

// style is how much a plan remembers.
type style uint8

const (
	plain    style = iota
	cautious       // each part is solved once for each key
	frugal         // also, partial matches that have become equal go on as one
)

// intersectFromRows is the fan-out below which a plain plan visits rows and looks each up.
const intersectFromRows = 4

// newPlan starts a plan. Its planner adds the further steps.
func (d *draft) newPlan(first int) *planner {
	b := d.body
	d.plan = &plan{start: first}
	if d.sizes != nil {
		d.spreads = make([]float64, b.Regs)
	}
	p := d.newPlanner(&d.plan.pipeline, slices.Clone(b.free), b.ground, b.Frame)
	if d.style != plain {
		p.beginMemory()
	}
	if first >= 0 {
		p.visit(first, start)
		d.plan.starts = p.rows
	}
	return p
}

func (d *draft) newPlanner(line *pipeline, items, bound []bool, wanted []Reg) *planner {
	b := d.body
	p := &planner{
		draft: d, pipeline: line, left: items, bound: slices.Clone(bound), rows: 1,
		wanted: make([]bool, b.Regs+1), uses: make([]int32, b.Regs+1), fanOuts: make([]float64, len(b.Atoms)),
	}
	for item, isLeft := range items {
		if isLeft {
			b.eachReg(item, func(reg Reg) { p.uses[reg]++ })
			if b.isAtom(item) {
				p.atomsLeft++
			}
		}
	}
	for _, reg := range wanted {
		p.wanted[reg] = true
	}
	return p
}

func (p *planner) finished() bool {
	steps := p.pipeline.steps
	return len(steps) > 0 && steps[len(steps)-1].kind == end
}

func (p *planner) finish() {
	for !p.finished() {
		p.advance()
	}
}

// advance adds at least one step.
func (p *planner) advance() {
	for before := len(p.pipeline.steps); len(p.pipeline.steps) == before; {
		if item := p.readyCondition(); item >= 0 {
			p.test(item)
		} else if p.atomsLeft == 0 {
			p.end()
		} else if atom := p.nextAtom(); p.hasKey(atom) {
			p.visit(atom, lookup)
		} else if p.style != plain {
			p.decompose(atom)
		} else {
			p.expand(atom)
		}
	}
}

func (p *planner) readyCondition() int {
	late := -1
	for item := len(p.body.Atoms); item < len(p.left); item++ {
		switch c := p.body.condition(item); {
		case !p.left[item] || !p.allBound(c.Args) || c.Dear && p.atomsLeft > 0 && p.hasKey(p.leastFanOut(nil)):
		case !c.Late:
			return item
		case late < 0 && p.atomsLeft == 0:
			late = item
		}
	}
	return late
}

func (p *planner) allBound(regs []Reg) bool {
	return !slices.ContainsFunc(regs, func(reg Reg) bool { return !p.bound[reg] })
}

func (p *planner) hasKey(atom int) bool {
	a := &p.body.Atoms[atom]
	return p.allBound(a.Cols[:a.Keys])
}

// isNarrowed reports whether the match so far says anything about an atom.
func (p *planner) isNarrowed(atom int) bool {
	return slices.ContainsFunc(p.body.Atoms[atom].Cols, func(reg Reg) bool { return p.bound[reg] && !p.body.ground[reg] })
}

// nextAtom returns the atom with the least fan-out, or the one that the passes ask for.
func (p *planner) nextAtom() int {
	best := p.leastFanOut(nil)
	if p.fanOut(best) <= 1 || p.atomsLeft == 1 {
		return best
	}
	if p.choices++; p.choices <= len(p.passes) {
		var passed []int
		for range min(p.passes[p.choices-1], p.atomsLeft-1) {
			passed = append(passed, best)
			best = p.leastFanOut(passed)
		}
	}
	return best
}

func (p *planner) leastFanOut(except []int) int {
	best, least := -1, 0.0
	for atom := range p.body.Atoms {
		if p.left[atom] && !slices.Contains(except, atom) {
			if rows := p.fanOut(atom); best < 0 || rows < least {
				best, least = atom, rows
			}
		}
	}
	return best
}

// expand goes on from an atom: by its rows or, where a cycle closes, by one of its variables.
func (p *planner) expand(atom int) {
	if reg, atoms := p.sharedVariable(atom); len(atoms) > 1 && (p.style != plain || p.sizes != nil && p.fanOut(atom) > intersectFromRows) {
		p.intersect(reg, atoms)
	} else {
		p.visit(atom, probe)
	}
}

// sharedVariable finds the atom's unbound variable that the most narrowed atoms have, and those atoms.
func (p *planner) sharedVariable(atom int) (shared Reg, most []int) {
	if !p.isNarrowed(atom) {
		return 0, nil
	}
	for _, reg := range p.body.Atoms[atom].Cols {
		if p.bound[reg] || p.uses[reg] < 2 {
			continue
		}
		atoms := []int{atom}
		for _, item := range p.body.mentions[reg] {
			if p.left[item] && p.body.isAtom(item) && p.isNarrowed(item) && !slices.Contains(atoms, item) {
				atoms = append(atoms, item)
			}
		}
		if len(atoms) > len(most) {
			shared, most = reg, atoms
		}
	}
	return shared, most
}

// access picks the bound columns to probe an atom by.
func (p *planner) access(atom int) access {
	return p.body.access(atom, p.bound)
}

func (b *Body) access(atom int, bound []bool) access {
	result, a := access{atom: atom}, &b.Atoms[atom]
	for _, c := range a.By {
		if bound[a.Cols[c]] {
			result.columns, result.values = append(result.columns, int(c)), append(result.values, a.Cols[c])
		}
	}
	return result
}

// filter returns a step that finds the atom's rows which agree with the match so far.
func (p *planner) filter(atom int, kind stepKind) *step {
	a, s := &p.body.Atoms[atom], &step{kind: kind, access: access{atom: atom}}
	from, exact := 0, -1 // the columns before from, and that one, need no check
	switch {
	case kind == lookup:
		s.values, from = a.Cols[:a.Keys], a.Keys
	case kind == probe && !p.isNarrowed(atom):
		s.kind = cross
	case kind == probe:
		s.access = p.access(atom)
		exact = s.columns[0]
	}
	for c := from; c < len(a.Cols); c++ {
		if reg := a.Cols[c]; p.bound[reg] && c != exact {
			s.checks = append(s.checks, columnReg{c, reg})
		} else if first := slices.Index(a.Cols, reg); !p.bound[reg] && first < c {
			s.repeats = append(s.repeats, [2]int{c, first})
		}
	}
	return s
}

// visit adds the step that matches an atom.
func (p *planner) visit(atom int, kind stepKind) {
	a, s, rows := &p.body.Atoms[atom], p.filter(atom, kind), p.agreeing(atom)
	p.remove(atom)
	for c, reg := range a.Cols {
		if !p.bound[reg] && p.isLive(reg) && slices.Index(a.Cols, reg) == c {
			s.binds = append(s.binds, columnReg{c, reg})
		}
	}
	s.once = s.kind == probe && len(s.binds) == 0 && !p.counts()
	if p.style == plain && kind == probe && !s.once && p.atomsLeft > 0 {
		if s.expected = 1; p.sizes != nil {
			s.expected = max(1, rows)
		}
	}
	if p.style != plain && !s.once {
		p.identify(a.Cols[:a.Keys]...)
	}
	p.add(s)
	for _, bind := range s.binds {
		p.bind(bind.reg, p.spread(atom, bind.column))
	}
	p.chargeVisit(s, rows)
}

// counts reports whether rows that bind nothing must still be visited one by one.
func (p *planner) counts() bool { return p.body.Counted && p.pipeline.part == nil }

func (p *planner) intersect(reg Reg, atoms []int) {
	s := &step{kind: intersect, reg: reg}
	for _, atom := range atoms {
		cols := p.body.Atoms[atom].Cols
		s.sides = append(s.sides, side{access: p.access(atom), column: slices.Index(cols, reg), settled: len(cols) == 2, few: trie.Small})
	}
	spread := p.chargeIntersection(s)
	for _, side := range s.sides {
		if side.settled {
			p.remove(side.atom)
		}
	}
	if p.style != plain {
		p.identify(reg)
	}
	p.add(s)
	p.bind(reg, spread)
}

func (p *planner) test(item int) {
	c := p.body.condition(item)
	s := &step{kind: test, item: item, condition: c, compare: c.Result && p.bound[c.Out]}
	p.plan.serial = p.plan.serial || c.Interns && p.pipeline.part != nil
	p.remove(item)
	p.add(s)
	p.charge(p.rows, conditionCost)
	if c.Result && !s.compare {
		p.bind(c.Out, p.rows)
	} else {
		p.rows *= passingShare
	}
}

func (p *planner) end() {
	if part := p.pipeline.part; part != nil && len(part.outs) > 0 {
		p.dropRepeats()
	} else if part == nil {
		p.plan.frames, p.plan.unfinished = p.rows, nil
		p.charge(p.rows, frameCost)
	}
	p.add(&step{kind: end})
}

func (p *planner) isLive(reg Reg) bool { return p.uses[reg] > 0 || p.wanted[reg] }

func (p *planner) remove(item int) {
	p.left[item] = false
	p.body.eachReg(item, func(reg Reg) { p.uses[reg]-- })
	if p.body.isAtom(item) {
		p.atomsLeft--
	}
}

// add appends a step, after its items are removed and before its registers are bound.
func (p *planner) add(s *step) {
	s.needs = p.carried
	// Steps share the list until a register drops out of it.
	if dead := func(reg Reg) bool { return !p.isLive(reg) }; slices.ContainsFunc(p.carried, dead) {
		p.carried = slices.DeleteFunc(slices.Clone(p.carried), dead)
	}
	s.carry = p.carried
	p.pipeline.steps = append(p.pipeline.steps, s)
}

func (p *planner) bind(reg Reg, spread float64) {
	p.bound[reg], p.carried = true, append(p.carried, reg)
	if p.sizes != nil {
		p.spreads[reg] = spread
	}
	for _, item := range p.body.mentions[reg] {
		if p.body.isAtom(item) {
			p.fanOuts[item] = 0
		}
	}
}
