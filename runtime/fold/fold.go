// Package fold merges a table's staged writes ahead of the commit, out of sight of the
// rules, so that their memory follows the table's rows and not the matches.
//
// Only generated code may use this package: see the engine package's contract.
package fold

import (
	"cmp"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// folds stands for writes to one table that came before all those that are still staged.
type folds struct {
	list   []fold
	places []uint32 // by row: its place in list, plus one
}

// fold is the writes to one row. Deletions come first in a commit, so it has the outcome for either fate of the row.
type fold struct {
	row        uint32
	changed    bool // a write has changed kept
	kept, anew outcome
}

// outcome is the result of merges, and the first error among them.
type outcome struct {
	output uint32
	err    *engine.Error
}

// Writes is the Shrink of a table whose :merge, if it has one, touches no table.
func Writes(w *engine.Worker, t *engine.Table, staged *engine.Staged) {
	if staged.Folds == nil {
		staged.Folds = new(folds)
	}
	all := staged.Folds.(*folds)
	all.places = append(all.places, make([]uint32, int(t.Len())-len(all.places))...)
	def, rest := &w.Program.Tables[t.ID], staged.Rows
	for row := engine.NoRow; len(rest) > 0 && !w.Overdue(); rest = rest[t.Stride:] {
		// Writes to one key often come in a run.
		if row == engine.NoRow || !slices.Equal(t.Row(row)[:t.Keys], rest[:t.Keys]) {
			row, _, _ = t.Kernels.Find(t, rest)
		}
		first := all.places[row] == 0
		if first {
			all.list = append(all.list, fold{row: row, kept: outcome{output: t.Output(row)}, anew: outcome{output: rest[t.Keys]}})
			all.places[row] = uint32(len(all.list))
		}
		f := &all.list[all.places[row]-1]
		before := f.kept.output
		// A constructor's stored class must not be united with another until it is known to stay.
		if def.Kind == engine.Function && !f.kept.merge(w, t, def, rest) || def.Deleted && !first && !f.anew.merge(w, t, def, rest) {
			if f.kept.output = before; first {
				all.places[row], all.list = 0, all.list[:len(all.list)-1]
			}
			break
		}
		f.changed = f.changed || f.kept.output != before
	}
	staged.Rows = append(staged.Rows[:0], rest...)
}

// merge merges a write into the outcome. It reports false if a limit interrupts that.
func (o *outcome) merge(w *engine.Worker, t *engine.Table, def *engine.TableDef, write []uint32) bool {
	if def.Pure != nil {
		o.output = def.Pure(w, o.output, write[t.Keys])
	} else if o.err == nil {
		w.Collide(t, write, o.output)
	}
	err, interrupted := w.TakeError()
	if err != nil {
		o.err = cmp.Or(o.err, err)
	}
	return !interrupted
}

// Commit is part of [engine.Staged]'s Folds.
func (all *folds) Commit(w *engine.Worker, t *engine.Table) (first *engine.Error) {
	var write []uint32
	for _, f := range all.list {
		write = append(append(write[:0], t.Row(f.row)[:t.Keys]...), f.anew.output)
		switch {
		case t.IsDead(f.row):
			w.Add(t, write)
			f.kept = f.anew
		case w.Program.Tables[t.ID].Kind != engine.Function:
			w.Collide(t, write, f.kept.output)
		case f.changed:
			w.Replace(t, f.row, f.kept.output)
		}
		first = cmp.Or(first, f.kept.err)
	}
	return first
}

// Bytes is part of [engine.Staged]'s Folds.
func (all *folds) Bytes() int64 {
	const foldBytes = 40
	return 4*int64(len(all.places)) + foldBytes*int64(len(all.list))
}
