package seq

import (
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Rewriter brings rows to their canonical form. Its methods may be called concurrently.
type Rewriter interface {
	// Stale reports whether row is not canonical.
	Stale(row []uint32) bool
	// Rewrite makes a stale row canonical in place, and returns its length, which may shrink.
	Rewrite(row []uint32) int
}

// Rebuild stages the replacement of every stale row by its canonical form, in
// row order. Each stale row must mention one of the displaced ids. It returns
// the rows it killed, which like the slice stay readable until the next Merge.
func (t *Table) Rebuild(pool *par.Pool, displaced []uint32, rewriter Rewriter) []uint32 {
	if t.Size() == 0 {
		return nil
	}
	if t.indexPays(len(displaced)) {
		return t.RebuildRows(pool, t.Mentioning(pool, displaced), rewriter)
	}
	return t.rebuild(pool, t.merged, nil, rewriter)
}

// RebuildRows is Rebuild for the given distinct rows alone.
func (t *Table) RebuildRows(pool *par.Pool, rows []uint32, rewriter Rewriter) []uint32 {
	return t.rebuild(pool, len(rows), rows, rewriter)
}

// indexPays reports whether looking up so many ids is cheaper than a scan. A
// lookup is a binary search in each run; a scan tests every word.
func (t *Table) indexPays(ids int) bool {
	const wordsPerStep, smallTable = 4, 256
	words := len(t.words) - t.deadWords
	return t.config.IDs != nil && words > smallTable && ids <= words/(wordsPerStep*bits.Len(uint(words)))
}

// rebuild examines n rows: the given ones, or the first n if rows is nil.
func (t *Table) rebuild(pool *par.Pool, n int, rows []uint32, rewriter Rewriter) []uint32 {
	stale := t.findStale(pool, n, rows, rewriter)
	if len(stale) == 0 {
		return nil
	}
	t.stageRewritten(pool, stale, rewriter)
	for _, r := range stale {
		t.dead[r/64] |= 1 << (r % 64)
	}
	t.deadRows += len(stale)
	return stale
}

func (t *Table) findStale(pool *par.Pool, n int, rows []uint32, rewriter Rewriter) []uint32 {
	t.stale = arena.Resize(t.stale, n)
	pool = pool.For(n, parallelRows)
	shares := t.sharesFor(pool)
	pool.Ranges(n, func(worker, lo, hi int) {
		stale := t.stale[lo:lo]
		examine := func(r uint32) {
			if rewriter.Stale(t.Row(r)) {
				stale = append(stale, r)
			}
		}
		if rows == nil {
			t.eachLiveRun(lo, hi, func(lo, hi int) {
				for r := lo; r < hi; r++ {
					examine(uint32(r))
				}
			})
		} else {
			for _, r := range rows[lo:hi] {
				if t.Live(r) {
					examine(r)
				}
			}
		}
		shares[worker].start, shares[worker].count = lo, len(stale)
	})
	return t.stale[:closeGaps(t.stale, shares)]
}

// stageRewritten appends the canonical forms of the stale rows, and counts their words as dead.
func (t *Table) stageRewritten(pool *par.Pool, stale []uint32, rewriter Rewriter) {
	rowPool := pool.For(len(stale), parallelRows)
	shares := t.sharesFor(rowPool)
	rowPool.Ranges(len(stale), func(worker, lo, hi int) {
		var words uint32
		for _, r := range stale[lo:hi] {
			words += t.offsets[r+1] - t.offsets[r]
		}
		shares[worker].count = int(words)
	})
	end, first := layOut(shares, len(t.words)), len(t.offsets)
	t.deadWords += end - len(t.words)
	t.words = reserve(pool, t.words, end-len(t.words))[:offset(end)]
	t.offsets = reserve(pool, t.offsets, len(stale))[:first+len(stale)]
	ends := t.offsets[first:]
	rowPool.Ranges(len(stale), func(worker, lo, hi int) {
		s := &shares[worker]
		at := s.start
		for i := lo; i < hi; i++ {
			width := copy(t.words[at:], t.Row(stale[i]))
			at += rewriter.Rewrite(t.words[at : at+width : at+width])
			ends[i] = uint32(at)
		}
		s.count = at - s.start
	})

	// Rows that shrank have left a gap after their worker's share.
	at := shares[0].start
	for worker := range shares {
		if gap := uint32(shares[worker].start - at); gap != 0 {
			lo, hi := par.Share(len(stale), worker, len(shares))
			for i := lo; i < hi; i++ {
				ends[i] -= gap
			}
		}
		at += shares[worker].count
	}
	t.words = t.words[:closeGaps(t.words, shares)]
}
