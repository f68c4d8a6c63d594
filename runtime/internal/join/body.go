// Package join finds the matches of rule bodies. The generator has decided all
// that does not depend on the sizes of tables, and describes it in a Body. This
// package puts the body's steps in order, and passes batches of partial matches
// through them. What a step does to each row is a table's stamped kernel or a
// generated Condition.
//
// A plan is plain at first: it remembers nothing, which is fastest on most data.
// It has a budget of rows, and if it runs over, it is replaced. The last resort is
// a cautious plan, which solves each part of the body once for each value of the
// variables that the part depends on.
//
// Budgets count rows, never time, so matches come in the same order on every run
// and at every thread count.
package join

import "github.com/joingen/joingen/runtime/internal/table"

// Reg numbers a register: a constant or a variable of a body.
type Reg = uint32

// Body is a conjunction of atoms and conditions. Together they are its items, numbered atoms first.
type Body struct {
	Regs       int
	Constants  []uint32 // of the first registers
	Atoms      []Atom
	Conditions []Condition
	// Ground lists the items that depend on constants alone, in the order to run them.
	Ground []int
	// Frame lists the registers that make up a match. Unless the body is Distinct, Determined has those that follow from them.
	Frame, Determined []Reg
	// Counted means that matches with equal frames must each be reported.
	Counted bool
	// Distinct means that no frame is a needless repeat: the body is Counted, or all its variables are determined.
	Distinct bool
	// Keyed means that every plan starts from the first atom.
	Keyed bool
	// Hide is the first state in which a row does not match.
	Hide table.State

	ground   []bool        // by register, and one more for keyReg
	free     []bool        // by item: it is not ground
	mentions [][]int       // by register: the free items that have it, once for each place
	loops    int           // the number of free atoms
	guessed  []*plan       // for small tasks, by starting atom. They follow from the body alone.
	learnt   map[int]*plan // in place of those that ran over their budgets
}

// Atom matches a row.
type Atom struct {
	Table table.ID
	Cols  []Reg
	Keys  int // how many of them make up the table's key
	// By lists the columns that another item or a constant can bind, the best to probe by first.
	By []uint8
	// Class means that the last column is an e-class, of which each has few rows.
	Class bool

	byConstants *access
}

// Condition applies primitives to the Args. If it has a Result, that binds Out or must equal it.
type Condition struct {
	Args   []Reg
	Out    Reg
	Result bool
	// Late means that it waits until every atom has matched, and Dear until none can be looked up next.
	Late, Dear bool
	// Interns means that it may make a new value, whose word depends on the order of calls.
	Interns bool
	// Run calls Keep or Yield for the matches that pass. It returns false if a primitive has stopped the run.
	Run func(worker int, m *Matches) bool
}

// Matches is a batch of partial matches on its way through a Condition.
type Matches struct {
	N       int
	Args    [][]uint32 // by argument, a value for each match
	kept    []uint32
	results []uint32
}

// Keep lets match i pass.
func (m *Matches) Keep(i int) { m.kept = append(m.kept, uint32(i)) }

// Yield lets match i pass with a result. Unless the condition is ground, a match may pass with several, one after another.
func (m *Matches) Yield(i int, result uint32) {
	m.results = append(m.results, result)
	m.Keep(i)
}

// Results returns those that were yielded.
func (m *Matches) Results() []uint32 { return m.results }

// keyReg is a register beyond the body's own. Within a part, it numbers the key being solved.
func (b *Body) keyReg() Reg { return Reg(b.Regs) }

func (b *Body) startsAt(atom int) bool { return b.Keyed && atom == 0 && b.free[0] }

func (b *Body) isAtom(item int) bool { return item < len(b.Atoms) }

func (b *Body) condition(item int) *Condition { return &b.Conditions[item-len(b.Atoms)] }

// eachReg visits the registers of an item, once for each place.
func (b *Body) eachReg(item int, visit func(Reg)) {
	if b.isAtom(item) {
		for _, reg := range b.Atoms[item].Cols {
			visit(reg)
		}
		return
	}
	c := b.condition(item)
	for _, reg := range c.Args {
		visit(reg)
	}
	if c.Result {
		visit(c.Out)
	}
}

// markGround spells out the Ground list, when the body is first run.
func (b *Body) markGround() {
	items := len(b.Atoms) + len(b.Conditions)
	flags := make([]bool, b.Regs+1+items)
	b.ground, b.free, b.loops = flags[:b.Regs+1], flags[b.Regs+1:], len(b.Atoms)
	for reg := range b.Constants {
		b.ground[reg] = true
	}
	for item := range b.free {
		b.free[item] = true
	}
	for _, item := range b.Ground {
		b.free[item] = false
		b.eachReg(item, func(reg Reg) { b.ground[reg] = true })
		if b.isAtom(item) {
			b.loops--
		}
	}
	for atom := range b.Atoms {
		if by := b.access(atom, b.ground); b.free[atom] && len(by.columns) > 0 {
			b.Atoms[atom].byConstants = &access{atom, by.columns, by.values}
		}
	}
}

// listMentions prepares the body for planning.
func (b *Body) listMentions() {
	counts, total := make([]int, b.Regs), 0
	b.eachMention(func(_ int, reg Reg) { counts[reg], total = counts[reg]+1, total+1 })
	b.mentions = make([][]int, b.Regs)
	room := make([]int, total)
	for reg, n := range counts {
		b.mentions[reg], room = room[:0:n], room[n:]
	}
	b.eachMention(func(item int, reg Reg) { b.mentions[reg] = append(b.mentions[reg], item) })
	b.guessed = make([]*plan, len(b.Atoms)+1)
}

func (b *Body) eachMention(visit func(item int, reg Reg)) {
	for item, free := range b.free {
		if free {
			b.eachReg(item, func(reg Reg) { visit(item, reg) })
		}
	}
}
