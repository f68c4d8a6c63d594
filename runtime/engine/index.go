package engine

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Index maps a key to its visible rows, ascending. It is the first level of
// every trie, lasts until its table is compacted, and absorbs new rows when it
// is next asked. It lists dead rows too, which makes it a function of the table
// alone and so the same whenever, and by whichever thread, it was built.
type Index struct {
	covered atomic.Uint32
	// groups has four words per key: see group. Keys that are few and small
	// number their groups; others are hashed.
	groups []uint32
	shift  uint32 // 0 if keys number the groups
	keys   int    // distinct, counted when hashed
	rows   []uint32
	mu     sync.Mutex
}

// group holds up to two rows in place. For more, a is where they start in
// Index.rows and b is the room there.
type group = [4]uint32

const (
	groupKey = iota
	groupCount
	groupA
	groupB
)

const (
	inlineRows = 2
	golden32   = 0x9e3779b1
)

func (ix *Index) group(at int) *group { return (*group)(ix.groups[4*at : 4*at+4]) }

// lookup returns the rows with the key.
func (ix *Index) lookup(key uint32) []uint32 {
	var g *group
	if ix.shift == 0 {
		if uint(key) >= uint(len(ix.groups)/4) {
			return nil
		}
		g = ix.group(int(key))
	} else {
		g = ix.probe(key)
	}
	if g[groupCount] <= inlineRows {
		return g[groupA : groupA+g[groupCount]]
	}
	return ix.rows[g[groupA]:][:g[groupCount]]
}

// probe returns the hashed key's group, or the free one where it belongs.
func (ix *Index) probe(key uint32) *group {
	for at := int(key * golden32 >> (ix.shift & 31)); ; at = (at + 1) & (len(ix.groups)/4 - 1) {
		if g := ix.group(at); g[groupKey] == key || g[groupCount] == 0 {
			return g
		}
	}
}

// claim returns the key's group, which the caller must make non-empty.
func (ix *Index) claim(key uint32) *group {
	if ix.shift == 0 {
		return ix.group(int(key))
	}
	g := ix.probe(key)
	if g[groupCount] == 0 {
		if ix.keys++; 8*ix.keys > len(ix.groups) {
			ix.rehash()
			g = ix.probe(key)
		}
		g[groupKey] = key
	}
	return g
}

func (ix *Index) rehash() {
	old := ix.groups
	ix.groups = arena.Make[uint32](2*len(old), 2*len(old))
	ix.shift--
	for at := 0; at < len(old); at += 4 {
		if g := (*group)(old[at:]); g[groupCount] != 0 {
			*ix.probe(g[groupKey]) = *g
		}
	}
	arena.Release(old)
}

// refresh brings the index up to t's visible rows.
func (ix *Index) refresh(w *Worker, t *Table, columns Columns) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	covered := ix.covered.Load()
	if covered == t.visible {
		return
	}
	if t.visible-covered > covered || !ix.absorb(w.keysOf(t, columns, covered), covered) {
		ix.build(w.keysOf(t, columns, 0), w.pool().For(int(t.visible), parallelIndexRows))
	}
	ix.covered.Store(t.visible)
	if w.db.pool.Worth(int(t.visible), parallelRefreshRows) && !slices.ContainsFunc(w.refreshed, func(r refreshed) bool { return r.index == ix }) {
		w.refreshed = append(w.refreshed, refreshed{ix, t, columns})
	}
}

// keysOf returns the index key of each visible row from the given one on.
func (w *Worker) keysOf(t *Table, columns Columns, from uint32) []uint32 {
	w.keys = arena.Resize(w.keys, int(t.visible-from))
	keys, words, stride := w.keys, t.words[int(from)*t.Stride:], t.Stride
	if columns.rest() == 0 {
		words = words[columns.first():]
		for i := range keys {
			keys[i] = words[i*stride]
		}
		return keys
	}
	for i := range keys {
		var state uint64
		for rest := columns; rest != 0; rest = rest.rest() {
			state = Mix(state, words[i*stride+rest.first()], 0)
		}
		keys[i] = Sum(state)
	}
	return keys
}

