// Package columns holds the values of a batch of matches, a column for each variable.
package columns

import (
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
)

// Columns is one batch at a time. The zero value is ready to use.
type Columns struct {
	N int // the matches that are still running

	columns []column
	arena   arena.Arena
	row     []uint32
	first   []Col // those that the batch started with
}

// Col names a column.
type Col int32

type column struct {
	values  []uint32
	uniform bool // the same for every match
}

// Load starts a batch from the first n rows, of the given width, that the pieces hold.
func (b *Columns) Load(pieces [][]uint32, n, width int, pool *par.Pool) []Col {
	cols := b.Start(n, width)
	if pool.Worth(n, table.ParallelWriteRows) {
		pool.Ranges(n, func(_, lo, hi int) { b.transpose(pieces, lo, hi) })
	} else {
		b.transpose(pieces, 0, n)
	}
	return cols
}

// Start starts a batch with so many columns, and returns them.
func (b *Columns) Start(n, width int) []Col {
	b.arena.Reset()
	b.N, b.columns, b.first = n, b.columns[:0], b.first[:0]
	for range width {
		b.first = append(b.first, b.Temp())
	}
	return b.first
}

func (b *Columns) transpose(pieces [][]uint32, lo, hi int) {
	width, first := len(b.columns), 0
	for i := 0; first < hi && width > 0; i++ {
		end := first + len(pieces[i])/width
		if from := max(lo, first); from < end {
			var room [8][]uint32
			columns := room[:0]
			for _, column := range b.columns {
				columns = append(columns, column.values[from:min(hi, end)])
			}
			arena.Deinterleave(columns, pieces[i][(from-first)*width:])
		}
		first = end
	}
}

// Temp returns a new column with undefined values.
func (b *Columns) Temp() Col {
	b.columns = append(b.columns, column{values: b.arena.Alloc(b.N)})
	return Col(len(b.columns) - 1)
}

// Const returns a column that repeats a word.
func (b *Columns) Const(word uint32) Col {
	c := b.Temp()
	filled := &b.columns[c]
	filled.uniform = true
	for i := range filled.values {
		filled.values[i] = word
	}
	return c
}

// Values returns a column's values for the matches that are still running.
func (b *Columns) Values(c Col) []uint32 { return b.columns[c].values[:b.N] }

// At returns the values of match i, valid until the next call.
func (b *Columns) At(i int, cols []Col) []uint32 {
	b.row = b.row[:0]
	for _, c := range cols {
		b.row = append(b.row, b.columns[c].values[i])
	}
	return b.row
}

// Single reports whether one row stands for the whole batch.
func (b *Columns) Single(cols []Col) bool {
	if b.N <= 1 {
		return b.N == 1
	}
	for _, c := range cols {
		if !b.columns[c].uniform {
			return false
		}
	}
	return true
}
