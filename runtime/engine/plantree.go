package engine

import "slices"

// planTree remembers, for each set of atoms left to match, what can be done
// next. It grows only along the paths that the data takes, which keeps both the
// generated description of a long body and the planning for it linear.
type planTree struct {
	shape   *shape
	program *Program
	stages  map[string]*stage // by the items left; consulted only when the tree grows
	root    *stage
	ranked  []int
	bytes   int // about how much its stages hold
}

// maxTreeBytes bounds a tree, since a very long body has too many paths to keep.
// Past it, stages are worked out again on each visit until the next chunk starts a new tree.
const maxTreeBytes = 64 << 20

func (t *planTree) full() bool { return t.bytes > maxTreeBytes }

// stage is a point of a sequenced join.
type stage struct {
	calls []stageCall // ready on arrival
	rest  itemSet     // what is left after them
	bound []bool
	atoms int // how many are left
	// options has the atoms that the match so far narrows, likeliest to be small first.
	options []option
	loose   itemSet   // the other atoms
	crossed []*option // those of them that have been chosen
	// exists means that nothing left to bind is wanted, so one solution is enough.
	exists bool
}

type stageCall struct {
	call    *Call
	compare bool
}

type option struct {
	atom   int
	lookup bool // its whole key is bound
	step   *step
}

// step is how to match one atom at one stage.
type step struct {
	probe  probe
	filter Filter
	binds  []ColumnReg
	once   bool // what it binds is dead, so one row is enough
	next   *stage
	split  *split
}

// split separates the part of the body that holds an atom from the parts that share no unbound variable with it.
type split struct {
	part, others *stage // nil if the body does not fall apart
	regs         []Reg  // the wanted registers that part binds
}

func newPlanTree(s *shape, p *Program) *planTree {
	tree := &planTree{shape: s, program: p, stages: map[string]*stage{}}
	tree.root = tree.stageFor(slices.Clone(s.rest), s.bound)
	return tree
}

// stageFor returns the stage at which the items are left. It keeps rest and copies bound.
func (t *planTree) stageFor(rest itemSet, bound []bool, binds ...ColumnReg) *stage {
	if st := t.stages[string(rest)]; st != nil {
		return st
	}
	st := &stage{rest: rest, bound: slices.Clone(bound)}
	if !t.full() {
		t.stages[string(rest)] = st
	}
	for _, bind := range binds {
		st.bound[bind.Reg] = true
	}
	q, atoms := t.shape.query, 0
	for i := range q.Atoms {
		if rest.has(i) {
			atoms++
		}
	}
	for i := range q.Calls {
		call, item := &q.Calls[i], len(q.Atoms)+i
		if rest.has(item) && (!call.Late || atoms == 0) && allBound(call.Args, st.bound) {
			st.calls = append(st.calls, stageCall{call, st.bound[call.Out]})
			st.bound[call.Out] = true
			rest.remove(item)
		}
	}
	st.atoms = atoms
	t.rankOptions(st)
	t.bytes = min(t.bytes+len(bound)+3*len(rest)+32*len(st.options)+256, 2*maxTreeBytes)
	if st.exists = !q.Counted; st.exists && !allBound(q.Frame, st.bound) {
		st.exists = !t.mentions(st, func(_ int, reg Reg) bool { return t.shape.needed[reg] })
	}
	return st
}

// The ranks of an option.
const (
	rankLookup = iota
	rankByClass
	rankByColumns
	rankByColumn
	rankUnconnected
)

func (t *planTree) rankOptions(st *stage) {
	q := t.shape.query
	st.loose, t.ranked = make(itemSet, len(st.rest)), t.ranked[:0]
	for i := range q.Atoms {
		if !st.rest.has(i) {
			continue
		}
		if rank := t.rank(&q.Atoms[i], st.bound); rank == rankUnconnected {
			st.loose.add(i)
		} else {
			t.ranked = append(t.ranked, rank*len(q.Atoms)+i)
		}
	}
	slices.Sort(t.ranked)
	st.options = make([]option, len(t.ranked))
	for i, ranked := range t.ranked {
		st.options[i] = option{atom: ranked % len(q.Atoms), lookup: ranked/len(q.Atoms) == rankLookup}
	}
}

