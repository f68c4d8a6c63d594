package unionfind

import (
	"math/rand/v2"
	"testing"
)

func TestSmallestIDLeads(t *testing.T) {
	const n = 300
	var f Forest
	f.Fresh(n)
	leaders := make([]uint32, n)
	for i := range leaders {
		leaders[i] = uint32(i)
	}
	random, merges := rand.New(rand.NewPCG(1, 2)), 0
	for range n {
		a, b := random.Uint32N(n), random.Uint32N(n)
		keep, lose := min(leaders[a], leaders[b]), max(leaders[a], leaders[b])
		if keep != lose {
			merges++
		}
		for i, leader := range leaders {
			if leader == lose {
				leaders[i] = keep
			}
		}
		if got := f.Union(a, b); got != keep {
			t.Fatalf("Union(%d, %d) = %d, want %d", a, b, got, keep)
		}
	}
	clone := f.Clone()
	f.Union(0, n-1)
	for id, want := range leaders {
		if peeked, found := clone.Peek(uint32(id)), clone.Find(uint32(id)); peeked != want || found != want {
			t.Errorf("id %d: Peek %d, Find %d, want %d", id, peeked, found, want)
		}
	}
	if len(clone.Displaced) != merges {
		t.Errorf("%d ids displaced by %d merges", len(clone.Displaced), merges)
	}
}

func TestFlattenReachesTheLeaderOfALongChain(t *testing.T) {
	var f Forest
	f.Fresh(10)
	for id := uint32(9); id > 0; id-- {
		f.Union(id, id-1)
	}
	if f.Flatten(9); f.Parent(9) != 0 {
		t.Errorf("the parent of 9 is %d, want 0", f.Parent(9))
	}
}

func TestRollbackRestoresTheClasses(t *testing.T) {
	var f Forest
	random := rand.New(rand.NewPCG(3, 4))
	var nest func(depth int)
	nest = func(depth int) {
		f.Fresh(60)
		for range 25 {
			f.Union(random.Uint32N(uint32(f.Len())), random.Uint32N(uint32(f.Len())))
			f.Flatten(random.Uint32N(uint32(f.Len())))
		}
		for range depth {
			before, scope := f.Clone(), f.Open()
			nest(depth - 1)
			f.Rollback(scope)
			for id := range uint32(before.Len()) {
				if f.Find(id) != before.Find(id) {
					t.Fatalf("id %d has leader %d, want %d", id, f.Find(id), before.Find(id))
				}
			}
		}
	}
	nest(4)
}

func TestARankEndsWithItsScope(t *testing.T) {
	var f Forest
	f.Fresh(100)
	lose := func(from, to uint32) {
		for id := from; id > to; id-- {
			f.Displaced = nil
			f.Union(id, id-1)
			f.Charge(f.Displaced, rankedRows)
		}
	}
	lose(99, 98)
	scope := f.Open()
	if lose(98, 50); f.Find(50) != 99-rankedLosses {
		t.Errorf("%d leads, want the id that won the class's last lost union", f.Find(50))
	}
	f.Rollback(scope)
	if lose(98, 50); f.Find(50) != 99-rankedLosses {
		t.Errorf("%d leads after a rollback", f.Find(50))
	}
}
