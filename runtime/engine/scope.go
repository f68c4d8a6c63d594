package engine

import (
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// scope is what Pop needs to undo everything since a Push.
type scope struct {
	tables     []table.Scope
	declared   []bool
	ids        unionfind.Scope
	containers base.Containers
	rules      []Progress
	rows       int
	unmerged   []Unmerged
}

// Push starts a scope in the committed graph. Base values and statistics are not part of it.
// Rows and classes are not copied: each keeps a log of what changes.
func (db *DB) Push() {
	s := scope{ids: db.ids.Open(), containers: db.Containers.Clone(db.ids), rules: db.cloneRules(), rows: db.rows, unmerged: db.Unmerged}
	for i := range db.Tables {
		s.tables, s.declared = append(s.tables, db.Tables[i].Open()), append(s.declared, db.states[i].declared)
	}
	db.saved, db.uses.Keep = append(db.saved, s), true
	db.note(Pushed)
}

// Pop undoes the last scope.
func (db *DB) Pop() {
	defer db.pool.Stop()
	s := db.saved[len(db.saved)-1]
	db.saved[len(db.saved)-1], db.saved = scope{}, db.saved[:len(db.saved)-1]
	db.ids.Rollback(s.ids)
	db.note(Popped)
	db.forgetLosses()
	db.Unmerged = s.unmerged
	db.Containers, db.Rules, db.rows, db.uses.Keep = s.containers, s.rules, s.rows, len(db.saved) > 0
	for _, w := range db.workers {
		w.Containers = db.Containers
	}
	for i := range db.Tables {
		t := &db.Tables[i]
		floor := t.Floor()
		db.states[i].declared = s.declared[i]
		if t.Rollback(s.tables[i]); t.Len() > floor {
			db.skipRows(t, floor)
		}
		if t.WantsCompaction() {
			db.compact(t)
			t.Publish()
		}
	}
	db.version++
}

// skipRows spares the rules that had seen all rows before the floor a look at the dead ones after it.
func (db *DB) skipRows(t *Table, floor uint32) {
	for _, reader := range db.runner.readersOf(t.ID) {
		if rule := &db.Rules[reader.rule]; len(rule.Marks) > 0 && rule.Resume == nil && rule.Marks[reader.atom] == floor {
			rule.Marks[reader.atom] = t.Len()
		}
	}
}
