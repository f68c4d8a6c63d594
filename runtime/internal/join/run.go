package join

import "github.com/joingen/joingen/runtime/internal/arena"

// batchRows is the most partial matches that go through a step together. What they load must stay cached.
const batchRows = 256

// short is the length up to which a list is copied without a loop. Buffers have that much room to spare.
const short = 4

// batch is partial matches, as a column for each register that is carried.
type batch struct {
	n    int
	cols [][]uint32
}

// run passes a batch through a step and all that follow. The step may overwrite the batch.
func (w *worker) run(p *pipeline, at int, b batch) { w.runFrom(p, at, b, false) }

// runFrom is run for a batch that may have just taken a detour, and so must not take another.
func (w *worker) runFrom(p *pipeline, at int, b batch, detoured bool) {
	if at == len(p.steps) {
		if !w.mayPlan() {
			return
		}
		p.unfinished.advance()
	}
	if p.part == nil {
		if at == len(w.counts) {
			w.counts = append(w.counts, stepCount{})
		}
		if w.counts[at].step != p.steps[at] {
			w.counts[at] = stepCount{step: p.steps[at]}
		}
		w.counts[at].in += int64(b.n)
	}
	words, columns := w.words.top, w.columns.top
	var o output // a literal would be built elsewhere and copied, which stalls the CPU
	o.w, o.pipeline, o.at, o.step, o.in.n, o.in.cols, o.detoured = w, p, at, p.steps[at], b.n, b.cols, detoured
	switch o.step.kind {
	case start:
		o.scan(w.starts)
	case cross:
		o.scan(w.task.rowsOf(o.step.atom))
	case probe:
		o.probe()
	case lookup:
		o.lookup()
	case glance:
		o.glance()
	case intersect:
		o.intersect()
	case test:
		o.test()
	case recall:
		o.recall()
	case distinct:
		o.distinct()
	case end:
		if p.part != nil {
			w.memos[p.part.memo].add(p.part, b, w.body.keyReg())
		} else {
			w.report(b)
		}
	}
	w.words.top, w.columns.top = words, columns
}

// column returns a register's value in each match.
func (w *worker) column(b batch, reg Reg) []uint32 {
	if !w.body.ground[reg] {
		return b.cols[reg][:b.n]
	}
	values, word := w.words.push(b.n), w.task.job.regs[reg]
	for i := range values {
		values[i] = word
	}
	return values
}

func (w *worker) columnsOf(b batch, regs []Reg) [][]uint32 {
	columns := w.columns.push(len(regs))
	for i, reg := range regs {
		columns[i] = w.column(b, reg)
	}
	return columns
}

// report appends the frames of whole matches.
func (w *worker) report(b batch) {
	frame, before := w.body.Frame, len(w.frames)
	if words := b.n * len(frame); words > cap(w.frames)-before {
		w.frames = arena.Moved(w.frames, words) // earlier chunks keep the old slab
	}
	w.frames = w.frames[:before+b.n*len(frame)]
	arena.Interleave(w.frames[before:], w.columnsOf(b, frame))
	w.paid += int64(b.n) * w.body.frameCredit()
	if w.reported += b.n; w.task.job.most != Unlimited && w.reported > w.task.job.most {
		w.end(exceeded)
	} else if w.reported > leastFrameRoom && w.reported > maxChunkWords/len(frame) {
		w.end(tooLarge)
	}
}

func gather(to, values, from []uint32) {
	to = to[:len(from)]
	for k, i := range from {
		to[k] = values[i]
	}
}

// output collects what a step makes of a batch, and passes it on a batch at a time.
// Match k of the output extends match from[k] of the input by items[k], which is a row
// of the step's atom, a value of its register, or a solution of its part. The order of the
// input is kept, which makes the order of frames independent of where batches end.
type output struct {
	w        *worker
	pipeline *pipeline
	at       int
	step     *step
	in       batch
	detoured bool

	from, items []uint32
	n           int
}

// reserve makes room for up to so many matches, or for a full batch.
func (o *output) reserve(matches int) {
	size := min(matches, batchRows)
	room := o.w.words.push(2 * (size + short))
	o.from, o.items = room[:size:size+short], room[size+short:][:size]
}

// reserveToExpand is reserve for a step that multiplies its input. Where one solution
// is enough, it starts with a small batch, and each flush makes the next one larger.
func (o *output) reserveToExpand(matches int) {
	if o.reserve(matches); o.pipeline.asksExistence() && o.in.n < len(o.from) {
		o.from, o.items = o.from[:o.in.n], o.items[:o.in.n]
	}
}

// wants reports whether extending input i can still matter.
func (o *output) wants(i int) bool {
	w := o.w
	if o.pipeline.asksExistence() && w.memos[o.pipeline.part.memo].solutions[o.in.cols[w.body.keyReg()][i]] != 0 {
		return false
	}
	return w.outcome == complete
}

