package seq_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/seq"
)

// These benchmarks set sequence tables beside a generated fixed-arity table:
//
//	go test ./runtime/internal/seq -run '^$' -bench 'Tables/./threads=[12]$' -benchtime 5x

// fullSize is the number of rows that the cases are stated for.
const fullSize = 1 << 20

// trial is a case made ready on one table. Run is the timed part, and must leave
// the table with the given numbers of live and of stored rows.
type trial struct {
	run          func()
	count        func() (live, stored int)
	live, stored int
	items        int // what the rate counts
}

type benchmark struct {
	name, table string
	prepare     func(tb testing.TB, rows int, pool *par.Pool) trial
}

func benchmarks() []benchmark {
	var all []benchmark
	for _, c := range []struct {
		name    string
		prepare func(s subject, rows int) trial
	}{
		{"insert_merge_fixed_arity", func(s subject, n int) trial { return insert(s, n).mergeOnly() }},
		{"insert_end_to_end_fixed_arity", func(s subject, n int) trial { return insert(s, n).endToEnd() }},
		{"delete_merge_fixed_arity", func(s subject, n int) trial { return remove(s, n, n/16*7, n).mergeOnly() }},
		{"delete_end_to_end_fixed_arity", func(s subject, n int) trial { return remove(s, n, n/16*7, n).endToEnd() }},
		{"rebuild_fixed_arity", func(s subject, n int) trial { return rebuild(s, n, 0, 2*n) }},
		{"rebuild_with_compaction_fixed_arity", func(s subject, n int) trial { return rebuild(s, n, 1, n) }},
		{"delete_and_compact_fixed_arity", func(s subject, n int) trial { return remove(s, n, n/4*3, n/4).mergeOnly() }},
	} {
		all = append(all,
			benchmark{c.name, "fixed", func(tb testing.TB, n int, pool *par.Pool) trial { return c.prepare(newFixed(tb, pool), n) }},
			benchmark{c.name, "sequence", func(_ testing.TB, n int, pool *par.Pool) trial { return c.prepare(newSequence(pool), n) }})
	}
	return append(all,
		benchmark{"insert_merge_wide_indexed_sequences", "sequence", insertWide(seq.Config{})},
		benchmark{"insert_merge_wide_indexed_sequences", "indexed", insertWide(seq.Config{IDs: everyWord})},
		benchmark{"sparse_indexed_sequence_rebuild", "indexed", rebuildIndexed(256)},
		// As many candidates in a sixteenth of the rows, to show that only they count.
		benchmark{"sparse_indexed_sequence_rebuild", "small", func(tb testing.TB, n int, pool *par.Pool) trial {
			return rebuildIndexed(16)(tb, n/16, pool)
		}},
		benchmark{"high_fanout_indexed_sequence_rebuild", "indexed", rebuildIndexed(2)})
}

func (x trial) verify(tb testing.TB) {
	if live, stored := x.count(); live != x.live || stored != x.stored {
		tb.Fatalf("%d live rows of %d, want %d of %d", live, stored, x.live, x.stored)
	}
}

func (c benchmark) measure(b *testing.B, rows int, pool *par.Pool) {
	items := 0
	for b.Loop() {
		b.StopTimer()
		x := c.prepare(b, rows, pool)
		pool.Stop()
		runtime.GC()
		b.StartTimer()
		x.run()
		pool.Stop()
		x.verify(b)
		items += x.items
	}
	b.ReportMetric(float64(b.Elapsed())/float64(items), "ns/item")
}

func BenchmarkTables(b *testing.B) {
	for _, c := range benchmarks() {
		for _, threads := range []int{1, 2, 4, 8, 12} {
			b.Run(fmt.Sprintf("case=%s/threads=%d/table=%s", c.name, threads, c.table), func(b *testing.B) {
				c.measure(b, fullSize, par.New(threads, false))
			})
		}
	}
}

// BenchmarkThresholds ignores the thresholds, to show from what size a second thread pays.
func BenchmarkThresholds(b *testing.B) {
	for _, c := range benchmarks() {
		for rows := 1 << 10; rows <= 1<<16 && c.table != "fixed"; rows *= 4 {
			for threads := 1; threads <= 2; threads++ {
				b.Run(fmt.Sprintf("case=%s/table=%s/rows=%d/threads=%d", c.name, c.table, rows, threads), func(b *testing.B) {
					c.measure(b, rows, par.New(threads, true))
				})
			}
		}
	}
}

