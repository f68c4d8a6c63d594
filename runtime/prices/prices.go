// Package prices gives rows the costs that set-cost has put in cost tables.
//
// Only generated code may use this package: see the engine package's contract.
package prices

import (
	"math"

	"github.com/joingen/joingen/runtime/engine"
)

// Negative stands for a cost below zero. No extractor chooses a row that has it.
const Negative = math.MaxUint64

// In returns the RowCost of a constructor with these cost tables. It has several
// if they are declared in different scopes, and then all but one are empty.
func In(tables ...engine.TableID) func(db *engine.DB, row []uint32) (uint64, bool) {
	return func(db *engine.DB, row []uint32) (uint64, bool) {
		for _, id := range tables {
			t := &db.Tables[id]
			entry := t.Find(row[:t.Keys])
			if entry == engine.NoRow {
				continue
			}
			if cost := db.Values.Int(t.Output(entry)); cost >= 0 {
				return uint64(cost), true
			}
			return Negative, true
		}
		return 0, false
	}
}
