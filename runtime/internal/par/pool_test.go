package par

import (
	"sync/atomic"
	"testing"
)

func TestRangesAndTasksCoverEverythingOnce(t *testing.T) {
	for _, workers := range []int{1, 2, 3, 8} {
		pool := New(workers, false)
		for _, n := range []int{0, 1, 5, 1000} {
			visits := make([]atomic.Int32, n)
			pool.Ranges(n, func(_, lo, hi int) {
				for i := lo; i < hi; i++ {
					visits[i].Add(1)
				}
			})
			pool.Stop() // it must start again by itself
			pool.Tasks(n, func(_, task int) { visits[task].Add(1) })
			for i := range visits {
				if got := visits[i].Load(); got != 2 {
					t.Fatalf("%d workers visited %d of %d %d times, want 2", workers, i, n, got)
				}
			}
		}
		pool.Stop()
	}
}

func TestPanicOfTheLowestWorkerReachesTheCaller(t *testing.T) {
	pool := New(4, false)
	defer pool.Stop()
	defer func() {
		if got := recover(); got != 2 {
			t.Errorf("recovered %v, want 2", got)
		}
		pool.Each(func(int) {}) // the panic is not raised twice
	}()
	pool.Each(func(worker int) {
		if worker >= 2 {
			panic(worker)
		}
	})
}

func TestSmallWorkStaysSerialUnlessEager(t *testing.T) {
	if New(2, false).Worth(9, 10) || !New(2, false).Worth(10, 10) || !New(2, true).Worth(1, 10) || New(1, true).Worth(10, 10) {
		t.Error("Worth disagrees with its threshold")
	}
}