// add extends input i by each of the items.
func (o *output) add(i int, items []uint32) {
	for len(items) > 0 && o.makeRoom(i) {
		n := min(len(items), len(o.from)-o.n)
		from, to := o.from[o.n:][:n], o.items[o.n:][:n]
		for k, item := range items[:n] {
			from[k], to[k] = uint32(i), item
		}
		o.n, items = o.n+n, items[n:]
	}
}

// addRange is add for the items from lo up to hi.
func (o *output) addRange(i int, lo, hi uint32) {
	for lo < hi && o.makeRoom(i) {
		from, items := o.from[o.n:], o.items[o.n:]
		n := min(int(hi-lo), len(items))
		for k := range items[:n] {
			from[k], items[k] = uint32(i), lo+uint32(k)
		}
		o.n, lo = o.n+n, lo+uint32(n)
	}
}

func (o *output) makeRoom(i int) bool {
	if o.n == len(o.items) {
		o.flush(false)
		size := min(4*len(o.from), cap(o.from)-short)
		o.from, o.items = o.from[:size], o.items[:size]
	}
	return o.wants(i)
}

// offer notes how many items the step has found, before any is visited.
func (o *output) offer(items int) {
	if o.pipeline.part == nil {
		o.w.counts[o.at].out += int64(items)
	}
}

// flush sends what has been collected through the rest of the pipeline. After the last flush the input is not needed.
func (o *output) flush(last bool) {
	w, s := o.w, o.step
	from, items := o.from[:o.n], o.items[:o.n]
	if o.n = 0; last {
		w.spend(o.pipeline, o.in.n+len(from))
	} else {
		w.spend(o.pipeline, len(from))
	}
	if len(from) == 0 || w.outcome != complete {
		return
	}
	words, columns := w.words.top, w.columns.top
	if s.kind <= lookup && !s.once {
		n := o.filter(items, from)
		from, items = from[:n], items[:n]
	}
	if len(from) > 0 {
		if s.kind == lookup {
			o.offer(len(from))
		}
		out := o.carry(from, last)
		o.bind(out, items)
		w.run(o.pipeline, o.at+1, out)
	}
	w.words.top, w.columns.top = words, columns
}

// carry returns the batch of the inputs that are listed. If none is listed twice, and the
// input is done with, that is the input itself, so a long chain of lookups copies nothing.
func (o *output) carry(from []uint32, last bool) batch {
	out := batch{n: len(from), cols: o.in.cols}
	if last && ascends(from) {
		if len(from) < o.in.n {
			for _, reg := range o.step.carry {
				gather(out.cols[reg], out.cols[reg], from)
			}
		}
		return out
	}
	out.cols = o.w.columns.push(len(out.cols))
	for _, reg := range o.step.carry {
		out.cols[reg] = o.w.words.push(out.n)
		gather(out.cols[reg], o.in.cols[reg], from)
	}
	return out
}

func ascends(values []uint32) bool {
	for k := 1; k < len(values); k++ {
		if values[k] == values[k-1] {
			return false
		}
	}
	return true
}

// bind sets the registers that the step binds.
func (o *output) bind(out batch, items []uint32) {
	w, s := o.w, o.step
	switch {
	case s.kind == intersect:
		out.cols[s.reg] = items
	case s.kind == test && s.condition.Result && !s.compare:
		out.cols[s.condition.Out] = items
	}
	for _, bind := range s.binds {
		values := w.words.push(out.n)
		if out.cols[bind.reg] = values; s.kind == recall {
			gather(values, w.memos[s.part.memo].outs[bind.column], items)
		} else {
			t := o.table(s.atom)
			t.Kernels.Bind(t, bind.column, items, values)
		}
	}
}

// test runs a condition.
func (o *output) test() {
	w, c := o.w, o.step.condition
	o.reserve(o.in.n)
	w.matches = Matches{N: o.in.n, Args: w.columnsOf(o.in, c.Args), kept: o.from[:0], results: o.items[:0]}
	if !c.Run(w.number, &w.matches) {
		w.end(stopped)
		return
	}
	o.from, o.items = w.matches.kept, w.matches.results[:cap(w.matches.results)]
	n := len(o.from)
	if o.step.compare {
		want := w.column(o.in, c.Out)
		n = 0
		for k, i := range o.from {
			if o.from[n] = i; o.items[k] == want[i] {
				n++
			}
		}
	}
	for ; n > batchRows; n, o.from, o.items = n-batchRows, o.from[batchRows:], o.items[batchRows:] {
		o.n = batchRows
		o.flush(false)
	}
	o.n = n
	o.flush(true)
}