func TestBenchmarksDoWhatTheySay(t *testing.T) {
	for _, c := range benchmarks() {
		t.Run(c.name+"/"+c.table, func(t *testing.T) {
			x := c.prepare(t, 1<<12, nil)
			x.run()
			x.verify(t)
		})
	}
}

// staged is a trial whose queueing may or may not be timed.
type staged struct {
	trial
	queue func()
}

func (s staged) mergeOnly() trial {
	s.queue()
	return s.trial
}

func (s staged) endToEnd() trial {
	merge := s.run
	s.run = func() { s.queue(); merge() }
	return s.trial
}

// narrowRows returns n rows of five words, each cut to less than limit and then raised by base.
func narrowRows(n int, limit, base uint32) []uint32 {
	rows := make([]uint32, 0, narrowWidth*n)
	for i := range uint32(n) {
		for _, factor := range [narrowWidth]uint32{1, 0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f} {
			rows = append(rows, base+i*factor&(limit-1))
		}
	}
	return rows
}

func insert(s subject, n int) staged {
	rows := narrowRows(n, 1<<30, 0)
	return staged{trial{s.merge, s.count, n, n, n}, func() { s.queueInserts(rows) }}
}

func remove(s subject, n, doomed, stored int) staged {
	rows := narrowRows(n, 1<<30, 0)
	s.queueInserts(rows)
	s.merge()
	return staged{trial{s.merge, s.count, n - doomed, stored, doomed}, func() { s.queueDeletes(rows[:narrowWidth*doomed]) }}
}

// rebuild changes every word of every row, after doing so earlier times already.
// The words are ids of a real union-find, in three bands of n: each rebuild
// moves the rows down a band.
func rebuild(s subject, n, earlier, stored int) trial {
	size := uint32(n)
	band := s.useIDs(3*n) + 2*size
	s.queueInserts(narrowRows(n, size, band))
	s.merge()
	for i := range earlier + 1 {
		if i > 0 {
			s.rebuild()
		}
		for id := band; id < band+size; id++ {
			s.union(id, id-size)
		}
		band -= size
	}
	return trial{s.rebuild, s.count, n, stored, n}
}

func everyWord(dst, row []uint32) []uint32 { return append(dst, row...) }

func counter(table *seq.Table) func() (live, stored int) {
	return func() (int, int) { return table.Size(), int(table.Len()) }
}

func insertWide(config seq.Config) func(testing.TB, int, *par.Pool) trial {
	return func(_ testing.TB, size int, pool *par.Pool) trial {
		const width = 16
		n, table := size/4, seq.New(config)
		rows := make([]uint32, width*n)
		for i := range uint32(len(rows)) {
			rows[i] = (i/width*0x9e3779b1 + i%width*0x85ebca6b) & (1<<30 - 1)
		}
		table.InsertAll(pool, rows, n)
		return trial{func() { table.Merge(pool); table.Index(pool) }, counter(table), n, n, len(rows)}
	}
}

// flipping moves the rows that start with 0.
type flipping struct{}

func (flipping) Stale(row []uint32) bool { return row[0] == 0 }

func (flipping) Rewrite(row []uint32) int {
	row[0] ^= 1 << 30
	return len(row)
}

// rebuildIndexed rewrites one row in every d, which the value index has found.
func rebuildIndexed(d uint32) func(testing.TB, int, *par.Pool) trial {
	return func(_ testing.TB, n int, pool *par.Pool) trial {
		table := seq.New(seq.Config{Tail: 1, IDs: everyWord})
		rows := make([]uint32, 0, 3*n)
		for i := range uint32(n) {
			rows = append(rows, i%d, d+i, d+uint32(n)+i)
		}
		table.InsertAll(pool, rows, n)
		table.Merge(pool)
		candidates := table.Mentioning(pool, []uint32{0})
		run := func() {
			table.RebuildRows(pool, candidates, flipping{})
			table.Merge(pool)
			table.Index(pool)
		}
		return trial{run, counter(table), n, n + n/int(d), len(candidates)}
	}
}
