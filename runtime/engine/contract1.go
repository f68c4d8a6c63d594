package engine

import "slices"

// This file is all that serves packages which were generated under contract 1 alone. Their
// loop nests must compile, but never run: their bodies go through package join like any other.

// Nest is a join that contract 1 compiled.
type Nest struct {
	Order []uint8
	Match func(w *Worker, start, out []uint32) []uint32
}

// What its loops and probes name. Nothing makes a value of these types.
type (
	// Access is an atom of a Nest.
	Access struct {
		Table  *Table
		Lo, Hi uint32
		contract1Access
	}
	// Node is a level of a trie.
	Node interface {
		Key(i int) uint32
		Rows(i int) []uint32
		Find(value uint32) []uint32
	}
	// Residual is room for a small Node.
	Residual [Small]uint32
	// Filter is what a row must agree with.
	Filter struct{ Bound, Repeats []struct{ Column, Reg Reg } }

	contract1Composite interface{ Promoted() bool }
	contract1Access    interface {
		Has(row uint32) bool
		Hides(row uint32) bool
		HidesAll(rows []uint32) bool
		Present(n Node, i int) []uint32
		FewLookups() int
		Group(column int, value uint32) []uint32
		Clip(rows []uint32) []uint32
		Composite(columns uint64) contract1Composite
		Hashed(c contract1Composite, hash uint32) []uint32
		Want(c contract1Composite)
		Trie(rows []uint32, column int) (Node, []uint64)
		Pack(pairs []uint64) Node
	}
	contract1Worker struct {
		Regs  []uint32
		Atom  func(i int) *Access
		Flush func(out []uint32) []uint32
	}
)

// Small is the size of a Residual.
const Small = 8

// Meet and Meet3 are the intersections that a Nest names.
var (
	Meet  func(a, b Node, i, j int) (int, int)
	Meet3 func(a, b, c Node, i, j, k int) (int, int, int)
)

// Pack is named by a Nest.
func (*Residual) Pack([]uint64) Node { panic("engine: a loop nest of contract 1 was run") }

// kernels returns the layout's kernels. In place of those that contract 1 did not stamp, it has loops for any layout.
func (l *Layout) kernels() *Kernels {
	if l.Kernels != nil {
		return l.Kernels
	}
	return &Kernels{
		Find: l.Find, Hash: l.Hash, Sift: l.Sift, Insert: l.Insert, Store: l.Store, Stale: l.Stale, Gather: l.Gather,
		Probe: probeAnyLayout, Residual: filterAnyLayout, Bind: bindAnyLayout,
	}
}

func probeAnyLayout(t *Table, keys [][]uint32, found []uint32) {
	key := make([]uint32, len(keys))
	for i := range found {
		for c, values := range keys {
			key[c] = values[i]
		}
		found[i], _, _ = t.Kernels.Find(t, key)
	}
}

func filterAnyLayout(t *Table, column int, rows, from, values []uint32) (n int) {
	for k, row := range rows {
		if rows[n], from[n] = row, from[k]; t.Row(row)[column] == values[from[k]] {
			n++
		}
	}
	return n
}

func bindAnyLayout(t *Table, column int, rows, values []uint32) {
	for k, row := range rows {
		values[k] = t.Row(row)[column]
	}
}

// planContract1 returns the query with the least that a generator now decides for it.
func planContract1(p *Program, old *Query) *Query {
	q := *old
	q.Atoms, q.Calls = slices.Clone(q.Atoms), slices.Clone(q.Calls)
	known := make([]bool, q.Regs)
	learn := func(regs ...Reg) {
		for _, reg := range regs {
			known[reg] = true
		}
	}
	allKnown := func(regs []Reg) bool { return !slices.ContainsFunc(regs, func(reg Reg) bool { return !known[reg] }) }
	for reg := range q.Constants {
		known[reg] = true
	}
	listed := make([]bool, len(q.Atoms)+len(q.Calls))
	ground := func(item int, regs ...Reg) {
		listed[item], q.Ground = true, append(q.Ground, item)
		learn(regs...)
	}
	for before := -1; before < len(q.Ground); {
		before = len(q.Ground)
		for i, atom := range q.Atoms {
			if !listed[i] && allKnown(atom.Cols[:p.Tables[atom.Table].Layout.Keys]) {
				ground(i, atom.Cols...)
			}
		}
		for i, call := range q.Calls {
			if item := len(q.Atoms) + i; !listed[item] && !call.Late && allKnown(call.Args) {
				ground(item, call.Out)
			}
		}
	}
	for i := range q.Atoms {
		atom := &q.Atoms[i]
		for _, constants := range []bool{false, true} {
			for c, reg := range slices.Backward(atom.Cols) {
				if known[reg] == constants {
					atom.By = append(atom.By, uint8(c))
				}
			}
		}
	}
	for _, atom := range q.Atoms {
		learn(atom.Cols...)
	}
	for i := range q.Calls {
		call := &q.Calls[i]
		if call.Late = call.Late || !allKnown(call.Args); !call.Late {
			learn(call.Out)
		}
	}
	return &q
}
