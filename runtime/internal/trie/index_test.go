package trie_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/tabletest"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// columns is how many a fixture has after its key, which is column 0 and counts the rows.
const columns = 3

type fixture struct {
	*trie.Indexes
	reader   trie.Reader
	round    uint64
	gathered int // rows that went into tries and sets
}

func newFixture() *fixture {
	t := tabletest.New(1+columns, 1+columns, tabletest.Mixed)
	f, gather := &fixture{Indexes: trie.New(t)}, t.Kernels.Gather
	t.Kernels.Gather = func(t *table.Table, column int, rows []uint32, pairs []uint64) {
		f.gathered += len(rows)
		gather(t, column, rows, pairs)
	}
	return f
}

// grow ends the iteration, and publishes n more rows.
func (f *fixture) grow(n int, value func(row, column int) uint32) {
	f.reader.Release()
	f.round++
	for _, note := range f.reader.Notes {
		note.Apply(f.round)
	}
	f.reader.Notes = nil
	for range n {
		row := int(f.Table.Len())
		tabletest.Add(f.Table, uint32(row), value(row, 1), value(row, 2), value(row, 3))
	}
	f.Table.Publish()
}

// scan returns the visible rows, dead or not, that have the values in the columns.
func (f *fixture) scan(columns []int, values ...uint32) (rows []uint32) {
	for row := range f.Table.Visible() {
		if f.has(row, columns, values) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (f *fixture) has(row uint32, columns []int, values []uint32) bool {
	return slices.EqualFunc(columns, values, func(c int, value uint32) bool { return f.Table.Row(row)[c] == value })
}

func (f *fixture) narrow(columns []int, values ...uint32) []uint32 {
	var byColumn [][]uint32
	for _, value := range values {
		byColumn = append(byColumn, []uint32{value})
	}
	lists := make([][]uint32, 1)
	f.reader.Narrow(f.Indexes, columns, byColumn, lists)
	return lists[0]
}

func (f *fixture) alive(rows []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(rows), f.Table.IsDead)
}

// checkProbes probes for the values of some rows, and for some that may be absent.
func (f *fixture) checkProbes(t *testing.T, random *rand.Rand, columns []int) {
	t.Helper()
	values, lists := make([][]uint32, len(columns)), make([][]uint32, 12)
	for range lists {
		row := f.Table.Row(random.Uint32N(f.Table.Visible()))
		for k, c := range columns {
			values[k] = append(values[k], row[c]+random.Uint32N(9)/8*random.Uint32N(1<<random.IntN(32)))
		}
	}
	f.reader.Narrow(f.Indexes, columns, values, lists)
	for i, list := range lists {
		var key []uint32
		for k := range columns {
			key = append(key, values[k][i])
		}
		want := f.alive(f.scan(columns, key...))
		got := slices.DeleteFunc(f.alive(list), func(row uint32) bool { return !f.has(row, columns, key) })
		// Large lists are exact too, as long as no two keys share a hash.
		exact := len(columns) == 1 || len(list) > trie.Small
		if !slices.Equal(got, want) || !slices.IsSorted(list) || exact && len(f.alive(list)) != len(want) {
			t.Fatalf("%v in columns %v of %d rows: got %v, want %v", key, columns, f.Table.Visible(), list, want)
		}
		if len(columns) == 1 && !slices.Equal(f.reader.Group(f.Indexes, columns[0], key[0]), list) {
			t.Fatalf("the group of %v is not what Narrow gives", key)
		}
	}
}

// The steps make indexes absorb rows, start afresh, and change between numbered and hashed keys.
func TestProbesFollowTheirTable(t *testing.T) {
	steps := []int{1, 1, 1, 40, 3, 9, 700, 1, 100, 250, 3000, 17, 0, 600}
	for _, threads := range []int{1, 3} {
		for _, spreads := range [][]uint32{{4}, {200}, {1<<32 - 1}, {50, 3000, 1 << 20}, {3, 30, 300, 9000}} {
			for _, dying := range []float64{0, 0.9} {
				t.Run(fmt.Sprint(threads, spreads, dying), func(t *testing.T) {
					f, random := newFixture(), rand.New(rand.NewPCG(9, uint64(spreads[0])))
					f.reader.Pool = par.New(threads, true)
					defer f.reader.Pool.Stop()
					for step, rows := range steps {
						spread := spreads[step*len(spreads)/len(steps)]
						f.grow(rows, func(_, column int) uint32 { return random.Uint32N(spread) * min(1, random.Uint32N(uint32(1+column))) })
						for range int(dying * float64(rows)) {
							f.Table.Kill(random.Uint32N(f.Table.Len()))
						}
						// This row is not visible yet.
						tabletest.Add(f.Table, f.Table.Len(), 0, 0, 0)
						for _, columns := range [][]int{{0}, {1}, {3}, {1, 2}, {2, 1}, {3, 2, 1}} {
							f.checkProbes(t, random, columns)
						}
						expect.NoError(t, f.Verify())
						if step == 8 {
							f.grow(0, nil)
							f.Table.Compact(new(table.Ranks), nil)
							f.Forget()
						}
					}
				})
			}
		}
	}
}

func TestIndexesLargerThanTheCache(t *testing.T) {
	f, random := newFixture(), rand.New(rand.NewPCG(1, 2))
	f.grow(40_000, func(_, _ int) uint32 { return random.Uint32() })
	f.checkProbes(t, random, []int{0})
	f.checkProbes(t, random, []int{1})
}

// Each case leaves a different way of sorting to do the work.
func TestTriesGroupRowsByValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, size := range []int{trie.Small + 1, 12, 13, 300, 2048, 2049} {
		for name, value := range map[string]func(row int) uint32{
			"equal":       func(int) uint32 { return 7 },
			"ascending":   func(row int) uint32 { return uint32(row / 3) },
			"few":         func(int) uint32 { return random.Uint32N(5) },
			"some":        func(int) uint32 { return random.Uint32N(1 << 16) },
			"any":         func(int) uint32 { return random.Uint32() | 1 },
			"highest":     func(int) uint32 { return ^random.Uint32N(300) },
			"one outlier": func(row int) uint32 { return random.Uint32N(64) + 1<<17*uint32(1-min(row, 1)) },
		} {
			f, want := newFixture(), map[uint32][]uint32{1 << 30: nil}
			f.grow(size, func(row, column int) uint32 { return value(row) * uint32(column/3) })
			for row := range f.Table.Len() {
				want[f.Table.Row(row)[3]] = append(want[f.Table.Row(row)[3]], row)
			}
			for value, rows := range want {
				if got := f.narrow([]int{1, 3}, 0, value); !slices.Equal(got, rows) {
					t.Fatalf("%d rows, %s: value %d has %v, want %v", size, name, value, got, rows)
				}
			}
			expect.Equal(t, "rows sorted for all those probes", f.gathered, size)
		}
	}
}

