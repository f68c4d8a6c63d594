package join

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/trie"
)

const (
	// lookupRows is how many rows can be sorted into a set in the time of one lookup by key.
	lookupRows = 8
	// A side that is not settled is left to its own step if it is this many times longer than the shortest.
	ignoreBeyond = 32
)

// meeting is an intersect step at work on a batch.
type meeting struct {
	*output
	lists, sets [][]uint32 // for each side in turn, one for each input
}

// intersect extends each input by the values that all sides have. For each input the
// side with the fewest rows drives, which is what makes a cyclic join worst-case optimal.
func (o *output) intersect() {
	w, sides, n := o.w, o.step.sides, o.in.n
	m := meeting{o, w.columns.push(len(sides) * n), w.columns.push(len(sides) * n)}
	for k := range sides {
		lists := m.lists[k*n:][:n]
		copy(lists, o.narrow(&sides[k].access))
		w.reader.BuiltSets(m.side(k), sides[k].few, lists, m.sets[k*n:][:n])
	}
	o.reserveToExpand(batchRows)
	compared := 0
	for i := range n {
		driver := 0
		for k := 1; k < len(sides); k++ {
			if len(m.lists[k*n+i]) < len(m.lists[driver*n+i]) {
				driver = k
			}
		}
		if rows := len(m.lists[driver*n+i]); rows > 0 && o.wants(i) {
			top := w.words.top
			values := m.common(i, driver)
			o.offer(len(values))
			o.add(i, values)
			w.words.top, compared = top, compared+rows
		}
		if compared > 16*batchRows {
			w.spend(o.pipeline, compared/4)
			compared = 0
		}
	}
	w.spend(o.pipeline, compared/4)
	o.flush(true)
}

func (m *meeting) side(k int) trie.Side {
	side := &m.step.sides[k]
	return trie.Side{Table: m.table(side.atom), Column: side.column, Hide: m.w.body.Hide}
}

// set returns the set of one side for input i, which it builds if need be.
func (m *meeting) set(k, i int) trie.Set {
	at := k*m.in.n + i
	if m.sets[at] == nil {
		return m.w.reader.Set(m.side(k), m.lists[at])
	}
	return m.sets[at]
}

// common returns the values of input i.
func (m *meeting) common(i, driver int) []uint32 {
	w, n := m.w, m.in.n
	shortest := m.lists[driver*n+i]
	room := w.words.push(len(shortest))
	var values []uint32
	if len(shortest) > m.step.sides[driver].few {
		values = m.set(driver, i).Values()
	} else {
		values = w.reader.Values(m.side(driver), shortest, room)
	}
	for k := 0; k < len(m.step.sides) && len(values) > 0; k++ {
		switch rows, settled := m.lists[k*n+i], m.step.sides[k].settled; {
		case k == driver, !settled && len(rows)/ignoreBeyond > len(shortest):
		case len(rows) <= m.step.sides[k].few:
			values = trie.Common(values, w.reader.Values(m.side(k), rows, w.words.push(len(rows))), room)
		case m.sets[k*n+i] != nil:
			values = trie.Set(m.sets[k*n+i]).Keep(values, room)
		case !settled || w.affordsSet(len(rows), len(values)):
			values = m.set(k, i).Keep(values, room)
		default:
			values = m.lookUp(k, i, values, room)
		}
	}
	return values
}

// affordsSet decides between sorting rows into a set and looking up values. It sorts once
// lookups have cost as much, so a few new rows never pay for sorting a hub's.
func (w *worker) affordsSet(rows, values int) bool {
	if w.setCredit += lookupRows * values; rows > w.setCredit {
		return false
	}
	w.setCredit -= rows
	return true
}

// lookUp keeps the values with which a settled side has a row for input i.
func (m *meeting) lookUp(k, i int, values, room []uint32) []uint32 {
	w, side := m.w, &m.step.sides[k]
	t, key := m.table(side.atom), w.words.push(2)
	lo, hi := w.task.rangeOf(side.atom)
	key[side.columns[0]] = m.in.cols[side.values[0]][i]
	room = room[:0]
	for _, value := range values {
		key[side.column] = value
		if row := t.Find(key); row-lo < hi-lo && t.State(row) < w.body.Hide && slices.Equal(t.Row(row), key) {
			room = append(room, value)
		}
	}
	return room
}
