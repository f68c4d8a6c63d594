package trie

import (
	"unsafe"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/table"
)

// cache holds one reader's nodes and sets. Each is found by the identity of the
// list of rows that it was built from, so all rules of an iteration share it.
type cache struct {
	arena   arena.Arena
	entries []cacheEntry
	filled  []int // places in entries
	pairs   []uint64
	sorter
}

type cacheEntry struct {
	first *uint32
	rows  uint32
	form  uint32 // tells apart what is built from one list
	words []uint32
}

// entry returns the entry for a list, which is valid until the next call. Its words are nil if it is new.
func (c *cache) entry(rows []uint32, form uint32) *cacheEntry {
	if 2*len(c.filled) >= len(c.entries) {
		c.grow()
	}
	at := c.locate(&rows[0], uint32(len(rows)), form)
	e := &c.entries[at]
	if e.first == nil {
		*e = cacheEntry{first: &rows[0], rows: uint32(len(rows)), form: form}
		c.filled = append(c.filled, at)
	}
	return e
}

func (c *cache) home(first *uint32, rows, form uint32) int {
	address := uint32(uintptr(unsafe.Pointer(first)))
	return int(table.Sum(table.Mix(0, address, rows<<10^form))>>1) & (len(c.entries) - 1)
}

func (c *cache) locate(first *uint32, rows, form uint32) int {
	for at := c.home(first, rows, form); ; at = (at + 1) & (len(c.entries) - 1) {
		if e := &c.entries[at]; e.first == nil || e.first == first && e.rows == rows && e.form == form {
			return at
		}
	}
}

func (c *cache) grow() {
	old := c.entries
	c.entries = make([]cacheEntry, max(16, 2*len(old)))
	for i, at := range c.filled {
		e := old[at]
		c.filled[i] = c.locate(e.first, e.rows, e.form)
		c.entries[c.filled[i]] = e
	}
}

// gather returns the Entry of each row, valid until the next call.
func (c *cache) gather(t *table.Table, rows []uint32, column int) []uint64 {
	c.pairs = arena.Resize(c.pairs, len(rows))
	t.Kernels.Gather(t, column, rows, c.pairs)
	return c.pairs
}

// Release drops every node and set, at a cost that follows their number. That must happen before any table changes.
func (c *cache) Release() {
	for _, at := range c.filled {
		c.entries[at] = cacheEntry{}
	}
	c.filled = c.filled[:0]
	c.arena.Reset()
}

// Bytes returns the memory in use.
func (c *cache) Bytes() int64 {
	return c.arena.Bytes() + int64(len(c.entries))*int64(unsafe.Sizeof(cacheEntry{}))
}
