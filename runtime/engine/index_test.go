package engine

import (
	"math/rand/v2"
	"testing"
)

// TestIndexFollowsItsTable grows a table in steps that make its indexes absorb,
// rebuild, and change between dense and hashed keys.
func TestIndexFollowsItsTable(t *testing.T) {
	t.Setenv("JOINGEN_DEBUG", "eager")
	for _, threads := range []int{1, 3} {
		for _, spreads := range [][]uint32{{4}, {200}, {1 << 31}, {50, 3000, 1 << 20}} {
			db, random := New(&Program{}, Options{Threads: threads}), rand.New(rand.NewPCG(9, uint64(len(spreads))))
			table := &Table{Stride: 2}
			var single, both Index
			for step, rows := range []int{1, 1, 1, 40, 3, 9, 700, 1, 100, 250, 5000, 17} {
				spread := spreads[step*len(spreads)/12]
				for range 2 * rows {
					table.words = append(table.words, random.Uint32N(spread))
				}
				table.visible += uint32(rows)
				for columns, ix := range map[Columns]*Index{2: &single, 1<<16 | 2: &both} {
					ix.refresh(db.main, table, columns)
					if ix.covered.Load() != table.visible || !db.agrees(table, ix, columns) {
						t.Fatalf("%d threads, spreads %v: index %#x is wrong at %d rows", threads, spreads, columns, table.visible)
					}
				}
			}
			db.pool.Stop()
		}
	}
}
