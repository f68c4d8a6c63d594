package trie

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/table"
)

// sample is what is known of the values in a column.
type sample struct {
	rows   uint32  // in the table when it was taken
	chance float64 // that two different rows agree
}

// Samples has one for each column that was looked at.
type Samples map[*column]*sample

// growth is the size of a table in the last two iterations that asked for it.
type growth struct {
	round       uint64
	before, now uint32
}

// Growth returns how many rows the table has gained since an earlier iteration asked.
func (x *Indexes) Growth(round uint64) int {
	if g := &x.growth; g.round != round || g.now == 0 {
		*g = growth{round, g.now, x.Table.Visible()}
	}
	return max(0, int(x.growth.now)-int(x.growth.before))
}

// sparsest bounds how many values there are taken to be for each row, since a few chance repeats say little.
const sparsest = 4

// Spread returns about how many values a column draws on. It counts them as one over the
// chance that two rows agree, so a column in which a few values dominate has few. The
// column is sampled again when the table has doubled or halved.
func (r *Reader) Spread(x *Indexes, column int) float64 {
	s, rows := &x.columns[column].sample, x.Table.Visible()
	if r.Guest != nil {
		r.Guest[&x.columns[column]] = cmp.Or(r.Guest[&x.columns[column]], new(sample))
		s = r.Guest[&x.columns[column]]
	}
	if s.rows <= rows/2 || s.rows/2 >= rows {
		*s = sample{rows, r.chanceOfAgreeing(x.Table, column)}
	}
	n := float64(max(1, rows))
	if s.chance == 0 {
		return n
	}
	return min(1/s.chance, sparsest*n)
}

func (r *Reader) chanceOfAgreeing(t *table.Table, column int) float64 {
	rows := uint64(t.Visible())
	if rows < 2 {
		return 0
	}
	// Telling a key from a column of pairs takes a few times the square root of the rows.
	n := min(rows, uint64(8*math.Sqrt(float64(rows))))
	// Rows are drawn at random, since neighbours often agree. One drawn twice agrees with itself, which does not count.
	drawn, values := r.counters(int(n))
	words, pairs := t.Words()[column:], uint64(0)
	for i := range uint32(n) {
		row := i
		if n < rows {
			row = uint32(uint64(table.Sum(table.Mix(0, i, uint32(rows)))) * rows >> 32)
		}
		pairs += uint64(values.add(words[int(row)*t.Stride]) - drawn.add(row))
	}
	return 2 * float64(pairs) / float64(n*(n-1))
}

// counter is a hash table whose entries are a word above how often it was added.
type counter []uint64

func (r *Reader) counters(words int) (counter, counter) {
	size := 1 << bits.Len(uint(2*words))
	r.pairs = arena.Resize(r.pairs, 2*size)
	clear(r.pairs)
	return r.pairs[:size], r.pairs[size:]
}

// add returns how often the word was added before.
func (c counter) add(word uint32) uint32 {
	at := int(table.Sum(table.Mix(0, word, 0))>>1) & (len(c) - 1)
	for c[at] != 0 && uint32(c[at]>>32) != word {
		at = (at + 1) & (len(c) - 1)
	}
	before := uint32(c[at])
	c[at] = Entry(word, before+1)
	return before
}
