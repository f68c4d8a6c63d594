package container

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

var seeds = flag.Uint64("seeds", 1, "the number of random histories to try")

// The sorts of these tests. Each may hold any id, so that containers nest freely.
const (
	vec int32 = iota
	set
	multiset
	idMap
	valueMap
	pair
	fn
	plainSet
)

var (
	testSorts = []Sort{
		vec:      {Vec, [2]bool{true}},
		set:      {Set, [2]bool{true}},
		multiset: {MultiSet, [2]bool{true}},
		idMap:    {Map, [2]bool{true, false}},
		valueMap: {Map, [2]bool{false, true}},
		pair:     {Pair, [2]bool{true, true}},
		fn:       {Kind: Fn},
		plainSet: {Kind: Set},
	}
	testCaptures = [][]bool{{}, {false, true}, {true}}
)

func newTestStore(leaves int) (*Store, *unionfind.Forest) {
	ids := new(unionfind.Forest)
	ids.Fresh(leaves)
	return NewStore(testSorts, testCaptures, ids), ids
}

func TestRebuildByKind(t *testing.T) {
	for _, c := range []struct {
		sort          int32
		before, after []uint32 // id 3 joins id 1
	}{
		{vec, []uint32{3, 2, 1}, []uint32{1, 2, 1}},
		{set, []uint32{1, 2, 3}, []uint32{1, 2}},
		{multiset, []uint32{1, 1<<32 - 1, 0, 2, 3, 0, 3, 3, 0}, []uint32{1, 2, 1, 2, 3, 0}},
		{idMap, []uint32{1, 7, 2, 8, 3, 3}, []uint32{1, 3, 2, 8}},
		{valueMap, []uint32{1, 2, 3, 3}, []uint32{1, 2, 3, 1}},
		{pair, []uint32{3, 3}, []uint32{1, 1}},
		{fn, []uint32{1, 3, 3}, []uint32{1, 3, 1}},
		{plainSet, []uint32{1, 3}, []uint32{1, 3}},
	} {
		s, ids := newTestStore(4)
		handle := s.Intern(c.sort, c.before)
		ids.Union(1, 3)
		dirty := s.Rebuild(nil)
		if got := s.Contents(c.sort, handle); !slices.Equal(got, c.after) || s.Intern(c.sort, c.after) != handle {
			t.Errorf("sort %d: contents %v, want %v", c.sort, got, c.after)
		}
		if slices.Contains(dirty, handle) == (c.sort == plainSet) {
			t.Errorf("sort %d: dirty ids %v", c.sort, dirty)
		}
	}
}

func TestSortsWithoutIDsTakeNone(t *testing.T) {
	s, ids := newTestStore(4)
	if a, b := s.Intern(plainSet, []uint32{9}), s.Intern(plainSet, nil); a != 0 || b != 1 || ids.Len() != 4 {
		t.Errorf("handles %d and %d, with %d ids", a, b, ids.Len())
	}
	s.Reset()
	if handle := s.Intern(plainSet, nil); handle != 0 {
		t.Errorf("handle %d after Reset", handle)
	}
}

func TestFrozenStoreOnlyFinds(t *testing.T) {
	s, _ := newTestStore(4)
	handle := s.Intern(vec, []uint32{1})
	s.Freeze(true)
	if got := s.Intern(vec, []uint32{1}); got != handle {
		t.Errorf("found %d, want %d", got, handle)
	}
	for _, sort := range []int32{vec, plainSet} {
		func() {
			defer func() {
				if _, missed := recover().(base.Miss); !missed {
					t.Errorf("sort %d: no Miss", sort)
				}
			}()
			s.Intern(sort, []uint32{2})
		}()
	}
}

func TestNormalizeLongMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	last := map[uint32]uint32{}
	var words, want []uint32
	for value := range uint32(3000) {
		key := random.Uint32N(1000)
		words, last[key] = append(words, key, value), value
	}
	for _, key := range slices.Sorted(maps.Keys(last)) {
		want = append(want, key, last[key])
	}
	if got := normalize(Map, words); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// made is a container as it was built, from the ids that it holds.
