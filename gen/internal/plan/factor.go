package plan

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// This file keeps a count or a sum from listing products. A piece of its body that
// touches the rest only in the variables of one atom is counted by itself, once for
// each value of those, and stands in the rest as a weight. That is done again within
// each piece, so an acyclic body costs about its input.

// factoring is a body as a hypergraph. Its edges are the atoms, then the calls, then the keys.
type factoring struct {
	sub      *ir.Subquery
	edges    [][]int // variables
	mentions [][]int // by variable: edges
	gone     []bool  // by edge: it is in a piece
	root     int     // the edge that matching starts from
	pinned   []int   // the edges that must stay with the root
}

// piece is some edges, and the variables that they share with the rest.
type piece struct{ edges, params []int }

// factor moves the pieces of a body into calls, and returns their results. If the value may move, it may go with one.
func (p *Program) factor(d *draft, sub *ir.Subquery, valueMayMove bool) (weights []ir.Term, valued bool) {
	f := newFactoring(sub)
	if valued = sub.HasValue(); len(d.Atoms) == 0 {
		return nil, valued
	}
	if valued && !valueMayMove && sub.Value.Lit == nil {
		f.pin(sub.Value.Var)
	}
	inline := f.inlined()
	var calls []ir.Call
	for next, found := f.largest(inline); found; next, found = f.largest(inline) {
		call := p.weigh(d, f, next)
		if valued && sub.Value.Lit == nil && !slices.Contains(next.params, sub.Value.Var) && f.has(next, sub.Value.Var) {
			call.Sub.Kind, call.Sub.Value, valued = ir.SumOver, sub.Value, false
		}
		calls, weights = append(calls, call), append(weights, call.Out)
	}
	d.Atoms, d.Calls = f.items(func(edge int) bool { return !f.gone[edge] })
	d.Calls = append(d.Calls, calls...)
	return weights, valued
}

func newFactoring(sub *ir.Subquery) *factoring {
	f := &factoring{sub: sub, mentions: make([][]int, len(sub.Vars))}
	add := func(terms ...ir.Term) {
		var vars []int
		for _, term := range terms {
			if term.Lit == nil && !slices.Contains(vars, term.Var) {
				vars, f.mentions[term.Var] = append(vars, term.Var), append(f.mentions[term.Var], len(f.edges))
			}
		}
		f.edges = append(f.edges, vars)
	}
	constants := func(i int) int { return len(sub.Query.Atoms[i].Args) + 1 - len(f.edges[i]) }
	for i, atom := range sub.Query.Atoms {
		if add(append(slices.Clip(atom.Args), atom.Out)...); constants(i) > constants(f.root) {
			f.root = i
		}
	}
	for _, call := range sub.Query.Calls {
		add(append(slices.Clip(call.Args), call.Out)...)
	}
	if len(sub.Params) > 0 {
		f.root = len(f.edges)
		add(sub.Params...)
	}
	f.gone = make([]bool, len(f.edges))
	return f
}

func (f *factoring) isAtom(edge int) bool { return edge < len(f.sub.Query.Atoms) }

// pin keeps a variable with the root, and starts from there if it can.
func (f *factoring) pin(variable int) {
	if f.pinned = append(f.pinned, f.mentions[variable][0]); f.isAtom(f.root) && f.isAtom(f.pinned[0]) {
		f.root = f.pinned[0]
	}
}

func (f *factoring) has(c piece, variable int) bool {
	return slices.ContainsFunc(f.mentions[variable], func(edge int) bool { return slices.Contains(c.edges, edge) })
}

// piecesAt returns the pieces that hang from an edge and can multiply its matches.
func (f *factoring) piecesAt(hinge int) (pieces []piece) {
	seen := slices.Clone(f.gone)
	seen[hinge] = true
	for first := range f.edges {
		if seen[first] {
			continue
		}
		c, met := piece{edges: []int{first}}, map[int]bool{}
		seen[first] = true
		for i := 0; i < len(c.edges); i++ {
			for _, variable := range f.edges[c.edges[i]] {
				if met[variable] {
					continue
				}
				if met[variable] = true; slices.Contains(f.edges[hinge], variable) {
					c.params = append(c.params, variable)
					continue
				}
				for _, edge := range f.mentions[variable] {
					if !seen[edge] {
						seen[edge], c.edges = true, append(c.edges, edge)
					}
				}
			}
		}
		stays := func(edge int) bool { return edge == f.root || slices.Contains(f.pinned, edge) }
		if !slices.ContainsFunc(c.edges, stays) && f.multiplies(c) {
			pieces = append(pieces, c)
		}
	}
	return pieces
}

