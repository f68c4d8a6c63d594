// Package tablecheck checks a table's invariants, for tests and for package verify.
package tablecheck

import (
	"fmt"

	"github.com/joingen/joingen/runtime/internal/table"
)

// Keys returns an error unless every key finds its row and the counts are right.
func Keys(t *table.Table) error {
	var counts [table.Dead + 1]int
	for r := range t.Len() {
		if counts[t.State(r)]++; t.State(r) == table.Dead {
			continue
		}
		if found := t.Find(t.Row(r)); found != r {
			return fmt.Errorf("the key of row %d finds row %d", r, int32(found))
		}
	}
	if dead, subsumed := t.Hidden(); counts[table.Dead] != dead || counts[table.Subsumed] != subsumed {
		return fmt.Errorf("%d dead and %d subsumed rows are counted as %d and %d", counts[table.Dead], counts[table.Subsumed], dead, subsumed)
	}
	return nil
}
