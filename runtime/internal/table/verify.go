package table

import "fmt"

// Verify returns an error unless every key finds its row and the counts are right.
func (t *Table) Verify() error {
	var counts [Dead + 1]int
	for r, state := range t.states {
		if counts[state]++; state == Dead {
			continue
		}
		if found := t.Find(t.Row(uint32(r))); found != uint32(r) {
			return fmt.Errorf("the key of row %d finds row %d", r, int32(found))
		}
	}
	if counts[Dead] != t.dead || counts[Subsumed] != t.subsumed {
		return fmt.Errorf("%d dead and %d subsumed rows are counted as %d and %d", counts[Dead], counts[Subsumed], t.dead, t.subsumed)
	}
	return nil
}
