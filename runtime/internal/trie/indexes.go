// Package trie finds the rows of a table by columns other than its key.
//
// The first column goes through a persistent index. A group of more than Small
// rows is narrowed by each further column through a packed trie level, which is
// built on first use and lasts one iteration. What is left is small enough for
// the table's residual kernel to filter.
package trie

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/table"
)

// Small is the most rows that are cheaper to filter than to index.
const Small = 8

// Indexes is everything that is derived from one table's rows.
type Indexes struct {
	Table *table.Table

	columns    []column
	composites atomic.Pointer[composite]
	growth     growth
	mu         sync.Mutex // guards additions to composites
}

type column struct {
	index  index
	sample sample
}

// composite is the state of probes on several columns. Tries serve at first, since
// they cost only the groups that are visited. But they last one iteration, so columns
// that keep needing them get a persistent index on their hash.
type composite struct {
	next      *composite
	rounds    int // that needed tries
	lastRound uint64
	index     index
}

const promoteAfterRounds = 2

// New returns the indexes of a table, which are built when they are first used.
func New(t *table.Table) *Indexes {
	x := &Indexes{Table: t, columns: make([]column, t.Stride)}
	numbers := make([]int, t.Stride)
	for c := range x.columns {
		numbers[c] = c
		x.columns[c].index.columns = numbers[c : c+1]
	}
	return x
}

// findComposite returns nil if no probe on the columns has needed a trie yet.
func (x *Indexes) findComposite(columns []int) *composite {
	c := x.composites.Load()
	for c != nil && !slices.Equal(c.index.columns, columns) {
		c = c.next
	}
	return c
}

func (x *Indexes) addComposite(columns []int) *composite {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.findComposite(columns) == nil {
		x.composites.Store(&composite{next: x.composites.Load(), index: index{columns: columns}})
	}
	return x.findComposite(columns)
}

func (x *Indexes) each(yield func(*index) bool) {
	for c := range x.columns {
		if !yield(&x.columns[c].index) {
			return
		}
	}
	for c := x.composites.Load(); c != nil && yield(&c.index); c = c.next {
	}
}

// Forget empties the indexes, when the table's rows have moved.
func (x *Indexes) Forget() {
	for ix := range x.each {
		ix.reset()
	}
}

// Reset also forgets what was learnt about the table. It keeps the memory.
func (x *Indexes) Reset() {
	x.Forget()
	x.growth = growth{}
	for c := range x.columns {
		x.columns[c].sample = sample{}
	}
	for c := x.composites.Load(); c != nil; c = c.next {
		c.rounds = 0
	}
}

// Bytes returns the memory in use.
func (x *Indexes) Bytes() (total int64) {
	for ix := range x.each {
		total += ix.bytes()
	}
	return total
}

// Verify returns an error unless each index lists exactly the rows that it covers, ascending, under their keys.
func (x *Indexes) Verify() error {
	for ix := range x.each {
		if ix.covered.Load() > 0 && !ix.agrees(x.Table) {
			return fmt.Errorf("the index on columns %v disagrees with the rows", ix.columns)
		}
	}
	return nil
}

func (ix *index) agrees(t *table.Table) bool {
	want, unlisted := map[uint32][]uint32{}, 0
	for row, key := range ix.keysOf(t, 0, ix.covered.Load(), new([]uint32)) {
		if !ix.isPurged(uint32(row)) || !t.IsDead(uint32(row)) {
			want[key] = append(want[key], uint32(row))
			unlisted++
		}
	}
	for at := range len(ix.groups) / 4 {
		unlisted -= int(ix.group(at)[groupCount])
	}
	for key, rows := range want {
		if !slices.Equal(ix.lookup(key), rows) {
			return false
		}
	}
	return unlisted == 0
}
