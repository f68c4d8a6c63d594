package plan

import "slices"

// Nest is a join as nested loops. Each step's scope is the steps after it.
type Nest struct {
	Order []int // of the atoms
	Steps []Step
	// Resume is the loop that carries on after a match: the last one that binds
	// part of the frame. Further matches of the loops inside it would be the same.
	Resume int
}

// StepKind is the form of a Step.
type StepKind uint8

// The kinds of step.
const (
	Probe     StepKind = iota // finds the rows of Atom by Columns, and backtracks if there are none
	Loop                      // visits the rows of Atom from Source
	Exists                    // is a Loop that binds nothing, and so stops at the first row
	Lookup                    // finds the one row of Atom by its key
	Intersect                 // visits the values of Reg that all Sides have
	Apply                     // runs Call
)

// Source says where a Loop gets its rows.
type Source uint8

// The sources.
const (
	FromStart        Source = iota // the chunk that the engine hands to the nest
	FromRange                      // all rows
	FromProbe                      // the Probe at step From
	FromIntersection               // side Side of the Intersect at step From
)

// Step is one step of a Nest.
type Step struct {
	Kind    StepKind
	Atom    int
	Columns []int

	Source     Source
	From, Side int
	Checks     []int    // columns that must equal their registers
	Repeats    [][2]int // columns that must equal each other
	Binds      []int    // columns that set their registers

	Reg   Reg
	Sides []Side

	Call    int
	Compare bool // the call's result is bound already
}

// Side is one of the row lists of an Intersect.
type Side struct {
	Atom, Column int
	// Probe is the step that found the rows. The second of two sides has none: its
	// rows are found by Columns, and only if the first side has more than a few.
	// Otherwise each of those probes it directly, by Direct or, if that is empty, by key.
	Probe           int
	Columns, Direct []int
	Unused          bool // no loop draws on it
	PresenceOnly    bool
}

// nester lays out the steps of a nest.
type nester struct {
	*Query
	steps      []*Step
	from       map[*Step]*Step   // the Probe or Intersect that a loop draws on
	sideProbes map[*Step][]*Step // of an Intersect
	bound      []bool
	boundBy    []*Step // by register
	called     []bool
	left       []int
	order      []int
}

