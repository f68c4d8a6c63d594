package arena

import (
	"testing"
)

func TestRunsDoNotOverlapOrMove(t *testing.T) {
	var a Arena
	var runs [][]uint32
	for n := range 600 {
		run := a.Alloc(n * 7 % 1000)
		for i := range run {
			run[i] = uint32(n)
		}
		runs = append(runs, run)
	}
	for n, run := range runs {
		for _, word := range run {
			if word != uint32(n) {
				t.Fatalf("run %d holds %d", n, word)
			}
		}
	}
}

func TestResetKeepsMemory(t *testing.T) {
	var a Arena
	allocs := testing.AllocsPerRun(5, func() {
		a.Reset()
		for n := range 300 {
			a.Alloc(n)
		}
	})
	if allocs != 0 {
		t.Errorf("refilling allocated %v times", allocs)
	}
}

func TestReserveKeepsContentsAndSparesNeighbours(t *testing.T) {
	neighbour := Make[uint32](HugePage/8, HugePage/8)
	for i := range neighbour {
		neighbour[i] = 7
	}
	var slab []uint32
	for i := range uint32(3 * HugePage) {
		slab = append(Reserve(slab, 1), i)
	}
	for i, word := range slab {
		if word != uint32(i) {
			t.Fatalf("word %d is %d", i, word)
		}
	}
	Release(slab)
	for i, word := range neighbour {
		if word != 7 {
			t.Fatalf("word %d of another slab is %d", i, word)
		}
	}
}
