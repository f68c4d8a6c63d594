package engine

import "github.com/joingen/joingen/runtime/internal/table"

// changes is what has happened since the last commit.
type changes struct {
	touched []*Table // that have new rows or staged writes
	queued  []*Table // that have staged writes
	updated bool     // egglog would say that the iteration changed something
	waiting int      // staged writes that count as rows: see shrinkStaged
	live    table.Ranks
}

func (c *changes) reset() {
	c.touched, c.queued, c.updated, c.waiting = c.touched[:0], c.queued[:0], false, 0
}

func (db *DB) stage(t *Table) *Staged {
	state := &db.states[t.ID]
	if !state.queued {
		if state.staged == nil {
			state.staged = new(Staged)
		}
		state.queued, db.changes.queued = true, append(db.changes.queued, t)
		db.touch(t)
	}
	return state.staged
}

// Commit applies the staged top-level actions and restores congruence. It
// returns the first error since the last commit.
func (db *DB) Commit() error {
	defer db.pool.Stop()
	if _, err := db.commit(); err != nil {
		return err
	}
	return nil
}

// commit ends an iteration, and reports whether egglog would call it updated.
// Its cost follows the tables that changed.
func (db *DB) commit() (updated bool, err *Error) {
	db.phase = committing
	db.note(Committing)
	db.runner.meter.Grant()
	db.applyStaged()
	updated = db.changes.updated || len(db.ids.Displaced) > 0
	if updated || len(db.changes.touched) > 0 {
		db.version++
	}
	db.rebuilder.run()
	for _, t := range db.changes.touched {
		db.publish(t)
		db.states[t.ID].touched = false
	}
	db.changes.reset()
	db.phase, db.runner.patient = idle, false
	if err, db.err = db.err, nil; db.stop.Load()&halted != 0 {
		db.stop.And(^halted)
	}
	if err.interruption() {
		err = nil
	}
	if db.Witness != nil {
		db.Witness.Committed(err)
	}
	return updated, err
}

func (db *DB) publish(t *Table) {
	if t.WantsCompaction() {
		db.compact(t)
	}
	t.Publish()
}

// compact drops a table's dead rows, and mends everything that holds its row numbers.
func (db *DB) compact(t *Table) {
	t.Compact(&db.changes.live, db.pool)
	if indexes := db.states[t.ID].indexes.Load(); indexes != nil {
		indexes.Forget()
	}
	db.uses.Forget(t)
	db.renumberMarks(t.ID, &db.changes.live)
}

// applyStaged runs until merges stage nothing more.
func (db *DB) applyStaged() {
	for i := 0; i < len(db.changes.queued); i++ {
		t := db.changes.queued[i]
		staged := db.states[t.ID].staged
		db.states[t.ID].queued = false
		for _, row := range staged.deletes {
			db.noteChange(t, row, Dead)
			db.kill(t, row)
		}
		if staged.Folds != nil {
			if err := staged.Folds.Commit(db.main, t); err != nil {
				db.fail(err)
			}
		}
		if def := db.Def(t); def.Merge != nil && def.Pure == nil && def.Shrink != nil {
			def.Shrink(db.main, t, staged) // it gathers
		}
		rows := staged.Rows
		*staged = Staged{deletes: staged.deletes[:0], Rows: staged.spare[:0], spare: rows, subsumes: staged.subsumes}
		if db.Def(t).Merge == nil {
			db.mergePlain(t, rows)
		} else if !db.merge(t, rows) {
			staged.spare = nil
		}
		for _, row := range staged.subsumes {
			db.subsume(t, t.Row(row))
		}
		staged.subsumes = staged.subsumes[:0]
	}
	db.changes.queued = db.changes.queued[:0]
}

// mergePlain folds rows into a constructor or a :no-merge function.
func (db *DB) mergePlain(t *Table, rows []uint32) {
	for ; len(rows) > 0; rows = rows[t.Stride:] {
		if row, added := db.put(t, rows, rows[t.Keys], false); !added && row != NoRow {
			db.main.Collide(t, rows, t.Output(row))
		}
	}
}

// Collide handles a write that meets the output of a constructor or a :no-merge function.
func (w *Worker) Collide(t *Table, write []uint32, stored uint32) {
	if w.db.Def(t).Kind != Function {
		w.db.union(stored, write[t.Keys])
	} else if stored != write[t.Keys] {
		w.db.conflict(t, write, stored)
	}
}

func (db *DB) kill(t *Table, row uint32) {
	if t.Kill(row) {
		if db.rows--; db.Deriver != nil {
			db.Deriver.Lose(t, row)
		}
	}
}

// subsume hides the row with the key of stored, which it puts back if it was deleted.
func (db *DB) subsume(t *Table, stored []uint32) {
	own := append(db.main.own(stored), 0)
	db.main.key = own
	row, _ := db.put(t, own, own[t.Keys], false)
	if row == NoRow || t.State(row) != Live {
		return
	}
	if row < t.Visible() {
		if row = db.renew(t, row, t.Output(row)); row == NoRow {
			return
		}
	}
	t.Subsume(row)
	db.noteChange(t, row, Subsumed)
	db.changes.updated = true
}

// renew moves a row to the end with the given output, so that rules see it as new.
func (db *DB) renew(t *Table, row, output uint32) uint32 {
	if !db.reserve(t, 1) {
		return NoRow
	}
	key := db.main.own(t.Row(row))
	db.kill(t, row)
	row, _ = db.put(t, key, output, false)
	return row
}

// Add stores a staged row whose key has been deleted.
func (w *Worker) Add(t *Table, row []uint32) { w.db.put(t, row, row[t.Keys], false) }

// Replace gives a function's row the result of a merge.
func (w *Worker) Replace(t *Table, row, output uint32) {
	if t.Overwrite(row, output) {
		w.db.changes.updated = true
	} else {
		row = w.db.renew(t, row, output)
	}
	w.db.noteChange(t, row, Live)
}
