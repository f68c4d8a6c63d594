package table_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/tabletest"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
)

const idColumn, ids = ^uint32(0), 640

// tablesWithIDs returns tables in which some columns hold ids, and others numbers that look like them.
func tablesWithIDs(t *testing.T, random *rand.Rand) (pairs []*pair) {
	for id, masks := range [][]uint32{{idColumn, idColumn, idColumn}, {0, idColumn}, {idColumn, 0, 0}} {
		subject := tabletest.New(len(masks)-1, len(masks), tabletest.Mixed)
		subject.ID, subject.IDMasks = table.ID(id), masks
		pairs = append(pairs, newPair(t, subject, random, ids-1))
	}
	return pairs
}

// rebuild marks n ids, requires that exactly the rows with them are found, and kills those.
func rebuild(t *testing.T, uses *table.Uses, pairs []*pair, n int, pool *par.Pool) {
	marks, marked := make(table.IDSet, ids/64), []uint32{}
	for _, id := range pairs[0].random.Perm(ids - 1)[:n] {
		marks[(id+1)/64] |= 1 << ((id + 1) % 64)
		marked = append(marked, uint32(id+1))
	}
	found := slices.Clone(uses.Find(marked, marks, pool))
	var want []*table.Table
	for _, p := range pairs {
		var stale []uint32
		for r := range p.table.Len() {
			for c, word := range p.table.Row(r) {
				if p.rows[r].state != table.Dead && p.table.IDMasks[c] != 0 && marks.Bit(word)&1 != 0 {
					stale = append(stale, r)
					p.kill(r)
				}
			}
		}
		if got := p.table.TakeStale(); !slices.Equal(got, stale) {
			t.Fatalf("ids %v make rows %v of table %d stale, want %v", marked, got, p.table.ID, stale)
		}
		if len(stale) > 0 {
			want = append(want, p.table)
		}
	}
	expect.Equal(t, "the tables with stale rows are listed in order", slices.Equal(found, want), true)
}

func TestUsesFindWhatAScanDoes(t *testing.T) {
	for seed := range uint64(6) {
		random, pool := rand.New(rand.NewPCG(seed, 9)), par.New(1+int(seed%3), true)
		defer pool.Stop()
		var uses table.Uses
		pairs := tablesWithIDs(t, random)
		for round := range 1200 {
			switch p := pairs[random.IntN(len(pairs))]; {
			case round == 900:
				uses.Reset()
				for _, p := range pairs {
					p.reset()
				}
			case random.IntN(50) == 0:
				p.compact()
				uses.Forget(p.table)
			case random.IntN(10) == 0:
				uses.Watch(p.table)
				for range []int{1, 10, 900}[random.IntN(3)] {
					p.add()
				}
			}
			n := 1 + random.IntN(3)
			if random.IntN(60) == 0 {
				n = 150
			}
			rebuild(t, &uses, pairs, n, pool)
		}
	}
}

func TestSmallRebuildsStopScanningRowsThatStay(t *testing.T) {
	pairs := tablesWithIDs(t, rand.New(rand.NewPCG(1, 9)))[:1]
	p, scanned := pairs[0], 0
	scan := p.table.Kernels.Stale
	p.table.Kernels.Stale = func(t *table.Table, marks table.IDSet, lo, hi uint32, out []uint32) []uint32 {
		scanned += int(hi - lo)
		return scan(t, marks, lo, hi, out)
	}
	var uses table.Uses
	uses.Watch(p.table)
	for range 3000 {
		p.add()
	}
	for range 50 {
		rebuild(t, &uses, pairs, 1, nil)
	}
	scanned = 0
	rebuild(t, &uses, pairs, 1, nil)
	expect.Equal(t, "rows scanned", scanned, 0)
	expect.Equal(t, "the lists are counted as memory", uses.Bytes() > 0, true)
	expect.Equal(t, "a listed row can be overwritten", p.table.Overwrite(0, 1), false)
}
