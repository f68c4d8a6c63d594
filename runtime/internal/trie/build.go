package trie

import (
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// ParallelRows is the size from which an index is built on all threads.
const ParallelRows = 1 << 16

// denseLimit returns the keys below which so many rows may number their groups.
func denseLimit(rows int) int64 { return 2*int64(rows) + min(6*int64(rows), 1<<16) + 256 }

// build is a counting sort of all rows by key.
func (ix *index) build(keys []uint32, pool *par.Pool) {
	var largest uint32
	for _, key := range keys {
		largest = max(largest, key)
	}
	groups := int(largest) + 1
	if ix.shift = 0; int64(largest) >= denseLimit(len(keys)) {
		groups = 1 << bits.Len(uint(max(2*min(ix.keys, len(keys)), min(len(keys), 1024), 4)))
		ix.shift = 32 - uint32(bits.TrailingZeros(uint(groups)))
	}
	ix.keys = 0
	if ix.groups = arena.Resize(ix.groups, 4*groups); ix.shift == 0 {
		ix.buildDense(keys, pool)
		return
	}
	clear(ix.groups)
	for _, key := range keys {
		ix.claim(key)[groupCount]++
	}
	ix.allot()
	// Filling from the back leaves each group's start where allot's end was.
	for row := len(keys) - 1; row >= 0; row-- {
		g := ix.probe(keys[row])
		if g[groupCount] <= inlineRows {
			g[groupA], g[groupB] = uint32(row), g[groupA]
		} else {
			g[groupA]--
			ix.rows[g[groupA]] = uint32(row)
		}
	}
}

// allot gives each large group its run of ix.rows, and points it at the run's end.
func (ix *index) allot() {
	var end uint32
	for at := range len(ix.groups) / 4 {
		if g := ix.group(at); g[groupCount] > inlineRows {
			end += g[groupCount]
			g[groupA], g[groupB] = end, g[groupCount]
		}
	}
	ix.rows = arena.Resize(ix.rows, int(end))
}

// buildDense gives each worker a run of rows and a histogram of its own.
func (ix *index) buildDense(keys []uint32, pool *par.Pool) {
	groups := len(ix.groups) / 4
	if groups*pool.Workers() > 4*len(keys) {
		pool = nil // the histograms would be larger than the rows
	}
	places := make([][]uint32, pool.Workers())
	pool.Ranges(len(keys), func(worker, lo, hi int) {
		counts := arena.Make[uint32](groups, groups)
		for _, key := range keys[lo:hi] {
			counts[key]++
		}
		places[worker] = counts
	})
	var end uint32
	for at := range groups {
		for _, counts := range places {
			counts[at], end = end, end+counts[at]
		}
	}
	rows := arena.Resize(ix.rows, len(keys)+inlineRows)
	par.Touch(pool, rows)
	pool.Ranges(len(keys), func(worker, lo, hi int) {
		next := places[worker]
		for row, key := range keys[lo:hi] {
			rows[next[key]] = uint32(lo + row)
			next[key]++
		}
	})
	ends := places[len(places)-1]
	pool.Ranges(groups, func(_, lo, hi int) {
		first := uint32(0)
		if lo > 0 {
			first = ends[lo-1]
		}
		for at := lo; at < hi; at++ {
			count, a, b := ends[at]-first, rows[first], rows[first+1]
			if count > inlineRows {
				a, b = first, count
			}
			*ix.group(at), first = group{groupCount: count, groupA: a, groupB: b}, ends[at]
		}
	})
	ix.rows = rows[:len(keys)]
	for _, counts := range places {
		arena.Release(counts)
	}
}

// absorb appends the rows from first on. It reports false if the index must be built afresh.
func (ix *index) absorb(keys []uint32, first uint32) bool {
	if int64(len(ix.rows)) > 1<<30 {
		return false // moved groups leave gaps, and offsets must fit in a word
	}
	for i, key := range keys {
		if ix.shift == 0 && uint(key) >= uint(len(ix.groups)/4) {
			if int64(key) >= 2*denseLimit(int(first)) {
				return false
			}
			old, size := len(ix.groups), 4*int(key)+4
			ix.groups = arena.Reserve(ix.groups, size-old)[:size]
			clear(ix.groups[old:])
		}
		g, row := ix.claim(key), first+uint32(i)
		count := g[groupCount]
		g[groupCount]++
		if count < inlineRows {
			g[groupA+count] = row
			continue
		}
		if count == inlineRows || count == g[groupB] {
			ix.move(g, count)
		}
		ix.rows[g[groupA]+count] = row
	}
	return true
}

// move gives a full group twice the room.
func (ix *index) move(g *group, count uint32) {
	start, room := len(ix.rows), 2*int(count)
	ix.rows = arena.Reserve(ix.rows, room)[:start+room]
	if count == inlineRows {
		copy(ix.rows[start:], g[groupA:])
	} else {
		copy(ix.rows[start:], ix.rows[g[groupA]:][:count])
	}
	g[groupA], g[groupB] = uint32(start), uint32(room)
}
