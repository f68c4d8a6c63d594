package engine

import "slices"

// Staged is what waits for the commit because it would alter a visible row.
type Staged struct {
	Rows  []uint32 // whole rows that met an occupied key
	Slack int      // how many more words of them it takes before a Shrink pays
	// Folds, if a Shrink has left any, stand for writes that came before Rows.
	Folds interface {
		Commit(w *Worker, t *Table) *Error
		Bytes() int64
	}
	deletes, subsumes, spare []uint32 // row numbers, and the other array of Rows
}

func (s *Staged) reset() {
	*s = Staged{Rows: s.Rows[:0], deletes: s.deletes[:0], subsumes: s.subsumes[:0]}
}

func (s *Staged) bytes() (total int64) {
	if s.Folds != nil {
		total = s.Folds.Bytes()
	}
	return total + 4*int64(len(s.deletes)+len(s.Rows)+len(s.subsumes))
}

// Unmerged is whole rows of a function that a limit kept from being merged. They are never modified.
type Unmerged struct {
	Table TableID
	Rows  []uint32
}

// shrinkStaged bounds what waits by the rows that it is for, and returns how many writes escape that.
func (db *DB) shrinkStaged() (unbounded int) {
	const leastCrowd = 1 << 14
	for _, t := range db.changes.queued {
		staged, shrink, most := db.states[t.ID].staged, db.Def(t).Shrink, leastCrowd+4*int(t.Len())
		if len(staged.deletes)+len(staged.subsumes) > most {
			staged.deletes, staged.subsumes = t.Distinct(staged.deletes), t.Distinct(staged.subsumes)
		}
		if shrink == nil {
			unbounded += len(staged.Rows) / max(1, t.Stride)
		} else if len(staged.Rows) > most*t.Stride+staged.Slack && db.stop.Load() == 0 {
			shrink(db.main, t, staged)
		}
	}
	return unbounded
}

// TakeError takes back the error of a merge that ran early, unless that is an interruption by a limit.
func (w *Worker) TakeError() (err *Error, interrupted bool) {
	if err = w.db.err; err == nil || err.interruption() {
		return nil, err != nil
	}
	w.db.err = nil
	w.db.stop.And(^halted)
	return err, false
}

// merge commits rows through t's :merge. It reports false if a limit has left some of them in db.Unmerged.
func (db *DB) merge(t *Table, rows []uint32) bool {
	r, def := &db.runner, db.Def(t)
	if !r.meter.On {
		def.Merge(db.main, t, rows)
		return true
	}
	for ; len(rows) > 0 && (r.patient || !r.overdue()); rows, r.patient = rows[t.Stride:], false {
		before := r.interruptions
		if def.Merge(db.main, t, rows[:t.Stride]); r.interruptions != before {
			break
		}
	}
	if len(rows) > 0 {
		db.Unmerged = append(slices.Clip(db.Unmerged), Unmerged{t.ID, rows})
	}
	return len(rows) == 0
}

// mergeLate commits what an earlier run left unmerged.
func (r *runner) mergeLate() {
	db := r.db
	for _, late := range db.Unmerged {
		t := &db.Tables[late.Table]
		staged := db.stage(t)
		db.reserve(t, 1) // a loaded table may have no index yet
		staged.Rows = append(staged.Rows, late.Rows...)
		rows := staged.Rows[len(staged.Rows)-len(late.Rows):]
		for i := 0; i < len(rows) && db.states[t.ID].holdsIDs; i++ {
			rows[i] = db.Canonical(db.Def(t).Column(i%t.Stride), rows[i])
		}
	}
	db.Unmerged, r.patient = nil, true
	_, r.err = db.commit()
}

// Merge runs a :merge that is too long to compile. Its first results are old and incoming.
func (w *Worker) Merge(code Code, old, incoming uint32) uint32 {
	db, earlier := w.db, w.db.err
	db.err = nil
	if outcome := db.mergeMachine.Run(w, code, []uint32{old, incoming}); outcome.IsValue {
		old = outcome.Word
	}
	if earlier != nil && (db.err == nil || !earlier.interruption()) {
		db.err = earlier
	}
	return old
}
