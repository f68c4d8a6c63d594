package engine

import (
	"fmt"
	"slices"
)

// verify panics unless the committed graph keeps the engine's invariants. It runs
// after each iteration under JOINGEN_DEBUG=check, and changes nothing.
func (db *DB) verify() {
	rows := 0
	for i := range db.Tables {
		t := &db.Tables[i]
		rows += t.Size()
		if problem := db.problemIn(t); problem != "" {
			panic(fmt.Sprintf("joingen: broken invariant in table %s: %s", t.Def.Name, problem))
		}
	}
	if rows != db.rows {
		panic(fmt.Sprintf("joingen: broken invariant: %d rows counted as %d", rows, db.rows))
	}
}

func (db *DB) problemIn(t *Table) string {
	var counts [Dead + 1]int
	for r := range t.Len() {
		if counts[t.states[r]]++; t.states[r] == Dead {
			continue
		}
		row := t.Row(r)
		if found := t.find(row); found != r {
			return fmt.Sprintf("the key of row %d finds row %d", r, int32(found))
		}
		for c, word := range row {
			if !db.isCanonical(t.Def.Column(c), word) {
				return fmt.Sprintf("column %d of row %d is not canonical", c, r)
			}
		}
	}
	if counts[Dead] != t.dead || counts[Subsumed] != t.subsumed || t.visible != t.Len() {
		return "its counts of rows are wrong"
	}
	for c := range t.columns {
		if !db.agrees(t, &t.columns[c].index, Columns(c+1)) {
			return fmt.Sprintf("the index on column %d disagrees with the rows", c)
		}
	}
	for c := t.composites.Load(); c != nil; c = c.next {
		if !db.agrees(t, &c.index, c.columns) {
			return fmt.Sprintf("the index on columns %#x disagrees with the rows", c.columns)
		}
	}
	return ""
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

// agrees reports whether an index lists exactly the rows that it covers, ascending, under their keys.
func (db *DB) agrees(t *Table, ix *Index, columns Columns) bool {
	covered := ix.covered.Load()
	if covered == 0 {
		return true
	}
	want := map[uint32][]uint32{}
	for row, key := range db.main.keysOf(t, columns, 0)[:covered] {
		want[key] = append(want[key], uint32(row))
	}
	listed := 0
	for at := range len(ix.groups) / 4 {
		listed += int(ix.group(at)[groupCount])
	}
	for key, rows := range want {
		if !slices.Equal(ix.lookup(key), rows) {
			return false
		}
	}
	return listed == int(covered)
}