// multiplies reports whether a piece is more than lookups and calls that have one result at most.
func (f *factoring) multiplies(c piece) bool {
	known := map[ir.Term]bool{}
	for _, variable := range c.params {
		known[ir.Term{Var: variable}] = true
	}
	atoms, calls := f.items(func(edge int) bool { return slices.Contains(c.edges, edge) })
	follows := func(args []ir.Term, out ir.Term) bool {
		ready := !slices.ContainsFunc(args, func(arg ir.Term) bool { return arg.Lit == nil && !known[arg] })
		known[out] = known[out] || ready
		return ready
	}
	for left := -1; left != len(atoms)+len(calls); {
		left = len(atoms) + len(calls)
		atoms = slices.DeleteFunc(atoms, func(atom ir.Atom) bool { return follows(atom.Args, atom.Out) })
		calls = slices.DeleteFunc(calls, func(call ir.Call) bool { return !call.Primitive.HasMany() && follows(call.Args, call.Out) })
	}
	return len(atoms) > 0 || slices.ContainsFunc(calls, func(call ir.Call) bool { return call.Primitive.HasMany() })
}

// inlined returns an edge of the first piece that depends on the root's whole key, or -1.
// No answer for that would be asked for twice, so it is joined in place.
func (f *factoring) inlined() int {
	key := f.sub.Params
	if f.isAtom(f.root) {
		key = f.sub.Query.Atoms[f.root].Args
	}
	for _, c := range f.piecesAt(f.root) {
		if !slices.ContainsFunc(key, func(term ir.Term) bool { return term.Lit == nil && !slices.Contains(c.params, term.Var) }) {
			return c.edges[0]
		}
	}
	return -1
}

// largest takes out the largest piece, whose own pieces are found when it is planned.
func (f *factoring) largest(inline int) (best piece, found bool) {
	from := f.root
	for hinge := range f.edges {
		if f.gone[hinge] || !f.isAtom(hinge) && hinge != f.root {
			continue
		}
		for _, c := range f.piecesAt(hinge) {
			if len(c.edges) > len(best.edges) && (hinge != f.root || !slices.Contains(c.edges, inline)) {
				best, from = c, hinge
			}
		}
	}
	for _, edge := range best.edges {
		f.gone[edge] = true
	}
	f.pinned = append(f.pinned, from) // it binds the piece's key
	return best, len(best.edges) > 0
}

func (f *factoring) items(wanted func(edge int) bool) (atoms []ir.Atom, calls []ir.Call) {
	for i, atom := range f.sub.Query.Atoms {
		if wanted(i) {
			atoms = append(atoms, atom)
		}
	}
	for i, call := range f.sub.Query.Calls {
		if wanted(len(f.sub.Query.Atoms) + i) {
			calls = append(calls, call)
		}
	}
	return atoms, calls
}

// weigh returns the call that counts a piece.
func (p *Program) weigh(d *draft, f *factoring, c piece) ir.Call {
	sub := &ir.Subquery{Kind: ir.CountOver, Facts: ir.Facts{Vars: f.sub.Vars}}
	sub.Query.Atoms, sub.Query.Calls = f.items(func(edge int) bool { return slices.Contains(c.edges, edge) })
	primitive := &ir.Primitive{Index: -1, Name: "weight", Output: p.Sorts[ir.I64], Fails: true, Reads: true}
	for _, variable := range c.params {
		sub.Params, primitive.Inputs = append(sub.Params, ir.Term{Var: variable}), append(primitive.Inputs, f.sub.Vars[variable].Sort)
	}
	var names []string
	for _, atom := range sub.Query.Atoms {
		names = append(names, atom.Table.Name)
	}
	sub.Text, p.parts[sub] = "the total for "+strings.Join(names, ", "), true
	return ir.Call{Primitive: primitive, Args: sub.Params, Out: d.newVar(primitive.Output), Sub: sub}
}
