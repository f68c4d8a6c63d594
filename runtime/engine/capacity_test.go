package engine

import (
	"strings"
	"testing"

	"github.com/joingen/joingen/runtime"
)

// oneKey is just enough of a layout for scalar actions on a unary constructor.
var oneKey = Layout{Keys: 1, Stride: 2, Find: func(t *Table, key []uint32) (row, at, hash uint32) {
	return findOneKey(t, key[0], Sum(Mix(0, key[0], 0)))
}}

func findOneKey(t *Table, key, hash uint32) (row, at, _ uint32) {
	for at = hash >> t.Shift; t.Slots[at] != 0 && t.Row(t.Slots[at].Row())[0] != key; {
		at = (at + 1) % uint32(len(t.Slots))
	}
	return t.Slots[at].Row(), at, hash
}

func unaryGraph(layout *Layout) *DB {
	return New(&Program{
		Sorts:  []Sort{{Kind: I64}, {Kind: Eq, HoldsIDs: true}},
		Tables: []TableDef{{Name: "Num", Pos: "n.egg:1:1", Layout: layout, Inputs: []SortID{0}, Output: 1}},
	}, Options{})
}

func TestRunningOutOfIDsIsAnError(t *testing.T) {
	db := unaryGraph(&oneKey)
	db.maxRows = 20
	for key := range uint32(30) {
		db.Construct(0, key)
	}
	if err := db.Commit(); err == nil || !strings.HasPrefix(err.Error(), "n.egg:1:1: Num is full") {
		t.Errorf("Commit: %v", err)
	}
	if id, found := db.Worker().Lookup(0, 18); db.IDs() != 20 || db.Rows() != 19 || !found || id != 19 {
		t.Errorf("%d ids, %d rows, and the last row has id %d (%v)", db.IDs(), db.Rows(), id, found)
	}
}

func TestAMemoryLimitForeseesGrowth(t *testing.T) {
	const slots = 1 << 12
	db := unaryGraph(&oneKey)
	key, num := uint32(0), &db.Tables[0]
	addUpTo := func(rows uint32) {
		for ; key < rows; key++ {
			db.Construct(0, key)
		}
	}
	addUpTo(slots * 3 / 4)
	limit := db.bytes() + 4*slots
	db.Within(t.Context(), runtime.Limits{Memory: limit}, func() { addUpTo(key + 10) })
	if len(num.Slots) != slots || db.bytes() < limit {
		t.Errorf("%d slots, and %d bytes counted against a limit of %d", len(num.Slots), db.bytes(), limit)
	}
	if addUpTo(key + 1); len(num.Slots) != 2*slots {
		t.Errorf("%d slots once the limit is lifted", len(num.Slots))
	}
}