func (q *Query) newNest(order []int) *Nest {
	n := &nester{
		Query: q, from: map[*Step]*Step{}, sideProbes: map[*Step][]*Step{}, left: order,
		bound: slices.Clone(q.ground), boundBy: make([]*Step, len(q.Regs)), called: slices.Clone(q.groundCalls),
	}
	n.visit(&Step{Kind: Loop, Atom: order[0], Source: FromStart}, nil)
	for n.applyReady(); len(n.left) > 0; n.applyReady() {
		atom := n.left[0]
		if i := slices.IndexFunc(n.left, n.hasKey); i >= 0 {
			atom = n.left[i]
			n.visit(&Step{Kind: Lookup, Atom: atom}, upTo(len(q.Atoms[atom].Key())))
		} else if reg, sides := n.sharedVariable(atom); len(sides) > 1 {
			n.intersect(reg, sides)
		} else if probe := n.probe(atom); probe != nil {
			loop := &Step{Kind: Loop, Atom: atom, Source: FromProbe}
			n.from[loop] = probe
			n.visit(loop, exactColumns(probe))
		} else {
			n.visit(&Step{Kind: Loop, Atom: atom, Source: FromRange}, nil)
		}
	}
	return n.finish()
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// exactColumns returns the columns that a probe's rows need not be checked on.
func exactColumns(probe *Step) []int {
	if len(probe.Columns) == 1 {
		return slices.Clone(probe.Columns)
	}
	return nil
}

func (n *nester) hasKey(atom int) bool { return allBound(n.Atoms[atom].Key(), n.bound) }

// visit adds a step that matches an atom whose exact columns are known to agree.
func (n *nester) visit(step *Step, exact []int) {
	n.left, n.order = without(n.left, step.Atom), append(n.order, step.Atom)
	cols := n.Atoms[step.Atom].Cols
	for c, reg := range cols {
		switch first := slices.Index(cols, reg); {
		case slices.Contains(exact, c):
		case n.bound[reg]:
			step.Checks = append(step.Checks, c)
		case first < c:
			step.Repeats = append(step.Repeats, [2]int{c, first})
		case n.isLive(reg):
			step.Binds = append(step.Binds, c)
		}
	}
	for _, c := range step.Binds {
		n.bound[cols[c]], n.boundBy[cols[c]] = true, step
	}
	if step.Kind == Loop && step.Source != FromStart && len(step.Binds) == 0 && !n.Counted {
		step.Kind = Exists
	}
	n.steps = append(n.steps, step)
}

// isLive reports whether the frame, or an atom or call still to come, mentions a register.
func (n *nester) isLive(reg Reg) bool {
	for i, call := range n.Calls {
		if !n.called[i] && (call.Out == reg || slices.Contains(call.Args, reg)) {
			return true
		}
	}
	return slices.Contains(n.Frame, reg) ||
		slices.ContainsFunc(n.left, func(atom int) bool { return slices.Contains(n.Atoms[atom].Cols, reg) })
}

func (n *nester) applyReady() {
	for i, call := range n.Calls {
		if !n.called[i] && (!call.Late() || len(n.left) == 0) && allBound(call.Args, n.bound) {
			step := &Step{Kind: Apply, Call: i, Compare: n.bound[call.Out]}
			if n.called[i] = true; !step.Compare {
				n.bound[call.Out], n.boundBy[call.Out] = true, step
			}
			n.steps = append(n.steps, step)
		}
	}
}

// probe adds a Probe for the atom's bound columns, outside every loop that it does not depend on.
func (n *nester) probe(atom int) *Step {
	step := &Step{Kind: Probe, Atom: atom, Columns: n.probeColumns(n.Atoms[atom], n.bound)}
	if len(step.Columns) == 0 {
		return nil
	}
	at := 1
	for _, c := range step.Columns {
		at = max(at, slices.Index(n.steps, n.boundBy[n.Atoms[atom].Cols[c]])+1)
	}
	for at < len(n.steps) && n.steps[at].Kind != Loop && n.steps[at].Kind != Intersect {
		at++
	}
	n.steps = slices.Insert(n.steps, at, step)
	return step
}

// sharedVariable finds an unbound variable of the atom that other atoms left also
// have, counting only atoms that the match so far narrows. That is where a cycle closes.
func (n *nester) sharedVariable(atom int) (Reg, []Side) {
	var best Reg
	var most []Side
	for _, reg := range n.Atoms[atom].Cols {
		var sides []Side
		for _, other := range n.left {
			cols := n.Atoms[other].Cols
			narrowed := slices.ContainsFunc(cols, func(r Reg) bool { return n.bound[r] && !n.ground[r] })
			if c := slices.Index(cols, reg); c >= 0 && narrowed && !n.bound[reg] {
				sides = append(sides, Side{Atom: other, Column: c})
			}
		}
		if len(sides) > len(most) && sides[0].Atom == atom {
			best, most = reg, sides
		}
	}
	return best, most
}

func (n *nester) intersect(reg Reg, sides []Side) {
	step := &Step{Kind: Intersect, Reg: reg, Sides: sides}
	probed := sides
	if len(sides) == 2 {
		probed, sides[1].Columns = sides[:1], n.probeColumns(n.Atoms[sides[1].Atom], n.bound)
	}
	for _, side := range probed {
		n.sideProbes[step] = append(n.sideProbes[step], n.probe(side.Atom))
	}
	n.steps = append(n.steps, step)
	n.bound[reg], n.boundBy[reg] = true, step
	if len(sides) == 2 && !n.hasKey(sides[1].Atom) {
		sides[1].Direct = n.probeColumns(n.Atoms[sides[1].Atom], n.bound)
	}
	before := slices.Clone(n.bound)
	for i, side := range sides {
		n.applyReady()
		// A side that the others have narrowed further is better probed afresh.
		if i > 0 && slices.ContainsFunc(n.Atoms[side.Atom].Cols, func(r Reg) bool { return n.bound[r] && !before[r] }) {
			sides[i].Unused = true
			continue
		}
		loop := &Step{Kind: Loop, Atom: side.Atom, Source: FromIntersection, Side: i}
		n.from[loop] = step
		var exact []int
		if i < len(probed) {
			exact = append(exactColumns(n.sideProbes[step][i]), side.Column)
		} else if keys := len(n.Atoms[side.Atom].Key()); side.Direct == nil && len(side.Columns) == 1 {
			// Both ways of finding the second side are exact on these, if they are part of the key.
			exact = slices.DeleteFunc([]int{side.Columns[0], side.Column}, func(c int) bool { return c == keys })
		}
		n.visit(loop, exact)
		sides[i].PresenceOnly = loop.PresenceOnly()
	}
}

// finish numbers the steps, now that no more will be inserted.
func (n *nester) finish() *Nest {
	nest := &Nest{Order: n.order}
	lastWanted := 0
	for _, reg := range n.Frame {
		lastWanted = max(lastWanted, slices.Index(n.steps, n.boundBy[reg]))
	}
	for i, step := range n.steps {
		step.From = slices.Index(n.steps, n.from[step])
		for j, probe := range n.sideProbes[step] {
			step.Sides[j].Probe = slices.Index(n.steps, probe)
		}
		if step.IsLoop() && (i <= lastWanted || n.Counted) {
			nest.Resume = i
		}
		nest.Steps = append(nest.Steps, *step)
	}
	return nest
}

// PresenceOnly reports whether s only asks if its list has a row that is not hidden.
func (s *Step) PresenceOnly() bool {
	return s.Kind == Exists && s.Source != FromRange && len(s.Checks)+len(s.Repeats) == 0
}

// IsLoop reports whether the steps after s may run several times for it.
func (s *Step) IsLoop() bool { return s.Kind == Loop || s.Kind == Intersect }