type made struct {
	sort   int32
	handle uint32
	held   []uint32
}

// spell lays out a container of the given ids, without the store's help.
func spell(sort int32, held []uint32) []uint32 {
	var words []uint32
	counts := map[uint32]uint32{}
	for i, id := range held {
		counts[id]++
		if sort == valueMap {
			words = append(words, uint32(i), id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(counts)) {
		switch sort {
		case set:
			words = append(words, id)
		case multiset:
			words = append(words, id, counts[id], 0)
		case idMap:
			words = append(words, id, 1)
		}
	}
	switch sort {
	case vec, pair:
		return held
	case fn:
		return []uint32{1, 2, held[0]}
	}
	return words
}

// world is a store beside a plain list of what was put in it.
type world struct {
	*testing.T
	random *rand.Rand
	store  *Store
	ids    *unionfind.Forest
	all    []made
	trace  []uint32
}

const leaves = 150

func (w *world) canonical(m made) []uint32 {
	held := slices.Clone(m.held)
	for i, id := range held {
		held[i] = w.ids.Find(id)
	}
	return spell(m.sort, held)
}

func (w *world) add() {
	m := made{sort: w.random.Int32N(plainSet)}
	length := w.random.IntN(4)
	switch m.sort {
	case pair:
		length = 2
	case fn:
		length = 1
	}
	for range length {
		among := []int{leaves, w.ids.Len()}[w.random.IntN(2)]
		m.held = append(m.held, w.ids.Find(uint32(w.random.IntN(among))))
	}
	m.handle = w.store.Intern(m.sort, spell(m.sort, m.held))
	w.all = append(w.all, m)
}

func (w *world) rebuild(pool *par.Pool) {
	before := map[uint32][]uint32{}
	for _, m := range w.all {
		before[w.ids.Find(m.handle)] = w.canonical(m)
	}
	for range 1 << w.random.IntN(5) {
		w.ids.Union(w.random.Uint32N(leaves), w.random.Uint32N(leaves))
	}
	dirty := w.store.Rebuild(pool)
	w.trace = slices.Concat(w.trace, dirty, w.ids.Displaced)
	w.ids.Displaced = nil

	byContents, wantDirty := map[string]uint32{}, map[uint32]bool{}
	for _, m := range w.all { // inner containers come first
		want, leader := w.canonical(m), w.ids.Find(m.handle)
		if got := w.store.Contents(m.sort, m.handle); !slices.Equal(got, want) {
			w.Fatalf("container %d holds %v, want %v", m.handle, got, want)
		}
		key := fmt.Sprint(m.sort, want)
		if other, ok := byContents[key]; ok && other != leader {
			w.Fatalf("containers %d and %d both hold %v", other, leader, want)
		}
		byContents[key] = leader
		if !slices.Equal(before[leader], want) || slices.ContainsFunc(m.held, func(id uint32) bool { return wantDirty[w.ids.Find(id)] }) {
			wantDirty[leader] = true
		}
	}
	if got, want := slices.Sorted(slices.Values(dirty)), slices.Sorted(maps.Keys(wantDirty)); !slices.Equal(got, want) {
		w.Fatalf("dirty ids %v, want %v", got, want)
	}
}

func TestNestedRebuildAgreesWithAModelAtEveryWorkerCount(t *testing.T) {
	for seed := range *seeds {
		var serial []uint32
		for _, workers := range []int{1, 3, 5} {
			pool := par.New(workers, true)
			t.Cleanup(pool.Stop)
			w := world{T: t, random: rand.New(rand.NewPCG(seed, 0))}
			w.store, w.ids = newTestStore(leaves)
			for round := range 24 {
				for range w.random.IntN(200) {
					w.add()
				}
				w.rebuild(pool)
				if round%10 == 9 {
					original, ids := w.store, w.ids.Clone()
					w.store, w.ids = original.Clone(&ids).(*Store), &ids
					original.Reset()
				}
			}
			if workers == 1 {
				serial = w.trace
			} else if !slices.Equal(w.trace, serial) {
				t.Fatalf("seed %d: %d workers give other ids than one", seed, workers)
			}
		}
	}
}
