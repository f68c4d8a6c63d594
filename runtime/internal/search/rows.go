// Package search matches clauses against a graph, now or as it once was, one
// question at a time. Unlike package join it prepares nothing, needs no generated
// code, and says which rows a match is made of.
package search

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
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
	// Table, if not nil, has the same rows under the same numbers, each with its canonical key.
	Table *engine.Table
}

// Row returns the words of a row.
func (r Rows) Row(row uint32) []uint32 { return r.Words[int(row)*r.Stride:][:r.Stride] }

// Free stands in a pattern for a column that may have any value. No value has this word.
const Free = ^uint32(0)

// The limits on candidates start at firstLimit, and grow until some way of finding them stays under one.
const firstLimit, limitGrowth = 32, 16

// candidates returns at least the rows that fit a pattern of canonical words, unless it knows no way to find at most limit.
func (r Rows) candidates(p *engine.Program, w World, pattern []uint32, limit int) ([]uint32, bool) {
	switch key := pattern[:len(r.Def.Inputs)]; {
	case slices.Contains(key, Free):
	case r.Table != nil:
		if row := r.Table.Find(key); row < r.N {
			return []uint32{row}, true
		}
		return nil, true
	case r.N > firstLimit && len(key) > 1 && !slices.ContainsFunc(r.Def.Inputs, func(sort engine.SortID) bool { return p.Sorts[sort].HoldsIDs }):
		return r.probe(wholeKey, key, limit)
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
