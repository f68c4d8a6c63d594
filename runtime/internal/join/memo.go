package join

import "github.com/joingen/joingen/runtime/internal/arena"

// memo is the solutions of a part, for the keys that a worker has met.
type memo struct {
	keys    tuples
	asked   int   // keys, with repeats
	visited int64 // rows, in solving them
	// solutions has, for each key, how many it has. For a part without outs, that is 0 or 1.
	solutions []uint32
	firsts    []uint32   // by key: the number of its first solution
	outs      [][]uint32 // for each out, its value in each solution
}

const (
	// maxMemoWords bounds what a worker remembers from one chunk to the next.
	maxMemoWords = 1 << 25
	// A memo is idle once it has so many keys and solutions, if few keys come again and
	// solving them visits few rows for each. Emptying it then keeps it in the cache.
	idleEntries, keysPerRepeat, rowsPerEntry = 1 << 14, 8, 12
)

// isIdle reports whether the memo saves little. Solving its keys again would cost no more than a constant times reading it.
func (m *memo) isIdle() bool {
	entries := m.keys.count
	if len(m.outs) > 0 {
		entries += len(m.outs[0])
	}
	return entries > idleEntries && m.asked-m.keys.count <= m.keys.count/keysPerRepeat && m.visited <= rowsPerEntry*int64(entries)
}

// remember readies the worker's memos and sets for a chunk of a task.
func (w *worker) remember(t *task) {
	if w.origin != t.origin || w.remembered() > maxMemoWords {
		w.forget()
		w.origin, w.memos, w.seen = t.origin, make([]memo, t.plan.parts), make([]tuples, t.plan.sets)
	}
	for i := range w.memos {
		if m := &w.memos[i]; m.isIdle() {
			m.keys.reset()
			m.asked, m.visited, m.solutions, m.firsts = 0, 0, m.solutions[:0], m.firsts[:0]
			for c := range m.outs {
				m.outs[c] = m.outs[c][:0]
			}
		}
	}
}

func (w *worker) forget() {
	for i := range w.memos {
		w.memos[i].keys.release()
	}
	for i := range w.seen {
		w.seen[i].release()
	}
	w.origin, w.memos, w.seen, w.setCredit = nil, nil, nil, 0
}

// remembered returns the words that the worker holds.
func (w *worker) remembered() (words int) {
	for i := range w.memos {
		m := &w.memos[i]
		words += m.keys.size() + len(m.solutions) + len(m.firsts)
		for _, values := range m.outs {
			words += len(values)
		}
	}
	for i := range w.seen {
		words += w.seen[i].size()
	}
	return words
}

// recall extends each input by the solutions for its key.
func (o *output) recall() {
	w, part := o.w, o.step.part
	m, keys := &w.memos[part.memo], w.words.push(o.in.n)
	known := m.keys.count
	m.asked += o.in.n
	if m.keys.number(w.columnsOf(o.in, part.key), keys); m.keys.count > known {
		w.solve(part, known)
	}
	if len(part.outs) == 0 {
		o.reserve(o.in.n)
		gather(keys, m.solutions, keys)
		o.keep(keys)
		return
	}
	total := 0
	for _, key := range keys {
		total += int(m.solutions[key])
	}
	o.reserve(total)
	o.offer(total)
	for i, key := range keys {
		o.addRange(i, m.firsts[key], m.firsts[key]+m.solutions[key])
	}
	o.flush(true)
}

// solve runs a part's pipeline on its keys from the given one on, which are at most a batch.
func (w *worker) solve(part *part, first int) {
	m := &w.memos[part.memo]
	b := batch{n: m.keys.count - first, cols: w.columns.push(w.body.Regs + 1)}
	for c, reg := range part.key {
		b.cols[reg] = w.words.push(b.n)
		for i := range b.cols[reg] {
			b.cols[reg][i] = m.keys.words[(first+i)*len(part.key)+c]
		}
	}
	numbers := w.words.push(b.n)
	for i := range numbers {
		numbers[i] = uint32(first + i)
	}
	b.cols[w.body.keyReg()] = numbers
	m.solutions = arena.Reserve(m.solutions, b.n)[:m.keys.count]
	clear(m.solutions[first:])
	if m.outs == nil {
		m.outs = make([][]uint32, len(part.outs))
	}
	for _, set := range part.sets {
		w.seen[set].reset()
	}

	notes, visited := len(w.reader.Notes), w.visited
	w.run(&part.pipeline, 0, b)
	m.visited += w.visited - visited
	// Which probes a part makes depends on the keys that this worker happens to know.
	if t := w.task; t.origin != t || !t.isOneChunk() {
		w.reader.Notes = w.reader.Notes[:notes]
	}
	for key := first; key < m.keys.count && len(part.outs) > 0; key++ {
		next := uint32(0)
		if key > 0 {
			next = m.firsts[key-1] + m.solutions[key-1]
		}
		m.firsts = append(arena.Reserve(m.firsts, 1), next)
	}
}

// add records solutions, which come in the order of their keys.
func (m *memo) add(part *part, b batch, keyReg Reg) {
	for _, key := range b.cols[keyReg][:b.n] {
		if m.solutions[key]++; len(part.outs) == 0 {
			m.solutions[key] = 1
		}
	}
	for i, reg := range part.outs {
		m.outs[i] = append(arena.Reserve(m.outs[i], b.n), b.cols[reg][:b.n]...)
	}
}

// distinct keeps the inputs that differ from all earlier ones in some register that is carried.
func (o *output) distinct() {
	w := o.w
	seen, numbers := &w.seen[o.step.set], w.words.push(o.in.n)
	next := uint32(seen.count)
	seen.number(w.columnsOf(o.in, o.step.carry), numbers)
	for i, number := range numbers {
		isNew := uint32((uint64(number^next) - 1) >> 63)
		numbers[i], next = isNew, next+isNew
	}
	o.reserve(o.in.n)
	o.keep(numbers)
}
