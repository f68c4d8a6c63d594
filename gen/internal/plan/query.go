package plan

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// Reg numbers a register of a Query.
type Reg int

// Register holds a variable or a constant.
type Register struct {
	Name    string // the author's, if any
	Sort    *ir.Sort
	Literal *ir.Literal // nil for a variable
	Var     int
}

// Query is a body over registers. The constants come first.
type Query struct {
	Regs      []Register
	Constants int
	Given     []Reg // of a named query: the constant for each input
	Atoms     []Atom
	Calls     []Call
	// Frame is what a match hands to the actions. It is never empty: a constant stands in.
	Frame           []Reg
	Never           bool
	IncludeSubsumed bool
	// Counted means that applying a match twice differs from applying it once, so no variable is dead.
	Counted bool
	// Distinct means that different matches have different frames. If not, Determined lists the key columns' variables that follow from the frame.
	Distinct   bool
	Determined []Reg
	// Ground lists the lookups and calls that depend on constants alone, in the order to run them.
	Ground []Item
	// Conditions has all the other calls.
	Conditions []Condition

	keyed, formsLast bool
	ground           []bool // by register: it follows from the constants alone
	groundAtoms      []bool
	groundCalls      []bool
}

// Atom has a register for each stored column of its table.
type Atom struct {
	Table *ir.Table
	Cols  []Reg
	By    []int // the columns to probe it by, best first
}

// Item is an atom or a call of a Query.
type Item struct {
	IsCall bool
	Index  int
}

// Key returns the registers of the atom's inputs.
func (a Atom) Key() []Reg { return a.Cols[:len(a.Table.Inputs)] }

// Call applies a primitive.
type Call struct {
	Primitive *ir.Primitive
	Args      []Reg
	Out       Reg
	Form      *Form // if it is an absent or an aggregate
}

// CanStop reports whether the call can stop the run, and so must see only rows that every atom accepts.
func (c Call) CanStop() bool {
	return c.Form != nil && c.Form.canStop ||
		c.Primitive.Involves(func(p *ir.Primitive) bool { return p.Host != nil && p.Host.Failure == ir.MayStop })
}

// IsGround reports whether a register is set once in an iteration, before any matching.
func (q *Query) IsGround(reg Reg) bool { return q.ground[reg] }

// Facts plans the query of a check or an :until.
func (p *Program) Facts(facts *ir.Facts, includeSubsumed bool) *Query {
	return p.newQuery(draft{Query: facts.Query, vars: facts.Vars, includeSubsumed: includeSubsumed})
}

// Named plans a named query. Its first registers are its inputs, and its frame is its outputs.
func (p *Program) Named(named *ir.NamedQuery) *Query {
	d := draft{Query: named.Query, vars: named.Vars, includeSubsumed: true}
	for _, input := range named.Inputs {
		d.given = append(d.given, input.Term)
	}
	for _, output := range named.Outputs {
		d.frame = append(d.frame, output.Term)
	}
	return p.newQuery(d)
}

// draft is a query with all that its plan depends on.
type draft struct {
	ir.Query
	vars  []ir.Var
	frame []ir.Term
	given []ir.Term // constants that are set for each run
	// keyed means that the first atom holds the keys of a Form.
	keyed, includeSubsumed, counted bool
	// formsLast means that the atoms are expected to leave few of the forms' keys.
	formsLast bool
}

