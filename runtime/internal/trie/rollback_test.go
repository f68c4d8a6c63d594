package trie_test

import (
	"math/rand/v2"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime/internal/table"
)

func TestIndexesFollowARollback(t *testing.T) {
	for _, spread := range []uint32{3, 300, 1 << 30} {
		f, random := newFixture(), rand.New(rand.NewPCG(2, uint64(spread)))
		value := func(_, _ int) uint32 { return random.Uint32N(spread) }
		probe := func() {
			for _, columns := range [][]int{{0}, {1}, {2, 3}} {
				f.checkProbes(t, random, columns)
			}
			expect.NoError(t, f.Verify())
		}
		f.grow(1000, value)
		for _, rows := range []int{1, 40, 400, 2000, 3, 0, 300} {
			outer := f.Table.Open()
			f.grow(rows, value)
			// With few values, this gets dead rows purged.
			for range 3 * f.Table.Len() {
				f.Table.Kill(random.Uint32N(f.Table.Len()))
			}
			probe()
			f.grow(0, nil)
			f.Rollback(&f.reader)
			f.Table.Rollback(outer, new(table.Uses), nil)
			probe()
			f.grow(70, value)
			probe()
			f.grow(0, nil)
		}
	}
}
