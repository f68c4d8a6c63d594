package aside

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// Table is a private table. Its rows are visible as soon as they are added.
type Table struct {
	engine.Table
	indexes *trie.Indexes
	write   engine.Write
}

// NewTable returns an empty table that the matcher's bodies can name by its ID. The first has ID -1.
func (m *Matcher) NewTable(layout *engine.Layout) *Table {
	t := &Table{}
	t.ID, t.Keys, t.Stride, t.Kernels = ^engine.TableID(len(m.host.private)), layout.Keys, layout.Stride, layout.Kernels
	t.indexes = trie.New(&t.Table)
	m.host.private = append(m.host.private, t.indexes)
	return t
}

// Number returns the row of each key, which it adds if need be with that number as its output.
// The keys are given by column, and the result lasts until the next call.
func (t *Table) Number(keys [][]uint32, n int) []uint32 {
	in := &t.write
	in.N, in.Keys, in.Fresh, in.Outputs = n, keys, t.Len(), arena.Resize(in.Outputs, n)
	t.Reserve(n, nil, nil)
	t.Write(in, nil)
	t.Publish()
	return in.Outputs
}

// Put adds a key with an output, unless the key is there. It returns the row, and whether it is new.
func (t *Table) Put(key []uint32, output uint32) (row uint32, added bool) {
	place := t.Locate(key)
	if place.Row != engine.NoRow {
		return place.Row, false
	}
	t.Reserve(1, nil, nil)
	row = t.Add(place, key, output)
	t.Publish()
	return row, true
}

// Clear removes every row.
func (t *Table) Clear() {
	if t.Len() > 0 {
		t.Reset()
		t.indexes.Reset()
	}
}