func TestColumnsThatKeepNeedingTriesGetAnIndex(t *testing.T) {
	f := newFixture()
	for range 2 {
		value := func(row, column int) uint32 { return uint32(row % 50 * (column - 1)) }
		f.grow(500, value)
		var gathered []int
		for range 6 {
			f.gathered = 0
			expect.Same(t, "rows", f.narrow([]int{1, 2}, 0, 7), f.scan([]int{2}, 7))
			gathered = append(gathered, f.gathered)
			f.grow(1, value)
		}
		if gathered[0] != 500 || gathered[1] != 501 || gathered[4]+gathered[5] != 0 {
			t.Fatalf("rows sorted in each iteration: %v", gathered)
		}
		expect.Equal(t, "memory is counted", f.Bytes() > 0 && f.reader.Bytes() > 0, true)
		// After this all must be learnt again.
		f.Table.Reset()
		f.Reset()
	}
}

func TestAKeyWhoseRowKeepsBeingReplacedStaysCheap(t *testing.T) {
	for _, key := range []uint32{3, 1 << 31} {
		f := newFixture()
		value := func(_, _ int) uint32 { return key }
		f.grow(1, value)
		for round := range 600 {
			for _, columns := range [][]int{{1}, {2, 3}} {
				rows := f.narrow(columns, []uint32{key, key}[:len(columns)]...)
				if last := f.Table.Len() - 1; len(rows) > 10*trie.Small || !slices.Equal(f.alive(rows), []uint32{last}) {
					t.Fatalf("round %d, columns %v: got rows %v, want few besides %d", round, columns, rows, last)
				}
			}
			f.Table.Kill(f.Table.Len() - 1)
			f.grow(1, value)
		}
		// So many new rows make the index start afresh, which must not bring the dead ones back.
		f.grow(2000, func(row, _ int) uint32 { return uint32(row) })
		if rows := f.narrow([]int{1}, key); len(rows) > 10*trie.Small {
			t.Errorf("%d rows are listed again", len(rows))
		}
		expect.NoError(t, f.Verify())
	}
}