// cross returns the option for a loose atom.
func (st *stage) cross(atom int) *option {
	for _, o := range st.crossed {
		if o.atom == atom {
			return o
		}
	}
	st.crossed = append(st.crossed, &option{atom: atom})
	return st.crossed[len(st.crossed)-1]
}

func (t *planTree) rank(atom *Atom, bound []bool) int {
	def := &t.program.Tables[atom.Table]
	keys, joined := def.Layout.Keys, 0
	for _, reg := range atom.Cols {
		if bound[reg] && !t.shape.bound[reg] {
			joined++
		}
	}
	switch {
	case joined == 0:
		return rankUnconnected
	case allBound(atom.Cols[:keys], bound):
		return rankLookup
	case def.Kind != Function && len(atom.Cols) > keys && bound[atom.Cols[keys]]:
		return rankByClass
	case joined > 1:
		return rankByColumns
	}
	return rankByColumn
}

// mentions reports whether any unbound register of an item left passes the test.
func (t *planTree) mentions(st *stage, test func(item int, reg Reg) bool) bool {
	q := t.shape.query
	among := func(item int, regs ...Reg) bool {
		for _, reg := range regs {
			if !st.bound[reg] && test(item, reg) {
				return true
			}
		}
		return false
	}
	for i := range q.Atoms {
		if st.rest.has(i) && among(i, q.Atoms[i].Cols...) {
			return true
		}
	}
	for i := range q.Calls {
		if item := len(q.Atoms) + i; st.rest.has(item) && (among(item, q.Calls[i].Args...) || among(item, q.Calls[i].Out)) {
			return true
		}
	}
	return false
}

func (t *planTree) prepare(st *stage, o *option) *step {
	atom := &t.shape.query.Atoms[o.atom]
	s := new(step)
	if !o.lookup {
		s.probe = t.shape.probeFor(t.program, atom, st.bound)
	}
	// One allocation serves both lists: the bound columns fill it from the front, the new ones from the back.
	columns := make([]ColumnReg, len(atom.Cols))
	front, back := 0, len(columns)
	for c, reg := range atom.Cols {
		if st.bound[reg] {
			columns[front] = ColumnReg{uint32(c), reg}
			front++
		} else if first := slices.Index(atom.Cols, reg); first < c {
			s.filter.Repeats = append(s.filter.Repeats, ColumnReg{uint32(c), Reg(first)})
		} else {
			back--
			columns[back] = ColumnReg{uint32(c), reg}
		}
	}
	s.filter.Bound, s.binds = columns[:front], columns[back:]
	o.step = s
	return s
}

// advance works out what follows a step, when a row first passes it.
func (t *planTree) advance(st *stage, o *option) {
	s := o.step
	rest := slices.Clone(st.rest)
	rest.remove(o.atom)
	s.next = t.stageFor(rest, st.bound, s.binds...)
	cols := t.shape.query.Atoms[o.atom].Cols
	s.once = !t.shape.query.Counted
	for _, bind := range s.binds {
		s.once = s.once && !t.shape.needed[bind.Reg]
	}
	if s.once && len(s.binds) > 0 {
		s.once = !t.mentions(st, func(item int, reg Reg) bool { return item != o.atom && slices.Contains(cols, reg) })
	}
}

// splitAt finds the part of what is left that holds the atom.
func (t *planTree) splitAt(st *stage, atom int) *split {
	if t.shape.late || st.atoms == 1 {
		return &split{}
	}
	part, reached := make(itemSet, len(st.rest)), make([]bool, len(st.bound))
	part.add(atom)
	for grew := true; grew; {
		grew = false
		t.mentions(st, func(item int, reg Reg) bool {
			if part.has(item) != reached[reg] {
				part.add(item)
				reached[reg], grew = true, true
			}
			return false
		})
	}
	if slices.Equal(part, st.rest) {
		return &split{}
	}
	others := slices.Clone(st.rest)
	for i := range others {
		others[i] &^= part[i]
	}
	result := &split{part: t.stageFor(part, st.bound), others: t.stageFor(others, st.bound)}
	for reg, wanted := range t.shape.needed {
		if wanted && reached[reg] {
			result.regs = append(result.regs, Reg(reg))
		}
	}
	return result
}
