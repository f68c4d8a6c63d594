package trie

import "slices"

// window is an index on a range of rows, which lasts one iteration. If many probes ask
// only for a table's new rows, it is smaller than the persistent index and stays cached.
type window struct {
	lo, hi uint32
	index  index
}

// NarrowWithin is Narrow for the rows in [lo, hi), through an index of their own.
func (r *Reader) NarrowWithin(x *Indexes, lo, hi uint32, columns []int, values, lists [][]uint32) {
	r.window(x, lo, hi, columns).lookupAll(r.keysFor(values), lists)
}

func (r *Reader) window(x *Indexes, lo, hi uint32, columns []int) *index {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, w := range x.windows[:x.open] {
		if w.lo == lo && w.hi == hi && slices.Equal(w.index.columns, columns) {
			return &w.index
		}
	}
	if x.open == len(x.windows) {
		x.windows = append(x.windows, new(window))
	}
	w := x.windows[x.open]
	x.open, r.windowed = x.open+1, append(r.windowed, x)
	w.lo, w.hi, w.index.columns = lo, hi, columns
	w.index.build(w.index.keysOf(x.Table, lo, hi, &r.keys), lo, r.Pool.For(int(hi-lo), ParallelRows))
	return &w.index
}

// keysFor returns the index key for each tuple of values.
func (r *Reader) keysFor(values [][]uint32) []uint32 {
	if len(values) == 1 {
		return values[0]
	}
	r.hashes = append(r.hashes[:0], values[0]...)
	for _, column := range values[1:] {
		for i, value := range column[:len(r.hashes)] {
			r.hashes[i] = fold(r.hashes[i], value)
		}
	}
	return r.hashes
}

// fold adds a further column to a key. Rows with one key that agree in all further columns agree in the first too.
func fold(key, value uint32) uint32 { return key*0x85ebca6b + value }

// Release drops everything that lasts one iteration. That must happen before any table changes.
func (r *Reader) Release() {
	for _, x := range r.windowed {
		x.open = 0
	}
	r.windowed = r.windowed[:0]
	r.release()
}
