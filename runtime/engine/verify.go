package engine

import (
	"cmp"
	"fmt"
)

// verify panics unless the committed graph keeps the engine's invariants. It runs
// after each iteration under JOINGEN_DEBUG=check, and changes nothing.
func (db *DB) verify() {
	rows := 0
	for _, t := range db.used {
		rows += t.Size()
		err := cmp.Or(t.Verify(), db.verifyRows(t))
		if indexes := db.states[t.ID].indexes.Load(); err == nil && indexes != nil {
			err = indexes.Verify()
		}
		if err != nil {
			panic(fmt.Sprintf("joingen: broken invariant in table %s: %v", db.Def(t).Name, err))
		}
	}
	if rows != db.rows {
		panic(fmt.Sprintf("joingen: broken invariant: %d rows counted as %d", rows, db.rows))
	}
}

func (db *DB) verifyRows(t *Table) error {
	if t.Visible() != t.Len() {
		return fmt.Errorf("only %d of %d rows are visible", t.Visible(), t.Len())
	}
	for r := range t.Len() {
		for c, word := range t.Row(r) {
			if !t.IsDead(r) && !db.isCanonical(db.Def(t).Column(c), word) {
				return fmt.Errorf("column %d of row %d is not canonical", c, r)
			}
		}
	}
	return nil
}

// isCanonical looks one level into a container.
func (db *DB) isCanonical(id SortID, word uint32) bool {
	sort := &db.Program.Sorts[id]
	if !sort.HoldsIDs {
		return true
	}
	if sort.Kind == Vec || sort.Kind == Set {
		for _, element := range db.Containers.Contents(int32(id), word) {
			if db.ids.Peek(element) != element {
				return false
			}
		}
	}
	return word != 0 && db.ids.Peek(word) == word
}
