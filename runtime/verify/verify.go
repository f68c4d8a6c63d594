// Package verify checks the engine's invariants after each iteration, if it is imported
// and the environment variable JOINGEN_DEBUG lists "check". It is for finding faults in joingen.
package verify

import (
	"cmp"
	"fmt"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/tablecheck"
)

func init() { engine.Verify = graph }

// graph panics unless a committed graph keeps the invariants.
func graph(db *engine.DB) {
	rows := 0
	for id := range db.Tables {
		t := &db.Tables[id]
		if rows += t.Size(); t.Len() == 0 {
			continue
		}
		if err := cmp.Or(tablecheck.Keys(t), checkRows(db, t), db.Matcher().Indexes(t.ID).Verify()); err != nil {
			panic(fmt.Sprintf("joingen: broken invariant in table %s: %v", db.Def(t).Name, err))
		}
	}
	if rows != db.Rows() {
		panic(fmt.Sprintf("joingen: broken invariant: %d rows counted as %d", rows, db.Rows()))
	}
}

func checkRows(db *engine.DB, t *engine.Table) error {
	if t.Visible() != t.Len() {
		return fmt.Errorf("only %d of %d rows are visible", t.Visible(), t.Len())
	}
	for r := range t.Len() {
		for c, word := range t.Row(r) {
			if !t.IsDead(r) && !isCanonical(db, db.Def(t).Column(c), word) {
				return fmt.Errorf("column %d of row %d is not canonical", c, r)
			}
		}
	}
	return nil
}

// isCanonical looks one level into a container.
func isCanonical(db *engine.DB, id engine.SortID, word uint32) bool {
	sort := &db.Program.Sorts[id]
	if !sort.HoldsIDs {
		return true
	}
	if sort.Kind == engine.Vec || sort.Kind == engine.Set {
		for _, element := range db.Containers.Contents(int32(id), word) {
			if db.Find(element) != element {
				return false
			}
		}
	}
	return word != 0 && db.Find(word) == word
}
