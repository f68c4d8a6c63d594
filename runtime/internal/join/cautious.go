package join

import (
	"encoding/binary"
	"slices"
)

// This file makes a plan cautious. Before each step that can multiply the partial
// matches, what is left of the body is split into parts that share no unbound variable.
// A part with no wanted variable is only asked whether it has a solution. So are all but
// the next of the others, so that nothing is enumerated for a match that is bound to fail.
// Answers are remembered by key. This is Yannakakis's algorithm, run on demand.

// memory is what a cautious planner knows about the partial matches at its last step.
type memory struct {
	vouched []bool // by item: its part has a solution for every match
	// identity lists the registers that tell the matches apart.
	identity []Reg
	// kept is true for a register whose values give different results, whether or not it is carried.
	kept    []bool
	glanced map[int]int // by atom: by how many columns
}

// beginMemory prepares the planner of a whole body.
func (p *planner) beginMemory() {
	b := p.body
	p.parts, p.glanced = map[string]*part{}, map[int]int{}
	for item := len(b.Atoms); item < len(p.left); item++ {
		if p.left[item] && b.condition(item).Late {
			b.eachReg(item, func(reg Reg) { p.wanted[reg] = true })
		}
	}
	p.vouched, p.kept = make([]bool, len(p.left)), slices.Clone(p.wanted)
	for _, reg := range b.Determined {
		p.kept[reg] = true
	}
	for reg := range b.Regs {
		p.kept[reg] = p.kept[reg] || b.Distinct
	}
}

// identify notes that matches differ in the registers that are about to be bound, or ignored.
func (p *planner) identify(regs ...Reg) {
	for _, reg := range regs {
		if !p.bound[reg] {
			p.identity = append(p.identity, reg)
		}
	}
}

// piece is a part of what is left, before it has a pipeline.
type piece struct {
	items        []int
	key, unbound []Reg
}

// pieceOf returns the items that an item reaches through unbound variables, and marks them as seen.
func (p *planner) pieceOf(first int, seen []bool) piece {
	b, result := p.body, piece{items: []int{first}}
	met := make([]bool, b.Regs)
	seen[first] = true
	for i := 0; i < len(result.items); i++ {
		b.eachReg(result.items[i], func(reg Reg) {
			if met[reg] || b.ground[reg] {
				return
			}
			if met[reg] = true; p.bound[reg] {
				result.key = append(result.key, reg)
				return
			}
			result.unbound = append(result.unbound, reg)
			for _, item := range b.mentions[reg] {
				if p.isOpen(item) && !seen[item] {
					seen[item], result.items = true, append(result.items, item)
				}
			}
		})
	}
	slices.Sort(result.items)
	slices.Sort(result.key)
	slices.Sort(result.unbound)
	return result
}

// isOpen reports whether an item is left and belongs to some part. A late condition belongs to none.
func (p *planner) isOpen(item int) bool {
	return p.left[item] && (p.body.isAtom(item) || !p.body.condition(item).Late)
}

// outs returns the piece's variables that are needed at the end.
func (p *planner) outs(c piece) []Reg {
	return slices.DeleteFunc(slices.Clone(c.unbound), func(reg Reg) bool { return !p.wanted[reg] && !p.counts() })
}

// decompose takes one step towards expanding an atom, or expands it.
func (p *planner) decompose(atom int) {
	seen := make([]bool, len(p.left))
	next := p.pieceOf(atom, seen)
	outs := p.outs(next)
	if len(outs) == 0 && !p.endsAtFirstSolution(next) {
		p.require(next)
		return
	}
	for item := range p.left {
		if p.isOpen(item) && !seen[item] {
			p.require(p.pieceOf(item, seen))
		}
	}
	// Until a wanted variable is bound, going on with distinct matches is linear, and remembering their results is not.
	if p.pipeline.part != nil || p.style == frugal || !slices.ContainsFunc(p.carried, func(reg Reg) bool { return p.wanted[reg] }) {
		p.dropRepeats()
	}
	head := p.headOf(atom)
	if p.isFresh(next) || p.isSimple(next) && p.allKept(next.unbound) {
		p.vouch(next, false)
		p.glance(next, atom)
		p.expand(atom)
		return
	}
	// If the atom's variables are all kept, the rest can be enumerated for each of its
	// solutions in turn. What is remembered is then no larger than the atom's table.
	if p.allKept(head) && len(head) > 0 {
		outs = head
	}
	p.recall(next, outs, true)
}

// glance drops the matches for which some other atom of the piece has no row at all, before
// expanding the given one multiplies them. On a cycle, no part can be asked about that.
func (p *planner) glance(c piece, expanding int) {
	_, sides := p.sharedVariable(expanding)
	for _, atom := range c.items {
		if !p.body.isAtom(atom) || atom == expanding || slices.Contains(sides, atom) || !p.isNarrowed(atom) {
			continue
		}
		if by := p.access(atom); len(by.columns) > p.glanced[atom] {
			s := &step{kind: glance, access: by}
			p.glanced[atom] = len(by.columns)
			p.add(s)
			p.chargeProbes(&s.access)
		}
	}
}

// endsAtFirstSolution reports whether the piece is all that is left of a part which is
// only asked for existence, and need not be remembered. It is then searched in place.
func (p *planner) endsAtFirstSolution(c piece) bool {
	atoms := slices.DeleteFunc(slices.Clone(c.items), func(item int) bool { return !p.body.isAtom(item) })
	return p.pipeline.asksExistence() && len(atoms) == p.atomsLeft && p.isFresh(c)
}

