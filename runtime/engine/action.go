package engine

import "github.com/joingen/joingen/runtime/internal/arena"

// This file holds the actions on one row. See batch.go for those on many.

// put finds the key, or adds it with the output, or with a fresh id if fresh is
// set. The key must be the worker's own. The row is NoRow if the table is full.
func (db *DB) put(t *Table, key []uint32, output uint32, fresh bool) (row uint32, added bool) {
	place := t.Locate(key)
	if row, added = place.Row, place.Row == NoRow && db.reserve(t, 1); added {
		if fresh && t.HasOutput() {
			output = db.ids.Fresh(1)
		}
		row, db.rows, db.changes.updated = t.Add(place, key, output), db.rows+1, true
	}
	if db.Witness != nil && row != NoRow {
		db.Witness.Put(t, key, output, row, added, fresh)
	}
	return row, added
}

// Construct returns the id of a constructor's row, which it adds if it is absent.
func (w *Worker) Construct(table TableID, key ...uint32) uint32 {
	t := &w.db.Tables[table]
	row, _ := w.db.put(t, w.own(key), 0, true)
	if row == NoRow {
		return 0
	}
	return w.db.settledOutput(t, row)
}

// Lookup returns the output that a key had when the iteration began or, in a merge, has now.
func (w *Worker) Lookup(table TableID, key ...uint32) (uint32, bool) {
	t := &w.db.Tables[table]
	row := t.Find(w.own(key))
	if row == NoRow || row >= t.Visible() && w.db.phase < committing {
		return 0, false
	}
	return w.db.settledOutput(t, row), true
}

// settledOutput keeps a merge from spreading an id that the current pass of a rebuild is removing.
func (db *DB) settledOutput(t *Table, row uint32) uint32 {
	if db.phase == rebuilding && t.HasOutput() && t.IDMasks[t.Keys] != 0 {
		return db.ids.Find(t.Output(row))
	}
	return t.Output(row)
}

// Set writes a whole row: a function's by merging, a constructor's by union.
func (w *Worker) Set(table TableID, row ...uint32) {
	db, t := w.db, &w.db.Tables[table]
	own := w.own(row)
	if found, added := db.put(t, own, own[t.Keys], false); !added && found != NoRow {
		if db.stagesCollision(t, t.Output(found), own[t.Keys]) {
			staged := db.stage(t)
			staged.Rows = append(staged.Rows, own...)
		} else if db.Def(t).Kind != Function {
			db.union(t.Output(found), own[t.Keys])
		}
	}
}

// stagesCollision reports whether a write that met a row must wait for the commit.
// If not, a constructor's outputs are unioned and a function is unchanged.
func (db *DB) stagesCollision(t *Table, stored, written uint32) bool {
	def := db.Def(t)
	return def.Deleted || def.Kind == Function && (def.Merge != nil || stored != written)
}

// Union merges two classes.
func (w *Worker) Union(a, b uint32) {
	if w.db.phase >= committing {
		w.db.changes.updated = true // as in egglog, even if they are equal already
	}
	w.db.union(a, b)
}

// union takes effect at once, which no query can tell since they compare stored
// ids. A pass of the rebuild does consult the union-find, and so holds it still.
func (db *DB) union(a, b uint32) {
	switch {
	case a == b:
	case db.phase == rebuilding:
		db.rebuilder.deferred = append(arena.Reserve(db.rebuilder.deferred, 2), a, b)
	default:
		db.ids.Union(a, b)
	}
}

// Delete stages the removal of the row that a key had when the iteration began.
func (w *Worker) Delete(table TableID, key ...uint32) {
	t := &w.db.Tables[table]
	if row := t.Find(w.own(key)); row < t.Visible() {
		staged := w.db.stage(t)
		staged.deletes = append(staged.deletes, row)
	}
}

// Subsume stages hiding a row, which it adds if it is absent.
func (w *Worker) Subsume(table TableID, key ...uint32) {
	t := &w.db.Tables[table]
	if row, _ := w.db.put(t, w.own(key), 0, true); row != NoRow && t.State(row) == Live {
		staged := w.db.stage(t)
		staged.subsumes = append(staged.subsumes, row)
	}
}

// The same actions at top level.

func (db *DB) Construct(t TableID, key ...uint32) uint32 { return db.main.Construct(t, key...) }
func (db *DB) Set(t TableID, row ...uint32)              { db.main.Set(t, row...) }
func (db *DB) Delete(t TableID, key ...uint32)           { db.main.Delete(t, key...) }
func (db *DB) Subsume(t TableID, key ...uint32)          { db.main.Subsume(t, key...) }

func (db *DB) Union(a, b uint32) {
	if db.Witness != nil {
		db.Witness.Uniting(a, b)
	}
	db.main.Union(a, b)
}

// MarkSubsumed hides a row in place.
func (db *DB) MarkSubsumed(table TableID, row uint32) {
	if t := &db.Tables[table]; t.State(row) == Live {
		t.Subsume(row)
		db.noteChange(t, row, Subsumed)
		db.version++
	}
}
