package engine

import "github.com/joingen/joingen/runtime/internal/unionfind"

// Forest returns the graph's ids. This file is what packages collect and scope need.
func (db *DB) Forest() *unionfind.Forest { return db.ids }

// Remembers reports whether words must keep their meaning, for a Pop or for a Witness.
func (db *DB) Remembers() bool { return db.scopes > 0 || db.Witness != nil }

// Checking reports whether JOINGEN_DEBUG lists "check".
func (db *DB) Checking() bool { return db.checks }

// Reindex follows a renumbering of the words in all rows but the dead ones, which it drops.
func (db *DB) Reindex() {
	defer db.pool.Stop()
	db.forgetLosses()
	for _, t := range db.used {
		if t.Len() > 0 {
			db.compact(t)
			t.Rekey()
			t.Publish()
		}
	}
	db.version++
}

// Entered follows the opening of a scope in the tables and the ids.
func (db *DB) Entered() {
	db.scopes, db.uses.Keep = db.scopes+1, true
	db.note(Pushed)
}

// Left follows the return of all the contents to what they were before the last scope.
func (db *DB) Left() {
	defer db.pool.Stop()
	db.scopes, db.uses.Keep, db.rows, db.version = db.scopes-1, db.scopes > 1, 0, db.version+1
	db.note(Popped)
	db.forgetLosses()
	for _, w := range db.workers {
		w.Containers = db.Containers
	}
	for _, t := range db.used {
		db.rows += t.Size()
		db.publish(t)
	}
}
