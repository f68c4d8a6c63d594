package trie

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
)

// index maps a key to its visible rows, ascending. It is the first level of
// every trie, lasts until its table is compacted, and absorbs new rows when it
// is next asked. It lists dead rows too, unless they were purged, so its contents
// are the same whenever, and by whichever thread, it was built.
type index struct {
	columns []int // a key is the value of one column, or the hash of several
	covered atomic.Uint32
	used    atomic.Bool // since RefreshAgain last looked
	// groups has four words per key: see group. Keys that are few and small
	// number their groups; others are hashed.
	groups []uint32
	shift  uint32 // 0 if keys number the groups
	keys   int    // distinct, counted when hashed
	rows   []uint32
	purged []uint64 // a bit per row
	mu     sync.Mutex
}

// group holds up to two rows in place. For more, a is where they start in
// index.rows and b is the room there.
type group = [4]uint32

const (
	groupKey = iota
	groupCount
	groupA
	groupB
)

const (
	inlineRows = 2
	fewRows    = 256 // are added one by one in less time than a sort takes to set up
	golden32   = 0x9e3779b1
)

func (ix *index) group(at int) *group { return (*group)(ix.groups[4*at : 4*at+4]) }

// lookup returns the rows with the key.
func (ix *index) lookup(key uint32) []uint32 {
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
func (ix *index) probe(key uint32) *group {
	for at := int(key * golden32 >> (ix.shift & 31)); ; at = (at + 1) & (len(ix.groups)/4 - 1) {
		if g := ix.group(at); g[groupKey] == key || g[groupCount] == 0 {
			return g
		}
	}
}

// claim returns the key's group, which the caller must make non-empty.
func (ix *index) claim(key uint32) *group {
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

func (ix *index) rehash() {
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

// cachedWords is the size up to which an index is likely to be in the CPU's cache.
const cachedWords = 1 << 16

// lookupAll is lookup for many keys.
func (ix *index) lookupAll(keys []uint32, lists [][]uint32) {
	if groups := ix.groups; len(groups) > cachedWords {
		// The cache misses of a loop without unpredictable branches overlap.
		var sum uint32
		for _, key := range keys {
			if ix.shift != 0 {
				key = key * golden32 >> (ix.shift & 31)
			}
			sum += groups[min(4*uint64(key), uint64(len(groups)-1))]
		}
		runtime.KeepAlive(sum)
	}
	if ix.shift != 0 {
		for i, key := range keys {
			lists[i] = ix.lookup(key)
		}
		return
	}
	// This is lookup without the branch on a group's size, which the CPU cannot predict.
	groups, homes := ix.groups, [2][]uint32{ix.groups, ix.rows}
	lists = lists[:len(keys)]
	for i, key := range keys {
		if uint(key) >= uint(len(groups)/4) {
			lists[i] = nil
			continue
		}
		at := 4 * uint(key)
		g := (*group)(groups[at:])
		count := uint(g[groupCount])
		isLarge := (inlineRows - count) >> (bits.UintSize - 1)
		first := (at+groupA)&(isLarge-1) | uint(g[groupA])&-isLarge
		lists[i] = homes[isLarge&1][first : first+count]
	}
}

// refresh brings the index up to t's visible rows. The scratch is for their keys.
func (ix *index) refresh(t *table.Table, scratch *[]uint32, pool *par.Pool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	covered, visible := ix.covered.Load(), t.Visible()
	if covered == visible {
		return
	}
	if visible-covered > max(covered, fewRows) || !ix.absorb(ix.keysOf(t, covered, visible, scratch), covered) {
		ix.build(ix.keysOf(t, 0, visible, scratch), pool.For(int(visible), ParallelRows))
		for at := 0; len(ix.purged) > 0 && at < len(ix.groups)/4; at++ {
			ix.dropPurged(ix.group(at))
		}
	}
	ix.covered.Store(visible)
}

// keysOf returns the key of each row in [lo, hi).
func (ix *index) keysOf(t *table.Table, lo, hi uint32, scratch *[]uint32) []uint32 {
	*scratch = arena.Resize(*scratch, int(hi-lo))
	keys, words, stride := *scratch, t.Words()[int(lo)*t.Stride:], t.Stride
	for i, first := 0, ix.columns[0]; i < len(keys); i++ {
		keys[i] = words[i*stride+first]
	}
	for _, c := range ix.columns[1:] {
		for i := range keys {
			keys[i] = fold(keys[i], words[i*stride+c])
		}
	}
	return keys
}

// purge unlists the dead rows of one key. It keeps those that a rollback may bring
// back, and the last, since an empty group would read as a free one.
func (ix *index) purge(t *table.Table, key uint32) {
	rows := ix.lookup(key)
	if len(rows) <= inlineRows {
		return
	}
	if words := int(rows[len(rows)-1])/64 + 1; words > len(ix.purged) {
		ix.purged = append(ix.purged, make([]uint64, words-len(ix.purged))...)
	}
	for _, row := range Within(rows[:len(rows)-1], t.Floor(), table.NoRow) {
		ix.purged[row/64] |= uint64(t.DeadBit(row)) << (row % 64)
	}
	ix.dropPurged(ix.claim(key))
}

func (ix *index) isPurged(row uint32) bool {
	return int(row/64) < len(ix.purged) && ix.purged[row/64]>>(row%64)&1 != 0
}

func (ix *index) dropPurged(g *group) {
	if g[groupCount] <= inlineRows {
		return
	}
	rows := slices.DeleteFunc(ix.rows[g[groupA]:][:g[groupCount]], ix.isPurged)
	if g[groupCount] = uint32(len(rows)); len(rows) <= inlineRows {
		copy(g[groupA:], rows)
	}
}

func (ix *index) reset() {
	ix.covered.Store(0)
	ix.groups, ix.rows, ix.shift, ix.purged = ix.groups[:0], ix.rows[:0], 0, nil
}

func (ix *index) bytes() int64 { return 4 * int64(len(ix.groups)+len(ix.rows)) }
