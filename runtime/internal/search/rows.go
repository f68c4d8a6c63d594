// Package search matches clauses against a graph, now or as it once was, one
// question at a time. Unlike package join it prepares nothing, needs no generated
// code, and says which rows a match is made of.
package search

import (
	"math/bits"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
)

// World is a graph at one time. It may store one value under several words, of which one is canonical.
type World interface {
	// Rows returns the rows of a table so far.
	Rows(table engine.TableID) Rows
	// Usable reports whether one of them can still be matched.
	Usable(table engine.TableID, row uint32, subsumed bool) bool
	Canonical(sort engine.SortID, stored uint32) uint32
	// Spellings returns at least the stored words of a canonical one, unless there are over limit.
	Spellings(sort engine.SortID, word uint32, limit int) ([]uint32, bool)
}

// Rows is the first N rows of a list that only grows.
type Rows struct {
	Words   []uint32
	Stride  int
	N       uint32
	Def     *engine.TableDef
	Indexes *Indexes
}

// Row returns the words of a row.
func (r Rows) Row(row uint32) []uint32 { return r.Words[int(row)*r.Stride:][:r.Stride] }

// Indexes are those of one list of rows. The zero value has none.
type Indexes struct{ byColumn map[int]*index }

// wholeKey stands for a column whose value is the hash of a row's key.
const wholeKey = -1

// index groups the first rows by one column. It is built only once scans have cost as much.
type index struct {
	starts, rows []uint32 // by bucket, and in ascending order within each
	shift        int
	scanned      int
}

const (
	// scansPerBuild is about how many scans take as long as building an index.
	scansPerBuild = 6
	// mostScanned is how many values one scan looks for.
	mostScanned = 32
)

func (x *index) bucket(value uint32) uint32 {
	// Neighbouring ids stay neighbours, so that building misses the cache less.
	return (value + (value>>x.shift)*0x9e3779b1>>7) & (1<<x.shift - 1)
}

func hashKey(key []uint32) uint32 {
	var state uint64
	for _, word := range key {
		state = engine.Mix(state, word, 1)
	}
	return engine.Sum(state)
}

func (r *Rows) value(row uint32, column int) uint32 {
	if column == wholeKey {
		return hashKey(r.Row(row)[:len(r.Def.Inputs)])
	}
	return r.Words[int(row)*r.Stride+column]
}

func (x *index) build(r Rows, column int) {
	x.shift, x.scanned = bits.Len32(r.N/8), 0
	x.starts, x.rows = arena.Make[uint32](1<<x.shift+2, 1<<x.shift+2), arena.Make[uint32](int(r.N), int(r.N))
	counts, next := x.starts[2:], x.starts[1:]
	for row := range r.N {
		counts[x.bucket(r.value(row, column))]++
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	for row := range r.N {
		at := &next[x.bucket(r.value(row, column))]
		x.rows[*at] = row
		*at++
	}
}

// probe returns the rows that have one of the values in a column, ascending, unless there are over limit.
func (r Rows) probe(column int, values []uint32, limit int) (rows []uint32, ok bool) {
	if r.Indexes.byColumn == nil {
		r.Indexes.byColumn = map[int]*index{}
	}
	x := r.Indexes.byColumn[column]
	if x == nil {
		x = new(index)
		r.Indexes.byColumn[column] = x
	}
	if rest := int(r.N) - len(x.rows); rest > 0 && (x.scanned >= scansPerBuild*int(r.N) || len(values) > mostScanned && rest > len(x.rows)/16) {
		x.build(r, column)
	}
	for i := 0; i < len(values) && len(x.rows) > 0; i++ {
		bucket := x.bucket(values[i])
		for _, row := range x.rows[x.starts[bucket]:x.starts[bucket+1]] {
			if row >= r.N || len(rows) > limit {
				break
			}
			if r.value(row, column) == values[i] {
				rows = append(rows, row)
			}
		}
	}
	slices.Sort(rows)
	if from := uint32(len(x.rows)); from < r.N {
		var end uint32
		rows, end = r.scan(rows, from, column, values, limit)
		if x.scanned += int(end - from); column == wholeKey {
			x.scanned += int(end - from) // hashing is most of the work of building, too
		}
	}
	return rows, len(rows) <= limit
}

// scan is probe for the rows that no index has. It also returns how far it got.
func (r Rows) scan(rows []uint32, row uint32, column int, values []uint32, limit int) ([]uint32, uint32) {
	var maybe [1 << 12]bool
	for _, value := range values {
		maybe[value%uint32(len(maybe))] = true
	}
	values = slices.Sorted(slices.Values(values))
	for ; row < r.N && len(rows) <= limit; row++ {
		if column != wholeKey {
			words, at := r.Words[:int(r.N)*r.Stride], int(row)*r.Stride+column
			for at+r.Stride < len(words) && !maybe[words[at]%uint32(len(maybe))] {
				at += r.Stride
			}
			row = uint32(at / r.Stride)
		}
		if value := r.value(row, column); maybe[value%uint32(len(maybe))] {
			if _, found := slices.BinarySearch(values, value); found {
				rows = append(rows, row)
			}
		}
	}
	return rows, row
}

// Free stands in a pattern for a column that may have any value. No value has this word.
const Free = ^uint32(0)

// The limits on candidates start at firstLimit, and grow until some way of finding them stays under one.
const firstLimit, limitGrowth = 32, 16

// candidates returns at least the rows that fit a pattern of canonical words, unless it knows no way to find at most limit.
func (r Rows) candidates(p *engine.Program, w World, pattern []uint32, limit int) ([]uint32, bool) {
	if key := pattern[:len(r.Def.Inputs)]; r.N > firstLimit && len(key) > 1 && !slices.Contains(key, Free) &&
		!slices.ContainsFunc(r.Def.Inputs, func(sort engine.SortID) bool { return p.Sorts[sort].HoldsIDs }) {
		return r.probe(wholeKey, []uint32{hashKey(key)}, limit)
	}
	// A class has fewer parents than a number has, and fewer nodes than parents.
	for _, ids := range []bool{true, false} {
		for c, word := range slices.Backward(pattern) {
			if sort := r.Def.Column(c); word != Free && r.N > firstLimit && p.Sorts[sort].HoldsIDs == ids {
				if values, few := w.Spellings(sort, word, limit); few {
					if rows, few := r.probe(c, values, limit); few {
						return rows, true
					}
				}
			}
		}
	}
	if int(r.N) > limit {
		return nil, false
	}
	rows := make([]uint32, r.N)
	for i := range rows {
		rows[i] = uint32(i)
	}
	return rows, true
}

// Find returns the rows that fit a pattern of canonical words, ascending. The pattern may be a key alone.
func (r Rows) Find(p *engine.Program, w World, pattern []uint32) []uint32 {
	for limit := firstLimit; ; limit *= limitGrowth {
		if rows, few := r.candidates(p, w, pattern, limit); few {
			return slices.DeleteFunc(rows, func(row uint32) bool {
				for c, word := range pattern {
					if word != Free && w.Canonical(r.Def.Column(c), r.Row(row)[c]) != word {
						return true
					}
				}
				return false
			})
		}
	}
}
