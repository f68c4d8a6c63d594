package trie

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
)

// Reader is one thread's way into the indexes. Several may work at once while no table changes.
type Reader struct {
	// Pool holds the threads that may help to build an index. It is nil while the reader is one of them.
	Pool *par.Pool
	// Notes lists what the reader found wrong with the indexes, for its owner to take.
	Notes []Note
	// Guest, if not nil, has the reader's own samples. It then leaves no trace that could change the plans of another.
	Guest Samples

	cache
	keys      []uint32 // for building an index
	hashes    []uint32
	refreshed []tableIndex
}

type tableIndex struct {
	table *table.Table
	index *index
}

// Note is a change that would make a probe cheaper. It also changes the lists that
// probes return, so it is applied only between iterations.
type Note struct {
	wanted *composite // needed a trie
	tableIndex
	key uint32 // has mostly dead rows
}

// Apply makes the change. The round tells one iteration from the next.
func (n Note) Apply(round uint64) {
	if c := n.wanted; c == nil {
		n.index.purge(n.table, n.key)
	} else if c.lastRound != round {
		c.rounds, c.lastRound = c.rounds+1, round
	}
}

func (r *Reader) note(n Note) {
	const most = 32 // the others will be noticed again
	if r.Guest == nil && len(r.Notes) < most && !slices.Contains(r.Notes, n) {
		r.Notes = append(r.Notes, n)
	}
}

// parallelRefreshRows is the number of new rows from which indexes are updated side by side.
const parallelRefreshRows = 1 << 12

func (r *Reader) fresh(t *table.Table, ix *index) *index {
	if !ix.used.Load() {
		ix.used.Store(true)
	}
	if ix.covered.Load() != t.Visible() {
		ix.refresh(t, &r.keys, r.Pool)
		if used := (tableIndex{t, ix}); t.Visible() >= parallelRefreshRows && !slices.Contains(r.refreshed, used) {
			r.refreshed = append(r.refreshed, used)
		}
	}
	return ix
}

// RefreshAgain updates, side by side, the indexes that the readers have used, and had to
// update, since the last call. Left to their first probes, they would be built while the other threads wait.
// With a nil pool it only forgets them.
func RefreshAgain(readers []*Reader, pool *par.Pool) {
	var stale []tableIndex
	for _, r := range readers {
		for _, used := range r.refreshed {
			if used.index.used.Swap(false) && pool.Worth(int(used.table.Visible()-used.index.covered.Load()), parallelRefreshRows) {
				stale = append(stale, used)
			}
		}
		r.refreshed = r.refreshed[:0]
	}
	if len(stale) < 2 {
		return
	}
	slices.SortFunc(stale, func(a, b tableIndex) int { return cmp.Compare(b.table.Visible(), a.table.Visible()) })
	pool.Tasks(len(stale), func(worker, i int) {
		r := readers[worker]
		stale[i].index.refresh(stale[i].table, &r.keys, nil)
		r.refreshed = append(r.refreshed, stale[i])
	})
}

// Group returns the visible rows with a value in a column, ascending. Some may be dead.
func (r *Reader) Group(x *Indexes, column int, value uint32) []uint32 {
	return r.fresh(x.Table, &x.columns[column].index).lookup(value)
}

// Ready is Group for those who have no Reader. It reports false unless the index is up to date.
func (x *Indexes) Ready(column int, value uint32) ([]uint32, bool) {
	if x == nil || x.columns[column].index.covered.Load() != x.Table.Visible() {
		return nil, false
	}
	return x.columns[column].index.lookup(value), true
}

// Purge unlists the dead rows with a value in a column.
func (x *Indexes) Purge(column int, value uint32) { x.columns[column].index.purge(x.Table, value) }

// Narrow sets lists[i] to ascending visible rows, among which are all that have
// values[k][i] in each columns[k]. Any other row differs in a column after the first.
func (r *Reader) Narrow(x *Indexes, columns []int, values, lists [][]uint32) {
	t, ix := x.Table, &x.columns[columns[0]].index
	var c *composite
	if len(columns) > 1 {
		c = x.findComposite(columns)
	}
	keys, promoted := values[0], c != nil && (c.rounds >= promoteAfterRounds || r.Guest != nil)
	if promoted {
		ix, keys = &c.index, r.keysFor(values)
	}
	r.fresh(t, ix).lookupAll(keys, lists)
	r.noteDeadGroups(t, ix, keys, lists)
	if len(columns) == 1 || promoted || !slices.ContainsFunc(lists, isLarge) {
		return
	}
	if c == nil {
		if c = x.addComposite(columns); r.Guest != nil {
			r.Narrow(x, columns, values, lists)
			return
		}
	}
	r.note(Note{wanted: c})
	for k := 1; k < len(columns); k++ {
		for i, rows := range lists {
			if isLarge(rows) {
				lists[i] = r.level(t, rows, columns[k]).find(values[k][i])
			}
		}
	}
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

func isLarge(rows []uint32) bool { return len(rows) > Small }

// noteDeadGroups looks at three rows of each large group. A key whose row keeps being
// replaced would otherwise cost more and more, in a table too large to be compacted for it.
func (r *Reader) noteDeadGroups(t *table.Table, ix *index, keys []uint32, lists [][]uint32) {
	if t.States(table.Dead) == nil {
		return
	}
	for i, rows := range lists {
		if n := len(rows); n > 4*Small && t.DeadBit(rows[n/4])+t.DeadBit(rows[n/2])+t.DeadBit(rows[n-n/4]) == 3 {
			r.note(Note{tableIndex: tableIndex{t, ix}, key: keys[i]})
		}
	}
}

// Clip narrows each list of ascending rows to those in [lo, hi).
func Clip(lists [][]uint32, lo, hi uint32) {
	if hi > cachedWords {
		touchEnds(lists)
	}
	for i, rows := range lists {
		if len(rows) > 0 && (rows[len(rows)-1] >= hi || lo > 0) {
			lists[i] = Within(rows, lo, hi)
		}
	}
}

// touchEnds loads the last row of each list, in a loop whose cache misses overlap.
func touchEnds(lists [][]uint32) {
	var sum uint32
	for _, rows := range lists {
		if len(rows) > 0 {
			sum += rows[len(rows)-1]
		}
	}
	runtime.KeepAlive(sum)
}

// Within returns those of the ascending rows that are in [lo, hi).
func Within(rows []uint32, lo, hi uint32) []uint32 {
	if len(rows) == 0 || rows[len(rows)-1] < lo {
		return rows[:0]
	}
	if rows[len(rows)-1] >= hi {
		rows = rows[:lowerBoundNearEnd(rows, hi)]
	}
	if lo > 0 {
		rows = rows[lowerBoundNearEnd(rows, lo):]
	}
	return rows
}

// lowerBoundNearEnd is lowerBound for the first new row, which few of a group's rows follow.
func lowerBoundNearEnd(values []uint32, v uint32) int {
	end, step := len(values), 8
	for end > step && values[end-step] >= v {
		end -= step
		step *= 4
	}
	start := max(0, end-step)
	return start + lowerBound(values[start:end], v)
}

// lowerBound returns how many of the ascending values are less than v.
func lowerBound(values []uint32, v uint32) int {
	if len(values) == 0 {
		return 0
	}
	base := 0
	for n := len(values); n > 1; {
		half := n >> 1
		base += half & int((int64(values[base+half-1])-int64(v))>>63)
		n -= half
	}
	if values[base] < v {
		base++
	}
	return base
}