func TestIndexesThatWereUsedAreRefreshedSideBySide(t *testing.T) {
	f, random, pool := newFixture(), rand.New(rand.NewPCG(5, 6)), par.New(2, false)
	defer pool.Stop()
	for round := range 3 {
		f.grow(5000, func(_, _ int) uint32 { return random.Uint32N(900) })
		before := f.Bytes()
		trie.RefreshAgain([]*trie.Reader{&f.reader, new(trie.Reader)}, pool)
		if round < 2 {
			expect.Equal(t, "indexes grew before any probe", f.Bytes() > before, round == 1)
		}
		f.checkProbes(t, random, []int{1})
		f.checkProbes(t, random, []int{2})
		expect.NoError(t, f.Verify())
	}
}

func TestVerifyNoticesARowUnderTheWrongKey(t *testing.T) {
	f := newFixture()
	f.grow(5, func(row, _ int) uint32 { return uint32(row) })
	f.narrow([]int{1}, 0)
	f.Table.Row(2)[1] = 4
	expect.ErrorHas(t, f.Verify(), "columns [1]")
}

func TestWarmProbesAllocateNothing(t *testing.T) {
	f := newFixture()
	// In column 1, value 0 has many rows and value 1 has two.
	f.grow(102, func(row, column int) uint32 { return []uint32{0, uint32(row / 100), uint32(row % 50), 0}[column] })
	one, two, values, lists := []int{1}, []int{1, 2}, [][]uint32{{0, 1}, {1, 1}}, make([][]uint32, 2)
	side, room := trie.Side{Table: f.Table, Column: 2, Hide: table.Dead}, make([]uint32, 100)
	for name, probe := range map[string]struct {
		find func() int
		want int
	}{
		"index": {func() int { f.reader.Narrow(f.Indexes, one, values, lists); return len(lists[0]) }, 100},
		"trie":  {func() int { f.reader.Narrow(f.Indexes, two, values, lists); return len(lists[0]) }, 2},
		"set":   {func() int { return len(f.reader.Set(side, f.reader.Group(f.Indexes, 1, 0)).Keep(values[0], room)) }, 2},
		"few":   {func() int { return len(f.reader.Values(side, f.reader.Group(f.Indexes, 1, 1), room)) }, 2},
	} {
		expect.Equal(t, name, probe.find(), probe.want)
		expect.Equal(t, name+": allocations", testing.AllocsPerRun(10, func() { f.reader.Release(); probe.find() }), 0)
	}
}

func TestSpreadIsNearTheNumberOfCommonValues(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for name, c := range map[string]struct {
		value func(row int) uint32
		want  func(rows float64) float64
	}{
		"one value": {func(int) uint32 { return ^uint32(0) }, func(float64) float64 { return 1 }},
		"a key":     {func(row int) uint32 { return uint32(row) }, func(rows float64) float64 { return rows }},
		"twenty":    {func(int) uint32 { return random.Uint32N(20) }, func(rows float64) float64 { return min(rows, 20) }},
		"runs":      {func(row int) uint32 { return uint32(row / 50) }, func(rows float64) float64 { return max(1, rows/50) }},
		"a hub":     {func(row int) uint32 { return uint32(row % 2 * row) }, func(rows float64) float64 { return min(rows, 4) }},
	} {
		f := newFixture()
		for _, more := range []int{1, 1000, 20_000} {
			f.grow(more, func(row, _ int) uint32 { return c.value(row) })
			if got, want := f.reader.Spread(f.Indexes, 1), c.want(float64(f.Table.Len())); got < want/2 || got > 2*want {
				t.Errorf("%s in %d rows: spread %.1f, want about %.1f", name, f.Table.Len(), got, want)
			}
		}
	}
}
