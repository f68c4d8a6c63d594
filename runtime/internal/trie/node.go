package trie

import "github.com/joingen/joingen/runtime/internal/table"

// node is one level of a packed trie: some rows, grouped by one column. Each
// group ascends and can be grouped in turn, which makes it a trie. Its words are
//
//	K, the number of keys
//	K ascending keys
//	K+1 offsets into the node
//	the rows
type node []uint32

// find returns the rows with the value.
func (n node) find(value uint32) []uint32 {
	keys := n[1:][:n[0]]
	i := lowerBound(keys, value)
	if i == len(keys) || keys[i] != value {
		return nil
	}
	offsets := n[1+len(keys)+i:]
	return n[offsets[0]:offsets[1]]
}

// Entry packs a row under its value, so that entries sort by value and then by row.
func Entry(value, row uint32) uint64 { return uint64(value)<<32 | uint64(row) }

// level returns the node that groups the rows by a column.
func (c *cache) level(t *table.Table, rows []uint32, column int) node {
	e := c.entry(rows, uint32(column))
	if e.words != nil {
		return e.words
	}
	pairs := c.sort(c.gather(t, rows, column))
	keys := distinctValues(pairs)
	at, first := 1, 2+2*keys // of the next key, and of the rows
	n := c.arena.Alloc(first + len(pairs))
	for i, pair := range pairs {
		if i == 0 || pair>>32 != pairs[i-1]>>32 {
			n[at], n[at+keys] = uint32(pair>>32), uint32(first+i)
			at++
		}
		n[first+i] = uint32(pair)
	}
	n[0], n[first-1] = uint32(keys), uint32(len(n))
	e.words = n
	return n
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
