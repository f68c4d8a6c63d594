package plan

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// Head is one write of a rule to a derived table, with the queries that keep it right. See package derive.
type Head struct {
	Rule     *Rule
	Table    int // its place in the stratum
	Support  *Query
	Premises int
	Tangled  bool
	Effects  []Effect
}

// Effect finds the keys that a change to the tables of some atoms may matter to.
type Effect struct {
	Query        *Query
	From, To     int
	Inside, Gain bool
}

// write is a rule's query, extended by the calls that compute one of its writes.
type write struct {
	draft
	table *ir.Table
	key   []ir.Term
	row   []ir.Term // the key, and the output of a function
}

func (p *Program) planHeads(s *Stratum, r *Rule) (heads []Head) {
	for _, step := range r.Steps {
		if step.Table == nil {
			continue
		}
		w := write{table: step.Table, key: step.Args[:len(step.Table.Inputs)], row: step.Args}
		w.draft = draft{Query: r.Query, vars: r.Vars, includeSubsumed: r.IncludeSubsumed}
		w.Calls = append(slices.Clip(w.Calls), callsFor(r.Steps, step.Args)...)
		h := Head{Rule: r, Table: slices.Index(s.Tables, step.Table)}
		p.planSupport(s, &h, w)
		if len(w.Atoms) > 0 {
			h.Effects = []Effect{{Query: p.loss(s, w), To: len(w.Atoms)}}
		}
		p.planInside(s, &h, w, w.clone(), w.Calls)
		heads = append(heads, h)
	}
	return heads
}

// callsFor returns the calls among the steps that the terms depend on.
func callsFor(steps []ir.Step, terms []ir.Term) (calls []ir.Call) {
	needed := slices.Clone(terms)
	for _, step := range slices.Backward(steps) {
		if out := (ir.Term{Var: step.Out}); step.Op == ir.OpCall && slices.Contains(needed, out) {
			needed, calls = append(needed, step.Args...), append(calls, ir.Call{Primitive: step.Primitive, Args: step.Args, Out: out, Pos: step.Pos})
		}
	}
	slices.Reverse(calls)
	return calls
}

func (w write) clone() write {
	w.Atoms, w.Calls, w.vars = slices.Clone(w.Atoms), slices.Clone(w.Calls), slices.Clone(w.vars)
	return w
}

func (p *Program) planSupport(s *Stratum, h *Head, w write) {
	w = w.clone()
	w.frame, w.counted = slices.Clone(w.row), s.Methods[h.Table] == Counted
	for _, atom := range w.Atoms {
		h.Tangled = h.Tangled || atom.Table != w.table && slices.Contains(s.Tables, atom.Table)
	}
	for _, atom := range w.Atoms {
		if method := s.Methods[h.Table]; atom.Table == w.table && !h.Tangled && (method == Supported || method == Improved) {
			w.frame, h.Premises = append(w.frame, atom.Args...), h.Premises+1
		}
	}
	w.Atoms = slices.Insert(w.Atoms, 0, ir.Atom{Table: w.table, Args: w.key, Out: w.newVar(w.table.Output)})
	h.Support = p.newQuery(w.draft)
}

// loss returns the query for the rows that a match gave before a change. It leaves out
// what may since have changed its mind, so it finds too many and never too few.
func (p *Program) loss(s *Stratum, w write) *Query {
	w = w.clone()
	isMerged := func(t *ir.Table) bool {
		i := slices.Index(s.Tables, t)
		return i >= 0 && (s.Methods[i] == Merged || s.Methods[i] == Counted)
	}
	for i, atom := range w.Atoms {
		if isMerged(atom.Table) { // the match may have seen an earlier output
			w.Atoms[i].Out = w.newVar(atom.Table.Output)
		}
	}
	w.Calls = slices.DeleteFunc(w.Calls, isFickle)
	head := ir.Atom{Table: w.table, Args: w.key, Out: w.newVar(w.table.Output)}
	if len(w.row) > len(w.key) && !isMerged(w.table) {
		head.Out = w.row[len(w.key)]
	}
	w.Atoms, w.frame = append(w.Atoms, head), w.key
	w.dropUngrounded()
	return p.newQuery(w.draft)
}

// isFickle reports whether a call may not give again what it gave, or must not be tried on a match that never was.
func isFickle(call ir.Call) bool {
	isRebuilt := func(s *ir.Sort) bool { return s.HoldsIDs() && s.Kind != ir.Eq }
	p := call.Primitive
	return p.Reads || Call{Primitive: p}.CanStop() || isRebuilt(p.Output) || slices.ContainsFunc(p.Inputs, isRebuilt)
}

// dropUngrounded removes the calls whose arguments nothing binds any more, and orders the others.
func (d *draft) dropUngrounded() {
	known := map[ir.Term]bool{}
	for _, atom := range d.Atoms {
		for _, term := range append(slices.Clip(atom.Args), atom.Out) {
			known[term] = true
		}
	}
	waiting := d.Calls
	d.Calls = nil
	for before := -1; before < len(d.Calls); {
		before = len(d.Calls)
		waiting = slices.DeleteFunc(waiting, func(call ir.Call) bool {
			ready := !slices.ContainsFunc(call.Args, func(arg ir.Term) bool { return arg.Lit == nil && !known[arg] })
			if ready {
				known[call.Out], d.Calls = true, append(d.Calls, call)
			}
			return ready
		})
	}
}

// planInside adds the effects of changes inside the forms among some calls. The path is the
// write joined with the insides of the forms around them, which says for which matches a row counts.
func (p *Program) planInside(s *Stratum, h *Head, w, path write, calls []ir.Call) {
	for _, call := range calls {
		if call.Sub == nil || call.Sub.Query.Never {
			continue
		}
		inner := path.clone()
		nested := inner.open(call)
		if from, to := len(path.Atoms), len(inner.Atoms); from < to {
			gain := inner.clone()
			gain.frame, gain.formsLast = w.key, true
			gain.dropUngrounded()
			h.Effects = append(h.Effects, Effect{p.loss(s, inner), from, to, true, false}, Effect{p.newQuery(gain.draft), from, to, true, true})
		}
		p.planInside(s, h, w, inner, nested)
	}
}

// open adds the facts of a form to a query, less those that are fickle. It returns all its calls, in the query's terms.
func (d *draft) open(call ir.Call) (calls []ir.Call) {
	sub, renamed := call.Sub, map[int]ir.Term{}
	for i, param := range sub.Params {
		if param.Lit == nil {
			renamed[param.Var] = call.Args[i]
		}
	}
	rename := func(terms ...ir.Term) []ir.Term {
		terms = slices.Clone(terms)
		for i, term := range terms {
			if term.Lit != nil {
				continue
			}
			if _, known := renamed[term.Var]; !known {
				renamed[term.Var] = d.newVar(sub.Vars[term.Var].Sort)
				d.vars[len(d.vars)-1].Name = sub.Vars[term.Var].Name
			}
			terms[i] = renamed[term.Var]
		}
		return terms
	}
	for _, atom := range sub.Query.Atoms {
		d.Atoms = append(d.Atoms, ir.Atom{Table: atom.Table, Args: rename(atom.Args...), Out: rename(atom.Out)[0]})
	}
	for _, inner := range sub.Query.Calls {
		inner.Args, inner.Out = rename(inner.Args...), rename(inner.Out)[0]
		if calls = append(calls, inner); !isFickle(inner) {
			d.Calls = append(d.Calls, inner)
		}
	}
	return calls
}
