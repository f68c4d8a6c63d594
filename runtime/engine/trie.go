package engine

import (
	"math/bits"
	"unsafe"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// Node is one level of a packed trie: some rows, grouped by one column. Each
// group ascends and can be indexed in turn, which makes it a trie. Its words are
//
//	K, the number of keys
//	F, which is zero or a power of two
//	F words of a Bloom filter of the keys
//	K ascending keys
//	K+1 offsets into the node
//	the rows
type Node []uint32

const nodeHeader = 2

// Residual is room on the stack for a Node of up to Small rows, or for the rows alone.
type Residual [nodeHeader + 1 + 3*Small]uint32

// Keys returns the distinct values, ascending.
func (n Node) Keys() []uint32 { return n[nodeHeader+n[1]:][:n[0]] }

// Key returns the i-th of them.
func (n Node) Key(i int) uint32 { return n[nodeHeader+int(n[1])+i] }

// Rows returns the rows of the i-th key.
func (n Node) Rows(i int) []uint32 {
	offsets := n[nodeHeader+int(n[1]+n[0])+i:]
	return n[offsets[0]:offsets[1]]
}

func (n Node) filter() []uint32 { return n[nodeHeader:][:n[1]] }

// filterBits returns a number that picks a key's word in a filter, and its two bits there.
func filterBits(key uint32) (word, bits uint32) {
	hash := uint64(key) * 0x9e3779b97f4a7c15
	return uint32(hash >> 32), 1<<(hash>>59) | 1<<(hash>>54&31)
}

// Find returns the rows with the value.
func (n Node) Find(value uint32) []uint32 {
	keys := n.Keys()
	if i := lowerBound(keys, value); i < len(keys) && keys[i] == value {
		return n.Rows(i)
	}
	return nil
}

// Entry packs a row under its value, so that pairs sort by value and then by row.
func Entry(value, row uint32) uint64 { return uint64(value)<<32 | uint64(row) }

// Pack sorts up to Small pairs and returns their Node.
func (r *Residual) Pack(pairs []uint64) Node {
	if len(pairs) == 1 {
		r[0], r[1], r[2], r[3], r[4], r[5] = 1, 0, uint32(pairs[0]>>32), 5, 6, uint32(pairs[0])
		return r[:6]
	}
	insertionSort(pairs)
	return fillNode(r[:], pairs, distinctValues(pairs), 0)
}

func distinctValues(pairs []uint64) int {
	keys := min(1, len(pairs))
	for i := 1; i < len(pairs); i++ {
		if pairs[i]>>32 != pairs[i-1]>>32 {
			keys++
		}
	}
	return keys
}

func fillNode(n Node, pairs []uint64, keys, filter int) Node {
	at := nodeHeader + filter // of the next key
	first := at + 2*keys + 1
	n = n[:first+len(pairs)]
	n[0], n[1] = uint32(keys), uint32(filter)
	for i, pair := range pairs {
		if i == 0 || pair>>32 != pairs[i-1]>>32 {
			n[at], n[at+keys] = uint32(pair>>32), uint32(first+i)
			at++
		}
		n[first+i] = uint32(pair)
	}
	n[first-1] = uint32(len(n))
	if words := n.filter(); filter > 0 {
		clear(words)
		for _, key := range n.Keys() {
			word, bits := filterBits(key)
			words[word&uint32(filter-1)] |= bits
		}
	}
	return n
}

// tries is one worker's packed tries. A node is found by the identity of the
// rows that it indexes, so all rules and variants of an iteration share it.
type tries struct {
	arena    arena.Arena
	entries  []trieEntry
	filled   []int // places in entries
	building *trieEntry
	pairs    []uint64
	sorter
}

type trieEntry struct {
	first  *uint32
	rows   uint32
	column uint32
	node   Node
}

// Trie returns the node that groups the rows by a column. If there is none yet,
// it returns nil and room for the rows' pairs, to be filled and passed to Pack.
func (a *Access) Trie(rows []uint32, column int) (Node, []uint64) {
	t := &a.worker.tries
	if 2*len(t.filled) >= len(t.entries) {
		t.grow()
	}
	at := t.locate(&rows[0], uint32(len(rows)), uint32(column))
	entry := &t.entries[at]
	if entry.node != nil {
		return entry.node, nil
	}
	*entry = trieEntry{first: &rows[0], rows: uint32(len(rows)), column: uint32(column)}
	t.filled, t.building = append(t.filled, at), entry
	t.pairs = arena.Resize(t.pairs, len(rows))
	return nil, t.pairs
}

// Pack builds the node that Trie lacked.
func (a *Access) Pack(pairs []uint64) Node {
	t := &a.worker.tries
	pairs = t.sort(pairs)
	keys := distinctValues(pairs)
	filter := 1 << bits.Len(uint(keys/3)) // about 16 bits a key
	t.building.node = fillNode(t.arena.Alloc(nodeHeader+filter+2*keys+1+len(pairs)), pairs, keys, filter)
	return t.building.node
}

func (t *tries) home(first *uint32, rows, column uint32) int {
	address := uint32(uintptr(unsafe.Pointer(first)))
	return int(Sum(Mix(0, address, rows<<8^column))>>1) & (len(t.entries) - 1)
}

func (t *tries) locate(first *uint32, rows, column uint32) int {
	for at := t.home(first, rows, column); ; at = (at + 1) & (len(t.entries) - 1) {
		if e := &t.entries[at]; e.first == nil || e.first == first && e.rows == rows && e.column == column {
			return at
		}
	}
}

func (t *tries) grow() {
	old := t.entries
	t.entries = make([]trieEntry, max(16, 2*len(old)))
	for i, at := range t.filled {
		e := old[at]
		t.filled[i] = t.locate(e.first, e.rows, e.column)
		t.entries[t.filled[i]] = e
	}
}

// release drops every node, at a cost that follows their number.
func (t *tries) release() {
	for _, at := range t.filled {
		t.entries[at] = trieEntry{}
	}
	t.filled = t.filled[:0]
	t.arena.Reset()
}
