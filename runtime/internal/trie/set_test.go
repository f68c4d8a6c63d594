package trie_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

func ascending(n int, value func() uint32) []uint32 {
	values := make([]uint32, n)
	for i := range values {
		values[i] = value()
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func shared(a, b []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(a), func(v uint32) bool { return !slices.Contains(b, v) })
}

// Values that lie close together get an exact filter, and others a Bloom filter.
func TestSetsKeepTheirMembers(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for trial := range 600 {
		span := []uint32{1, 33, 1000, 1 << 20, 1<<32 - 1}[trial%5]
		// The values start at 0, end at the highest word, wrap around from one to the other, or lie anywhere.
		least := []uint32{0, -span, -(span / 2), random.Uint32()}[trial%4]
		f := newFixture()
		f.grow([]int{trie.Small + 1, 60, 900}[trial%3], func(_, _ int) uint32 { return least + random.Uint32N(span) })
		side := trie.Side{Table: f.Table, Column: 1, Hide: table.Subsumed + table.State(random.IntN(2))}
		rows, hidden := f.scan(nil), []float64{0, 0, 0.5, 1}[random.IntN(4)]
		var members []uint32
		for _, row := range rows {
			if random.Float64() < hidden {
				if f.Table.Subsume(row); random.IntN(2) == 0 {
					f.Table.Kill(row)
				}
			}
			if f.Table.State(row) < side.Hide {
				members = append(members, f.Table.Row(row)[1])
			}
		}
		members = slices.Compact(slices.Sorted(slices.Values(members)))
		set := f.reader.Set(side, rows)
		if !slices.Equal(set.Values(), members) || !slices.Equal(f.reader.Values(side, rows, nil), members) {
			t.Fatalf("trial %d: values %v, want %v", trial, set.Values(), members)
		}
		values := ascending(random.IntN(300), func() uint32 {
			near := f.Table.Row(random.Uint32N(f.Table.Len()))[1]
			return []uint32{near, near + random.Uint32N(81) - 40, near ^ 1<<31, random.Uint32(), 0, 1<<32 - 1}[random.IntN(6)]
		})
		want := shared(values, members)
		if apart := set.Keep(values, make([]uint32, len(values))); !slices.Equal(apart, want) || !slices.Equal(set.Keep(values, values), want) {
			t.Fatalf("trial %d: kept %v, want %v", trial, apart, want)
		}
	}
}

func TestSetsAreKeptApartAndReleasedTogether(t *testing.T) {
	f := newFixture()
	f.grow(40, func(row, column int) uint32 { return uint32(100*column + row) })
	f.Table.Subsume(20)
	rows := f.scan(nil)
	lists := [][]uint32{rows, rows[:30], rows[10:], rows[:trie.Small], nil}
	large, sets := lists[:3], make([][]uint32, len(lists))
	for _, column := range []int{0, 1, 2, 3} {
		for _, hide := range []table.State{table.Subsumed, table.Dead} {
			side := trie.Side{Table: f.Table, Column: column, Hide: hide}
			f.reader.BuiltSets(side, trie.Small, lists, sets)
			expect.Same(t, "sets before any is built", sets, make([][]uint32, len(lists)))
			want := make([][]uint32, len(lists))
			for i, list := range large {
				want[i] = f.reader.Set(side, list)
				expect.Same(t, "values", trie.Set(want[i]).Values(), f.reader.Values(side, list, nil))
			}
			before := f.gathered
			f.reader.Set(side, rows)
			f.reader.BuiltSets(side, trie.Small, lists, sets)
			expect.Same(t, "built sets", sets, want)
			expect.Equal(t, "rows sorted again", f.gathered-before, 0)
		}
	}
	f.reader.Release()
	f.reader.BuiltSets(trie.Side{Table: f.Table, Column: 3, Hide: table.Dead}, trie.Small, lists, sets)
	expect.Same(t, "sets after the iteration", sets, make([][]uint32, len(lists)))
}

func TestCommon(t *testing.T) {
	random, sizes := rand.New(rand.NewPCG(5, 6)), []int{0, 1, 7, 60, 900}
	for trial := range 1000 {
		value := func() uint32 { return random.Uint32N(1000) - uint32(trial%3*500) }
		few, many := ascending(sizes[random.IntN(len(sizes))], value), ascending(sizes[random.IntN(len(sizes))], value)
		want := shared(few, many)
		if got := trie.Common(few, many, nil); !slices.Equal(got, want) || !slices.Equal(trie.Common(few, many, few), want) {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
	}
}

func TestClip(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		rows, lo := ascending(random.IntN(200), func() uint32 { return random.Uint32N(300) }), random.Uint32N(2)*random.Uint32N(300)
		hi := lo + random.Uint32N(310-lo)
		want := slices.DeleteFunc(slices.Clone(rows), func(r uint32) bool { return r < lo || r >= hi })
		lists := [][]uint32{nil, rows}
		if trie.Clip(lists, lo, hi); len(lists[0]) > 0 || !slices.Equal(lists[1], want) {
			t.Fatalf("%v from %d up to %d: got %v", rows, lo, hi, lists[1])
		}
	}
}