// denseLimit returns the keys below which so many rows may number their groups.
func denseLimit(rows int) int64 { return 2*int64(rows) + min(6*int64(rows), 1<<16) + 256 }

// build is a counting sort of all rows by key.
func (ix *Index) build(keys []uint32, pool *par.Pool) {
	var largest uint32
	for _, key := range keys {
		largest = max(largest, key)
	}
	groups := int(largest) + 1
	if ix.shift = 0; int64(largest) >= denseLimit(len(keys)) {
		groups = 1 << bits.Len(uint(max(2*ix.keys, min(len(keys), 1024), 4)))
		ix.shift = shiftFor(groups)
	}
	ix.keys = 0
	ix.groups = arena.Resize(ix.groups, 4*groups)
	clear(ix.groups)
	if ix.shift == 0 && pool != nil && groups*pool.Workers() <= 2*len(keys) {
		ix.buildInParallel(keys, pool)
		return
	}
	for _, key := range keys {
		ix.claim(key)[groupCount]++
	}
	ix.allot()
	// Filling from the back leaves each group's start where allot's end was.
	for row := len(keys) - 1; row >= 0; row-- {
		var g *group
		if ix.shift == 0 {
			g = ix.group(int(keys[row]))
		} else {
			g = ix.probe(keys[row])
		}
		if g[groupCount] <= inlineRows {
			g[groupA], g[groupB] = uint32(row), g[groupA]
		} else {
			g[groupA]--
			ix.rows[g[groupA]] = uint32(row)
		}
	}
}

// allot gives each large group its run of ix.rows, and points it at the run's end.
func (ix *Index) allot() {
	var end uint32
	for at := range len(ix.groups) / 4 {
		if g := ix.group(at); g[groupCount] > inlineRows {
			end += g[groupCount]
			g[groupA], g[groupB] = end, g[groupCount]
		}
	}
	ix.rows = arena.Resize(ix.rows, int(end))
}

// buildInParallel gives each worker a run of rows and a histogram of its own.
func (ix *Index) buildInParallel(keys []uint32, pool *par.Pool) {
	groups := len(ix.groups) / 4
	places := make([][]uint32, pool.Workers())
	pool.Ranges(len(keys), func(worker, lo, hi int) {
		counts := make([]uint32, groups)
		for _, key := range keys[lo:hi] {
			counts[key]++
		}
		places[worker] = counts
	})
	var end uint32
	for at := range groups {
		g := ix.group(at)
		g[groupA] = end
		for _, counts := range places {
			counts[at], end = end, end+counts[at]
		}
		g[groupCount] = end - g[groupA]
	}
	ix.rows = arena.Resize(ix.rows, len(keys))
	pool.Ranges(len(keys), func(worker, lo, hi int) {
		next := places[worker]
		for row := lo; row < hi; row++ {
			ix.rows[next[keys[row]]] = uint32(row)
			next[keys[row]]++
		}
	})
	pool.Ranges(groups, func(_, lo, hi int) {
		for at := lo; at < hi; at++ {
			g := ix.group(at)
			if g[groupB] = g[groupCount]; g[groupCount] <= inlineRows {
				copy(g[groupA:], ix.rows[g[groupA]:][:g[groupCount]])
			}
		}
	})
}

// absorb appends the rows from first on. It reports false if the index must be built afresh.
func (ix *Index) absorb(keys []uint32, first uint32) bool {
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
func (ix *Index) move(g *group, count uint32) {
	start, room := len(ix.rows), 2*int(count)
	ix.rows = arena.Reserve(ix.rows, room)[:start+room]
	if count == inlineRows {
		copy(ix.rows[start:], g[groupA:])
	} else {
		copy(ix.rows[start:], ix.rows[g[groupA]:][:count])
	}
	g[groupA], g[groupB] = uint32(start), uint32(room)
}

func (ix *Index) reset() {
	ix.covered.Store(0)
	ix.groups, ix.shift = ix.groups[:0], 0
}

func (ix *Index) bytes() int64 { return 4 * int64(len(ix.groups)+len(ix.rows)) }
