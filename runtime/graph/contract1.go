package graph

import (
	"slices"

	"github.com/joingen/joingen/runtime/code"
	"github.com/joingen/joingen/runtime/engine"
)

// This file works out at run time what a package of contract 1 was generated without.

func init() {
	engine.Contract1.Kernels, engine.Contract1.Plan, engine.Contract1.Interpreter = kernelsOfContract1, planContract1, code.New
}

// kernelsOfContract1 returns a layout's kernels. In place of those that contract 1 did not stamp, it has loops for any layout.
func kernelsOfContract1(l *engine.Layout) *engine.Kernels {
	return &engine.Kernels{
		Find: l.Find, Hash: l.Hash, Sift: l.Sift, Insert: l.Insert, Store: l.Store, Stale: l.Stale, Gather: l.Gather,
		Probe: probeAnyLayout, Residual: filterAnyLayout, Bind: bindAnyLayout,
	}
}

func probeAnyLayout(t *engine.Table, keys [][]uint32, found []uint32) {
	key := make([]uint32, len(keys))
	for i := range found {
		for c, values := range keys {
			key[c] = values[i]
		}
		found[i], _, _ = t.Kernels.Find(t, key)
	}
}

func filterAnyLayout(t *engine.Table, column int, rows, from, values []uint32) (n int) {
	for k, row := range rows {
		if rows[n], from[n] = row, from[k]; t.Row(row)[column] == values[from[k]] {
			n++
		}
	}
	return n
}

func bindAnyLayout(t *engine.Table, column int, rows, values []uint32) {
	for k, row := range rows {
		values[k] = t.Row(row)[column]
	}
}

// planContract1 returns the query with the least that a later generator decides for it.
func planContract1(p *engine.Program, old *engine.Query) *engine.Query {
	q := *old
	q.Atoms, q.Calls = slices.Clone(q.Atoms), slices.Clone(q.Calls)
	known := make([]bool, q.Regs)
	learn := func(regs ...engine.Reg) {
		for _, reg := range regs {
			known[reg] = true
		}
	}
	allKnown := func(regs []engine.Reg) bool {
		return !slices.ContainsFunc(regs, func(reg engine.Reg) bool { return !known[reg] })
	}
	for reg := range q.Constants {
		known[reg] = true
	}
	listed := make([]bool, len(q.Atoms)+len(q.Calls))
	ground := func(item int, regs ...engine.Reg) {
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
