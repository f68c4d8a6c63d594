package engine

// stagedWrites is what waits for the commit because it would alter a visible row.
type stagedWrites struct {
	deletes  []uint32 // row numbers
	rows     []uint32 // whole rows that met an occupied key
	subsumes []uint32 // row numbers
	spare    []uint32
}

func (s *stagedWrites) reset() {
	s.deletes, s.rows, s.subsumes = s.deletes[:0], s.rows[:0], s.subsumes[:0]
}

func (s *stagedWrites) bytes() int64 { return 4 * int64(len(s.deletes)+len(s.rows)+len(s.subsumes)) }

func (db *DB) stage(t *Table) *stagedWrites {
	if !t.queued {
		if t.staged == nil {
			t.staged = new(stagedWrites)
		}
		t.queued = true
		db.queued = append(db.queued, t)
		if !t.touched {
			db.touch(t)
		}
	}
	return t.staged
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
	w := db.main
	db.committing, w.CanRead, w.CanWrite = true, false, true
	db.applyStaged()
	updated = db.changed || len(db.ids.Displaced) > 0
	if updated || len(db.touched) > 0 {
		db.version++
	}
	if len(db.ids.Displaced) > 0 {
		db.rebuild()
	}
	for _, t := range db.touched {
		if t.wantsCompaction() {
			db.compact(t)
		}
		t.visible, t.touched = t.Len(), false
	}
	db.touched = db.touched[:0]
	db.committing, db.changed, w.CanRead = false, false, true
	if err, db.err = db.err, nil; db.stop.Load()&halted != 0 {
		db.stop.And(^halted)
	}
	return updated, err
}

// applyStaged runs until merges stage nothing more.
func (db *DB) applyStaged() {
	for i := 0; i < len(db.queued); i++ {
		t := db.queued[i]
		staged := t.staged
		t.queued = false
		for _, row := range staged.deletes {
			db.kill(t, row)
		}
		rows := staged.rows
		staged.deletes, staged.rows = staged.deletes[:0], staged.spare[:0]
		if t.Def.Merge != nil {
			t.Def.Merge(db.main, t, rows)
		} else {
			db.mergePlain(t, rows)
		}
		staged.spare = rows
		for _, row := range staged.subsumes {
			db.subsume(t, t.Row(row))
		}
		staged.subsumes = staged.subsumes[:0]
	}
	db.queued = db.queued[:0]
}

// mergePlain folds rows into a constructor or a :no-merge function.
func (db *DB) mergePlain(t *Table, rows []uint32) {
	for ; len(rows) > 0; rows = rows[t.Stride:] {
		row, added := db.put(t, rows, rows[t.Keys], false)
		switch {
		case added || row == NoRow || t.output(row) == rows[t.Keys]:
		case t.Def.Kind == Function:
			db.conflict(t, rows, t.output(row))
		default:
			db.union(t.output(row), rows[t.Keys])
		}
	}
}

func (db *DB) kill(t *Table, row uint32) {
	switch t.states[row] {
	case Dead:
		return
	case Subsumed:
		t.subsumed--
	}
	t.states[row] = Dead
	t.dead++
	db.rows--
}

// subsume hides the row with the key of stored, which it puts back if it was deleted.
func (db *DB) subsume(t *Table, stored []uint32) {
	own := append(db.main.own(stored), 0)
	db.main.key = own
	row, _ := db.put(t, own, own[t.Keys], false)
	if row == NoRow || t.states[row] != Live {
		return
	}
	if row < t.visible {
		if row = db.renew(t, row, t.output(row)); row == NoRow {
			return
		}
	}
	t.states[row] = Subsumed
	t.subsumed++
	db.changed = true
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
	if row >= t.visible && row >= t.uses.indexed {
		t.words[int(row)*t.Stride+t.Keys] = output // nothing has read it yet
		w.db.changed = true
		return
	}
	w.db.renew(t, row, output)
}
