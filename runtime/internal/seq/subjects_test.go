package seq_test

import (
	"testing"

	"github.com/joingen/joingen/internal/testing/fixtures/tablebench"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/seq"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

const narrowWidth = 5

// subject is a table of narrow rows, of either kind.
type subject interface {
	queueInserts(rows []uint32)
	queueDeletes(rows []uint32)
	merge()
	// useIDs makes the words of rows ids, issues n of them and returns the first.
	useIDs(n int) uint32
	union(a, b uint32)
	rebuild()
	count() (live, stored int)
}

// fixed is the generated table. It has no queue: it hashes and probes as soon as
// it is given rows. So it gets them in merge, and queueing costs it nothing.
type fixed struct {
	tb               testing.TB
	db               *engine.DB
	table            engine.TableID
	inserts, deletes []uint32
}

func newDB(tb testing.TB, threads, unrelated int) *engine.DB {
	db, err := tablebench.NewDB(threads, unrelated)
	if err != nil {
		tb.Fatal(err)
	}
	return db
}

func commit(tb testing.TB, db *engine.DB) {
	if err := db.Commit(); err != nil {
		tb.Fatal(err)
	}
}

func newFixed(tb testing.TB, pool *par.Pool) *fixed {
	return &fixed{tb: tb, db: newDB(tb, pool.Workers(), 0), table: tablebench.TableNamed("numbers")}
}

func (f *fixed) queueInserts(rows []uint32) { f.inserts = rows }

func (f *fixed) queueDeletes(rows []uint32) { f.deletes = rows }

func deleteKeys(db *engine.DB, table engine.TableID, keys []uint32, n int) {
	db.InBatches(keys, n, db.Tables[table].Keys, func(b *engine.Batch, key []engine.Col) { b.Delete(table, key...) })
}

func (f *fixed) merge() {
	deleteKeys(f.db, f.table, f.deletes, len(f.deletes)/narrowWidth)
	f.db.Insert(f.table, f.inserts, len(f.inserts)/narrowWidth)
	f.inserts, f.deletes = nil, nil
	commit(f.tb, f.db)
}

func (f *fixed) useIDs(n int) uint32 {
	f.table = tablebench.TableNamed("nodes")
	first := f.db.FreshID()
	for range n - 1 {
		f.db.FreshID()
	}
	return first
}

func (f *fixed) union(a, b uint32) { f.db.Union(a, b) }

func (f *fixed) rebuild() { commit(f.tb, f.db) }

func (f *fixed) count() (live, stored int) {
	t := &f.db.Tables[f.table]
	return t.Size(), int(t.Len())
}

// sequence is a sequence table, rewritten as a Vec of ids would be.
type sequence struct {
	table *seq.Table
	pool  *par.Pool
	ids   unionfind.Forest
}

func newSequence(pool *par.Pool) *sequence {
	return &sequence{table: seq.New(seq.Config{}), pool: pool}
}

func (s *sequence) queueInserts(rows []uint32) {
	s.table.InsertAll(s.pool, rows, len(rows)/narrowWidth)
}

func (s *sequence) queueDeletes(rows []uint32) {
	s.table.DeleteAll(s.pool, rows, len(rows)/narrowWidth)
}

func (s *sequence) merge() { s.table.Merge(s.pool) }

func (s *sequence) useIDs(n int) uint32 { return s.ids.Fresh(n) }

func (s *sequence) union(a, b uint32) { s.ids.Union(a, b) }

func (s *sequence) rebuild() {
	s.table.Rebuild(s.pool, s.ids.Displaced, s)
	s.table.Merge(s.pool)
	s.ids.Displaced = s.ids.Displaced[:0]
}

func (s *sequence) count() (live, stored int) { return counter(s.table)() }

func (s *sequence) Stale(row []uint32) bool {
	for _, id := range row {
		if s.ids.Peek(id) != id {
			return true
		}
	}
	return false
}

func (s *sequence) Rewrite(row []uint32) int {
	for i, id := range row {
		row[i] = s.ids.Peek(id)
	}
	return len(row)
}
