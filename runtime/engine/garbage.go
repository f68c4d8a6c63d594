package engine

import "github.com/joingen/joingen/runtime/internal/unionfind"

// Forest returns the graph's ids. This file is what package collect needs.
func (db *DB) Forest() *unionfind.Forest { return db.ids }

// Remembers reports whether words must keep their meaning, for a Pop or for a Witness.
func (db *DB) Remembers() bool { return len(db.saved) > 0 || db.Witness != nil }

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
