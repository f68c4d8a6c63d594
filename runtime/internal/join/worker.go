package join

import (
	"slices"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/trie"
)

// worker is one thread's state. It matches a chunk at a time, all or nothing.
type worker struct {
	number      int
	stop        *atomic.Uint32
	speculating bool // matching ahead, beside other workers
	reader      trie.Reader
	notes       []note
	frames      []uint32
	spare       []uint32 // holds the frames of a wave
	visited     int64

	// Of the current chunk.
	task       *task
	body       *Body
	starts     source
	outcome    outcome
	counts     []stepCount // by step of the plan's own pipeline
	work, paid int64       // the rows that those steps have visited, and how many of them frames have paid for
	allowed    int64       // the most by which the one may pass the other
	reported   int         // frames
	setCredit  int         // rows that may be sorted into sets

	// What the parts of a task have found.
	origin *task
	memos  []memo
	seen   []tuples

	words   stack[uint32]
	columns stack[[]uint32]
	matches Matches
	// Scratch for the ground items.
	key     []uint32
	set     []bool
	singles [][]uint32
	found   [1][]uint32
	_       [64]byte
}

type note struct {
	trie.Note
	task *task
}

// stepCount is how many matches entered a step, and how many items it found for them.
type stepCount struct {
	step    *step
	in, out int64
}

// chunk is the result of matching some starting rows.
type chunk struct {
	outcome outcome
	frames  []uint32
	spent   int64
}

type outcome uint8

const (
	complete   outcome = iota
	exceeded           // it has more matches than the job may
	overBudget         // the plan is bad
	tooLarge           // it has too many frames or takes too long to be all or nothing
	stopped
	givenUp // it cannot be matched ahead of its turn
)

const (
	maxChunkWords  = 1 << 19
	leastFrameRoom = 1 << 10
	maxChunkWork   = 1 << 22
)

// match appends the frames of a task's starting rows from lo up to hi to w.frames.
func (w *worker) match(t *task, lo, hi int) chunk {
	if t.plan.parts+t.plan.sets > 0 {
		w.remember(t)
	}
	b, before := t.job.body, len(w.frames)
	w.task, w.body, w.starts, w.outcome = t, b, t.rows.slice(lo, hi), complete
	w.counts, w.work, w.paid, w.allowed = w.counts[:0], 0, 0, t.account.budget
	w.reported = 0
	w.words.top, w.columns.top = 0, 0
	w.run(&t.plan.pipeline, 0, batch{n: 1, cols: w.columns.push(b.Regs + 1)})
	w.takeNotes(t)
	switch w.outcome {
	case complete, exceeded:
		return chunk{w.outcome, w.frames[before:], w.work - w.paid}
	case tooLarge:
		// The parts are whole, but the matches that were seen will not be reported.
		for i := range w.seen {
			w.seen[i].reset()
		}
	default:
		w.forget()
	}
	w.frames = w.frames[:before]
	return chunk{outcome: w.outcome, spent: w.work - w.paid}
}

func (w *worker) takeNotes(t *task) {
	for _, n := range w.reader.Notes {
		if last := len(w.notes) - 1; last < 0 || w.notes[last] != (note{n, t}) {
			w.notes = append(w.notes, note{n, t})
		}
	}
	w.reader.Notes = w.reader.Notes[:0]
}

// spend counts rows that a pipeline visits, and ends the chunk if they are too many.
func (w *worker) spend(p *pipeline, rows int) {
	if w.visited += int64(rows); w.stop.Load() != 0 {
		w.end(stopped)
	}
	// What a part visits depends on what this worker remembers, so it must not decide anything.
	if p.part != nil {
		return
	}
	if w.work += int64(rows); w.work-w.paid > w.allowed {
		w.end(overBudget)
	} else if w.work > maxChunkWork {
		w.end(tooLarge)
	}
}

func (w *worker) end(why outcome) {
	if w.outcome == complete && (why != tooLarge || !w.task.whole) {
		w.outcome = why
	}
}

// mayPlan reports whether steps may be added to a plan. Beside other workers they may not, and the chunk is given up.
func (w *worker) mayPlan() bool {
	if w.speculating {
		w.end(givenUp)
	}
	return !w.speculating
}

// observe returns the task's observations with those of the last chunk.
func (w *worker) observe(t *task) []observation {
	seen := slices.Clone(t.seen)
	for _, count := range w.counts {
		s, rows := count.step, float64(count.out)/float64(count.in)
		switch {
		case s.kind == probe && !s.once, s.kind == lookup:
			seen = append(seen, observation{atom: s.atom, values: s.values, rows: rows})
		case s.kind == recall && len(s.part.outs) > 0:
			seen = append(seen, observation{part: s.part.name, rows: rows})
		}
	}
	return seen
}

// firstToMultiply returns the atom at which the last chunk, of one row, became many matches, or -1.
func (w *worker) firstToMultiply(t *task) int {
	b := t.job.body
	var atoms []int
	for _, count := range w.counts {
		if (count.out > 1 || len(atoms) > 0) && w.task == t {
			atoms = append(atoms, count.step.atoms(b)...)
		}
	}
	for atom := range b.Atoms {
		atoms = append(atoms, atom)
	}
	for _, atom := range atoms {
		if atom != t.plan.start && t.countOf(atom) > 1 {
			return atom
		}
	}
	return -1
}

// stack hands out runs of elements with undefined contents. Setting top back frees them.
type stack[T uint32 | []uint32] struct {
	room []T
	top  int
}

func (s *stack[T]) push(n int) []T {
	if s.top += n; s.top > len(s.room) {
		// Nothing is copied: the runs that are in use keep the old array.
		s.room = make([]T, 2*s.top)
	}
	return s.room[s.top-n : s.top : s.top]
}