// newQuery gives registers to a query.
func (p *Program) newQuery(d draft) *Query {
	q := &Query{Never: d.Never, IncludeSubsumed: d.includeSubsumed, Counted: d.counted, keyed: d.keyed, formsLast: d.formsLast}
	source, vars := &d.Query, d.vars
	regs := map[ir.Term]Reg{}
	add := func(term ir.Term) Reg {
		if term.Lit != nil {
			term.Var = 0
		}
		reg, known := regs[term]
		if !known {
			reg, regs[term] = Reg(len(q.Regs)), Reg(len(q.Regs))
			q.Regs = append(q.Regs, Register{Sort: ir.SortOf(term, vars), Literal: term.Lit, Var: term.Var})
			if term.Lit == nil {
				q.Regs[reg].Name = vars[term.Var].Name
			}
		}
		return reg
	}
	if q.Never {
		source, d.frame = &ir.Query{}, nil
	}
	forms := p.planForms(source, d.includeSubsumed)
	for _, term := range d.given {
		q.Given = append(q.Given, add(term))
	}
	addLiteral := func(term ir.Term) {
		if term.Lit != nil {
			add(term)
		}
	}
	p.eachTerm(source, addLiteral)
	for _, term := range d.frame {
		addLiteral(term)
	}
	if len(d.frame) == 0 {
		q.Frame = []Reg{Reg(len(q.Regs))}
		q.Regs = append(q.Regs, Register{Sort: p.Sorts[ir.Unit], Literal: &ir.Literal{Index: -1, Sort: p.Sorts[ir.Unit]}})
	}
	q.Constants = len(q.Regs)
	all := func(terms ...ir.Term) []Reg {
		list := make([]Reg, len(terms))
		for i, term := range terms {
			list[i] = add(term)
		}
		return list
	}
	for _, atom := range source.Atoms {
		q.Atoms = append(q.Atoms, Atom{Table: atom.Table, Cols: all(p.storedTerms(atom)...)})
	}
	for i, call := range source.Calls {
		q.Calls = append(q.Calls, Call{call.Primitive, all(call.Args...), add(call.Out), forms[i]})
	}
	q.Frame = append(q.Frame, all(d.frame...)...)
	q.findGround()
	q.rankColumns()
	q.planConditions()
	q.findRepeats()
	return q
}

func (p *Program) storedTerms(atom ir.Atom) []ir.Term {
	if p.HasOutput(atom.Table) {
		return append(slices.Clip(atom.Args), atom.Out)
	}
	return atom.Args
}

// mentioned returns, in order, the variables that the query has and that are wanted.
func (p *Program) mentioned(q *ir.Query, wanted []bool) (terms []ir.Term) {
	has := make([]bool, len(wanted))
	p.eachTerm(q, func(term ir.Term) {
		if term.Lit == nil {
			has[term.Var] = true
		}
	})
	for v := range wanted {
		if wanted[v] && has[v] {
			terms = append(terms, ir.Term{Var: v})
		}
	}
	return terms
}

func (p *Program) eachTerm(q *ir.Query, visit func(ir.Term)) {
	for _, atom := range q.Atoms {
		for _, term := range p.storedTerms(atom) {
			visit(term)
		}
	}
	for _, call := range q.Calls {
		for _, term := range call.Args {
			visit(term)
		}
		visit(call.Out)
	}
}

// findGround finds what the engine evaluates once per iteration: the least set of
// lookups and calls that is closed under "its inputs are constants or come from the set".
func (q *Query) findGround() {
	q.ground, q.groundAtoms, q.groundCalls = make([]bool, len(q.Regs)), make([]bool, len(q.Atoms)), make([]bool, len(q.Calls))
	for reg := range q.Constants {
		q.ground[reg] = true
	}
	for grew := true; grew; {
		grew = false
		for i, atom := range q.Atoms {
			if !q.groundAtoms[i] && allBound(atom.Key(), q.ground) {
				q.groundAtoms[i], q.Ground, grew = true, append(q.Ground, Item{Index: i}), true
				bindAll(atom.Cols, q.ground)
			}
		}
		for i, call := range q.Calls {
			if !q.groundCalls[i] && call.Form == nil && !call.CanStop() && !call.Primitive.HasMany() && allBound(call.Args, q.ground) {
				q.groundCalls[i], q.ground[call.Out], grew = true, true, true
				q.Ground = append(q.Ground, Item{IsCall: true, Index: i})
			}
		}
	}
}

func allBound(regs []Reg, bound []bool) bool {
	return !slices.ContainsFunc(regs, func(reg Reg) bool { return !bound[reg] })
}

func bindAll(regs []Reg, bound []bool) {
	for _, reg := range regs {
		bound[reg] = true
	}
}
