package seq

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/runtime/internal/par"
)

var seeds = flag.Uint64("seeds", 3, "the number of random histories to try")

// The model test's rows are a key of any length and a one-word tail, and its
// merge depends on order and sometimes keeps the stored row.
var modelConfig = Config{
	Tail: 1,
	Merge: func(stored, staged []uint32) bool {
		staged[0] = combine(stored[0], staged[0])
		return staged[0] != stored[0]
	},
	IDs: func(dst, row []uint32) []uint32 { return append(dst, row[:len(row)-1]...) },
}

func combine(stored, staged uint32) uint32 {
	if staged%3 == 0 {
		return stored
	}
	return 31*stored + staged
}

// renaming replaces some words in keys, and drops the repeats that result.
type renaming map[uint32]uint32

func (r renaming) Stale(row []uint32) bool {
	return slices.ContainsFunc(row[:len(row)-1], func(word uint32) bool { return r[word] != 0 })
}

func (r renaming) Rewrite(row []uint32) int {
	key, tail := row[:len(row)-1], row[len(row)-1]
	for i, word := range key {
		if r[word] != 0 {
			key[i] = r[word]
		}
	}
	return len(append(slices.Compact(key), tail))
}

// model is a map that also remembers the order of its rows.
type model struct {
	rows  map[string]modelRow
	clock int
}

type modelRow struct {
	words []uint32
	time  int
}

func keyText(key []uint32) string {
	var text []byte
	for _, word := range key {
		text = append(text, byte(word), byte(word>>8), byte(word>>16), byte(word>>24))
	}
	return string(text)
}

func (m *model) insert(row []uint32) {
	row = slices.Clone(row)
	last := len(row) - 1
	key := keyText(row[:last])
	if stored, ok := m.rows[key]; ok {
		if row[last] = combine(stored.words[last], row[last]); row[last] == stored.words[last] {
			return
		}
	}
	m.clock++
	m.rows[key] = modelRow{row, m.clock}
}

func (m *model) ordered() [][]uint32 {
	rows := make([]modelRow, 0, len(m.rows))
	for _, row := range m.rows {
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b modelRow) int { return a.time - b.time })
	var words [][]uint32
	for _, row := range rows {
		words = append(words, row.words)
	}
	return words
}

// trial applies the same random steps to a table and to the model.
type trial struct {
	*testing.T
	random   *rand.Rand
	pool     *par.Pool
	table    *Table
	model    model
	alphabet int
	history  []uint32 // row numbers, to compare between pools
}

// word spreads the alphabet over all 32 bits, so that every digit of the radix sort matters.
func (x *trial) word() uint32 { return uint32(1+x.random.IntN(x.alphabet)) * 0x9e3779b1 }

func (x *trial) words(n int) []uint32 {
	words := make([]uint32, n)
	for i := range words {
		words[i] = x.word()
	}
	return words
}

func (x *trial) write() {
	var inserted [][]uint32
	for range x.random.IntN(1 << x.random.IntN(10)) {
		row := x.words(1 + x.random.IntN(5))
		x.table.Insert(row)
		inserted = append(inserted, row)
	}
	n, width := x.random.IntN(20), 1+x.random.IntN(3)
	bulk := x.words(n * width)
	x.table.InsertAll(x.pool, bulk, n)
	inserted = slices.AppendSeq(inserted, slices.Chunk(bulk, width))

	share := x.random.Float64() * x.random.Float64() * 1.5
	for _, row := range append(x.model.ordered(), inserted...) {
		if key := row[:len(row)-1]; x.random.Float64() < share {
			x.table.Delete(key)
			delete(x.model.rows, keyText(key))
		}
	}
	for _, row := range inserted {
		x.model.insert(row)
	}
	x.table.Merge(x.pool)
}

func (x *trial) intern() {
	for range x.random.IntN(50) {
		key := x.words(x.random.IntN(4))
		_, known := x.model.rows[keyText(key)]
		row, added := x.table.Intern(key)
		if added == known {
			x.Fatalf("Intern(%v) added a row: %v", key, added)
		}
		if added {
			x.table.Tail(row)[0] = x.word()
			x.model.insert(append(key, x.table.Tail(row)[0]))
		}
	}
}

func (x *trial) rebuild() {
	rename, displaced := renaming{}, x.words(1<<x.random.IntN(6))
	for _, word := range displaced {
		rename[word] = x.word()
	}
	var moved [][]uint32
	for _, row := range x.model.ordered() {
		if rename.Stale(row) {
			delete(x.model.rows, keyText(row[:len(row)-1]))
			moved = append(moved, row[:rename.Rewrite(row)])
		}
	}
	for _, row := range moved {
		x.model.insert(row)
	}
	if killed := x.table.Rebuild(x.pool, displaced, rename); len(killed) != len(moved) {
		x.Fatalf("Rebuild killed %d rows, want %d", len(killed), len(moved))
	}
	x.table.Merge(x.pool)
}

func (x *trial) check() {
	table, want := x.table, x.model.ordered()
	var got [][]uint32
	var mentions []uint32
	ids := x.words(2)
	for r := range table.Len() {
		found, ok := table.Find(table.Key(r))
		if _, live := x.model.rows[keyText(table.Key(r))]; ok != live || table.Live(r) != (ok && found == r) {
			x.Fatalf("Find(%v) = %d, %v; its row is %d", table.Key(r), found, ok, r)
		}
		if table.Live(r) {
			got, x.history = append(got, table.Row(r)), append(x.history, r)
			if slices.Contains(table.Key(r), ids[0]) || slices.Contains(table.Key(r), ids[1]) {
				mentions = append(mentions, r)
			}
		}
	}
	if !slices.EqualFunc(got, want, slices.Equal) || table.Size() != len(want) {
		x.Fatalf("the table has %d rows\n%v\nwant\n%v", table.Size(), got, want)
	}
	if x.random.IntN(2) == 0 {
		if got := table.Mentioning(x.pool, ids); !slices.Equal(got, mentions) {
			x.Fatalf("Mentioning(%v) = %v, want %v", ids, got, mentions)
		}
	}
}

func (x *trial) run() {
	for range 40 {
		switch step := x.random.IntN(40); {
		case step < 20:
			x.write()
		case step < 28:
			x.intern()
		case step < 37:
			x.rebuild()
		case step < 39:
			original := x.table
			x.table = original.Clone(modelConfig)
			original.Reset()
			original.Intern([]uint32{1, 2, 3})
		default:
			x.table.Reset()
			clear(x.model.rows)
		}
		x.check()
	}
}

func TestTableAgreesWithAMapAtEveryWorkerCount(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			var serial []uint32
			for _, workers := range []int{1, 2, 3, 21} {
				x := trial{
					T:        t,
					random:   rand.New(rand.NewPCG(seed, 0)),
					pool:     par.New(workers, true),
					table:    New(modelConfig),
					model:    model{rows: map[string]modelRow{}},
					alphabet: 3 << (3 * seed % 8),
				}
				t.Cleanup(x.pool.Stop)
				x.run()
				if workers == 1 {
					serial = x.history
				} else if !slices.Equal(x.history, serial) {
					t.Fatalf("row numbers with %d workers differ from those with one", workers)
				}
			}
		})
	}
}
