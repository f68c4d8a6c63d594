package join

import (
	"math"

	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// This file holds the steps that match one atom.

func (o *output) table(atom int) *table.Table { return o.w.task.job.atoms[atom].indexes.Table }

// scan extends each input by each of the rows.
func (o *output) scan(rows source) {
	if o.takeDetour(o.in.n * min(rows.count(), math.MaxInt32/batchRows)) {
		return
	}
	o.reserveToExpand(o.in.n * min(rows.count(), batchRows))
	o.offer(o.in.n * rows.count())
	for i := range o.in.n {
		if rows.rows != nil {
			o.add(i, rows.rows)
		} else {
			o.addRange(i, rows.lo, rows.hi)
		}
	}
	o.flush(true)
}

// narrow returns, for each input, the rows in range that may agree with it.
func (o *output) narrow(by *access) [][]uint32 {
	w := o.w
	indexes, lists := w.task.job.atoms[by.atom].indexes, w.columns.push(o.in.n)
	w.reader.Narrow(indexes, by.columns, w.columnsOf(o.in, by.values), lists)
	if lo, hi := w.task.rangeOf(by.atom); lo > 0 || hi < indexes.Table.Visible() {
		trie.Clip(lists, lo, hi)
	}
	return lists
}

// probe extends each input by the rows that an index finds for it.
func (o *output) probe() {
	lists, total := o.narrow(&o.step.access), 0
	if o.step.once {
		o.keepIfAny(lists)
		return
	}
	for _, rows := range lists {
		total += len(rows)
	}
	if o.takeDetour(total) {
		return
	}
	o.reserveToExpand(total)
	o.offer(total)
	if o.pipeline.asksExistence() && total > 2*o.in.n {
		o.tryOneOfEach(lists)
	}
	for i := o.addShort(lists, 0); i < len(lists); i = o.addShort(lists, i+1) {
		o.add(i, lists[i])
	}
	o.flush(true)
}

// tryOneOfEach takes a row from each list through the pipeline, and empties the lists that need no more.
// Where one solution is enough, that spares the search of all the other rows.
func (o *output) tryOneOfEach(lists [][]uint32) {
	for i, rows := range lists {
		if last := len(rows) - 1; last >= 0 {
			o.add(i, rows[last:])
			lists[i] = rows[:last]
		}
	}
	o.flush(false)
	for i := range lists {
		if !o.wants(i) {
			lists[i] = nil
		}
	}
}

// addShort is add for each list from the given one on. It returns the first that is long or does not fit.
// It copies the same number of rows from each, since the CPU cannot predict their lengths.
func (o *output) addShort(lists [][]uint32, i int) int {
	from, items, n := o.from[:len(o.from)+short], o.items[:len(o.from)+short], o.n
	for ; i < len(lists); i++ {
		rows := lists[i]
		if len(rows) > short || cap(rows) < short || n+len(rows) > len(o.from) {
			if len(rows) == 0 {
				continue
			}
			break
		}
		to, match, four := (*[short]uint32)(items[n:]), (*[short]uint32)(from[n:]), rows[:short]
		to[0], to[1], to[2], to[3] = four[0], four[1], four[2], four[3]
		match[0], match[1], match[2], match[3] = uint32(i), uint32(i), uint32(i), uint32(i)
		n += len(rows)
	}
	o.n = n
	return i
}

// keepIfAny keeps the inputs that have a row which passes the filter. It tries
// one row of each, then a few more of those that have none yet, and so on.
func (o *output) keepIfAny(lists [][]uint32) {
	w, s := o.w, o.step
	o.reserve(batchRows)
	found := w.words.push(o.in.n)
	exact := len(s.checks)+len(s.repeats) == 0 && o.table(s.atom).States(w.body.Hide) == nil
	for i, rows := range lists {
		if found[i] = 0; exact {
			found[i] = uint32(min(len(rows), 1))
		}
	}
	for size, more := 1, !exact; more && w.outcome == complete; size = min(4*size, batchRows) {
		more = false
		n := 0
		for i := 0; i <= len(lists) && w.outcome == complete; i++ {
			if i == len(lists) || n+size > batchRows {
				w.spend(o.pipeline, n)
				for _, passed := range o.from[:o.filter(o.items[:n], o.from[:n])] {
					found[passed] = 1
				}
				n = 0
			}
			if i < len(lists) && found[i] == 0 {
				// The newest rows are the least likely to be dead.
				rows, rest := lists[i], max(0, len(lists[i])-size)
				for _, row := range rows[rest:] {
					o.from[n], o.items[n] = uint32(i), row
					n++
				}
				lists[i], more = rows[:rest], more || rest > 0
			}
		}
	}
	o.keep(found)
}

// glance keeps the inputs that may have a row.
func (o *output) glance() {
	found := o.w.words.push(o.in.n)
	for i, rows := range o.narrow(&o.step.access) {
		found[i] = uint32(min(len(rows), 1))
	}
	o.reserve(o.in.n)
	o.keep(found)
}

// keep passes on the inputs whose flag is 1.
func (o *output) keep(flags []uint32) {
	from, n := o.from[:len(flags)], 0
	for i, flag := range flags {
		from[n] = uint32(i)
		n += int(flag)
	}
	o.n = n
	o.flush(true)
}

// lookup extends each input by the row with its key.
func (o *output) lookup() {
	w, t := o.w, o.table(o.step.atom)
	o.reserve(o.in.n)
	t.Kernels.Probe(t, w.columnsOf(o.in, o.step.values), o.items)
	lo, hi := w.task.rangeOf(o.step.atom)
	from, items, n := o.from, o.items[:len(o.from)], 0
	for i, row := range items {
		from[n], items[n] = uint32(i), row
		n += int((uint64(row-lo) - uint64(hi-lo)) >> 63)
	}
	o.n = n
	o.flush(true)
}

// filter keeps, in place, the rows that are not hidden and agree with their inputs. It returns how many.
func (o *output) filter(rows, from []uint32) int {
	w, s := o.w, o.step
	t, n, top := o.table(s.atom), len(rows), w.words.top
	for _, check := range s.checks {
		n = t.Kernels.Residual(t, check.column, rows[:n], from[:n], w.column(o.in, check.reg))
	}
	for _, pair := range s.repeats {
		first, second := w.words.push(n), w.words.push(n)
		t.Kernels.Bind(t, pair[0], rows[:n], first)
		t.Kernels.Bind(t, pair[1], rows[:n], second)
		n = 0
		for k := range first {
			if rows[n], from[n] = rows[k], from[k]; first[k] == second[k] {
				n++
			}
		}
	}
	if states, hide := t.States(w.body.Hide), w.body.Hide; states != nil {
		left := rows[:n]
		n = 0
		for k, row := range left {
			rows[n], from[n] = row, from[k]
			n += int((uint32(states[row]) - uint32(hide)) >> 31)
		}
	}
	w.words.top = top
	return n
}
