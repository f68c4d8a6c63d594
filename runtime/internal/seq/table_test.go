package seq

import (
	"slices"
	"testing"

	"github.com/joingen/joingen/runtime/internal/par"
)

// numbered returns n keys (i, i+n).
func numbered(n int) []uint32 {
	var keys []uint32
	for i := range uint32(n) {
		keys = append(keys, i, i+uint32(n))
	}
	return keys
}

func TestCompactionGivesMemoryBack(t *testing.T) {
	const n, kept = 100_000, 1000
	pool := par.New(2, false)
	defer pool.Stop()
	table, keys := New(Config{}), numbered(n)
	table.InsertAll(pool, keys, n)
	table.InsertAll(pool, keys[:200], 100)
	table.Merge(pool)
	full, generation := table.Bytes(), table.Generation()
	if table.Size() != n {
		t.Fatalf("%d rows, want %d", table.Size(), n)
	}
	table.DeleteAll(pool, keys[2*kept:], n-kept)
	table.Merge(pool)
	if table.Len() != kept || table.Generation() == generation {
		t.Errorf("%d rows remain in generation %d", table.Len(), table.Generation())
	}
	if table.Bytes() > full/20 || cap(table.words) > 4*kept {
		t.Errorf("%d of %d bytes remain, and room for %d words", table.Bytes(), full, cap(table.words))
	}
}

func TestKeysWithEqualHashesStayApart(t *testing.T) {
	seen := map[uint32]uint32{}
	var a, b uint32
	for ; a == 0; b++ {
		hash := hashKey([]uint32{b + 1, 7})
		a, seen[hash] = seen[hash], b+1
	}
	table := New(Config{})
	table.InsertAll(nil, []uint32{a, 7, b, 7}, 2)
	table.Merge(nil)
	table.Delete([]uint32{a, 7})
	table.Merge(nil)
	if row, added := table.Intern([]uint32{b, 7}); row != 1 || added || table.Size() != 1 {
		t.Errorf("Intern = %d, %v, with %d rows", row, added, table.Size())
	}
}

func TestRowsSurviveInterning(t *testing.T) {
	table, key := New(Config{}), numbered(1<<17)
	row, _ := table.Intern(key)
	held := table.Row(row)
	for i := 1; i < 4; i++ {
		table.Intern(held[i:])
	}
	if !slices.Equal(held, key) {
		t.Error("a row changed while it was held")
	}
}

// counting replaces word 5, and counts the rows that it is shown.
type counting struct{ examined int }

func (c *counting) Stale(row []uint32) bool {
	c.examined++
	return row[0] == 5
}

func (c *counting) Rewrite(row []uint32) int {
	row[0] = 4
	return len(row)
}

func TestRebuildChoosesByCost(t *testing.T) {
	const n = 10_000
	for _, c := range []struct {
		displaced []uint32
		examined  int
	}{{[]uint32{5}, 1}, {numbered(n / 4), n}} {
		table := New(Config{IDs: func(dst, row []uint32) []uint32 { return append(dst, row...) }})
		table.InsertAll(nil, numbered(n), n)
		table.Merge(nil)
		var rewriter counting
		killed := table.Rebuild(nil, c.displaced, &rewriter)
		if !slices.Equal(killed, []uint32{5}) || rewriter.examined != c.examined {
			t.Errorf("%d ids: examined %d rows and killed %v, want %d and [5]", len(c.displaced), rewriter.examined, killed, c.examined)
		}
	}
}