// headOf returns the variables that expanding the atom would bind.
func (p *planner) headOf(atom int) (head []Reg) {
	if reg, atoms := p.sharedVariable(atom); len(atoms) > 1 {
		return []Reg{reg}
	}
	for _, reg := range p.body.Atoms[atom].Cols {
		if !p.bound[reg] && (p.kept[reg] || p.isShared(reg, atom)) && !slices.Contains(head, reg) {
			head = append(head, reg)
		}
	}
	return head
}

func (p *planner) allKept(regs []Reg) bool {
	return !slices.ContainsFunc(regs, func(reg Reg) bool { return !p.kept[reg] })
}

// isFresh reports whether no two matches have the same key for the piece, so that remembering it gains nothing.
func (p *planner) isFresh(c piece) bool {
	return !slices.ContainsFunc(p.identity, func(reg Reg) bool { return !slices.Contains(c.key, reg) })
}

// isSimple reports whether the piece is one atom whose rows an index finds exactly, with none to skip.
func (p *planner) isSimple(c piece) bool {
	if len(c.items) > 1 || len(c.key) == 0 {
		return false
	}
	rows := p.sizes.task.job.atoms[c.items[0]].indexes.Table
	return rows.States(p.body.Hide) == nil && len(p.filter(c.items[0], probe).repeats) == 0
}

func (p *planner) vouch(c piece, vouched bool) {
	for _, item := range c.items {
		p.vouched[item] = vouched
	}
}

// require drops the matches for which the piece has no solution. If nothing of it is wanted, it is then done.
func (p *planner) require(c piece) {
	done := len(p.outs(c)) == 0
	switch first := c.items[0]; {
	case p.vouched[first]:
		if done {
			p.removeAll(c)
		}
	case len(c.items) == 1 && p.hasKey(first):
		p.visit(first, lookup)
	case p.isSimple(c):
		s, rows := p.filter(first, probe), p.agreeing(first)
		if s.once = true; done {
			p.remove(first)
		}
		p.add(s)
		p.chargeVisit(s, rows)
	default:
		p.recall(c, nil, done)
	}
	p.vouch(c, true)
}

func (p *planner) removeAll(c piece) {
	for _, item := range c.items {
		p.remove(item)
	}
}

// recall adds a step that binds the outs from the piece's remembered solutions. With
// settle, the items of which nothing more is wanted are then done.
func (p *planner) recall(c piece, outs []Reg, settle bool) {
	s := &step{kind: recall, part: p.partFor(c, outs)}
	p.vouch(c, true)
	p.identify(outs...)
	for _, reg := range outs {
		p.bound[reg] = true
	}
	seen := make([]bool, len(p.left))
	for _, item := range c.items {
		if settle && !seen[item] {
			if rest := p.pieceOf(item, seen); len(p.outs(rest)) == 0 {
				p.removeAll(rest)
			}
		}
	}
	p.add(s)
	for i, reg := range outs {
		s.binds = append(s.binds, columnReg{i, reg})
		p.bind(reg, p.spreads[reg])
	}
	p.charge(p.rows, recallCost)
	p.rows *= p.solutions(s.part)
	p.charge(p.rows, rowCost)
}

// partFor plans the piece, unless another step has the same one.
func (p *planner) partFor(c piece, outs []Reg) *part {
	var name []byte
	for _, item := range c.items {
		name = binary.AppendUvarint(name, uint64(item)+1)
	}
	for _, regs := range [][]Reg{c.key, outs} {
		name = append(name, 0)
		for _, reg := range regs {
			name = binary.AppendUvarint(name, uint64(reg)+1)
		}
	}
	if known := p.parts[string(name)]; known != nil {
		return known
	}
	result := &part{name: string(name), items: c.items, key: c.key, outs: outs, memo: p.plan.parts}
	result.part, p.parts[string(name)] = result, result
	p.plan.parts++

	items := make([]bool, len(p.left))
	for _, item := range c.items {
		items[item] = true
	}
	inner := p.newPlanner(&result.pipeline, items, p.bound, append(slices.Clone(outs), p.body.keyReg()))
	inner.carried = append(slices.Clone(c.key), p.body.keyReg())
	inner.memory = memory{glanced: map[int]int{}, vouched: make([]bool, len(items)), identity: slices.Clone(c.key), kept: slices.Clone(inner.wanted)}
	for _, reg := range c.key {
		inner.kept[reg] = true
	}
	keys := min(p.rows, p.combinations(c.key))
	inner.rows = keys
	before := p.plan.cost
	inner.finish()
	if solutions := inner.rows / max(keys, leastRows); len(outs) == 0 && solutions > 1 {
		// The search ends at the first.
		least := float64(keys * float64(probeCost*len(result.steps)))
		p.plan.cost = before + min(p.plan.cost-before, least+(p.plan.cost-before)/solutions)
	}
	result.fanOut = min(inner.rows/max(keys, leastRows), p.combinations(outs))
	return result
}

// dropRepeats adds a distinct step if matches differ in a register that is finished with.
func (p *planner) dropRepeats() {
	if !slices.ContainsFunc(p.identity, func(reg Reg) bool { return !p.kept[reg] && !p.isLive(reg) }) {
		return
	}
	s := &step{kind: distinct, set: p.plan.sets}
	p.plan.sets++
	p.add(s)
	p.identity = slices.DeleteFunc(slices.Clone(s.carry), func(reg Reg) bool { return reg == p.body.keyReg() })
	if part := p.pipeline.part; part != nil {
		part.sets = append(part.sets, s.set)
		p.identity = append(p.identity, part.key...)
	} else {
		p.plan.serial = true
	}
	p.charge(p.rows, recallCost)
	p.rows = min(p.rows, p.combinations(slices.Compact(slices.Sorted(slices.Values(p.identity)))))
}
