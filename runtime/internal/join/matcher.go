package join

import (
	"slices"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// Host is the graph that a Matcher works for.
type Host interface {
	// Indexes returns those of a table.
	Indexes(table.ID) *trie.Indexes
	// Freeze says that conditions are about to run on several threads, or have stopped doing so.
	// While frozen, one that would make a new value panics with base.Miss.
	Freeze(frozen bool)
	// Settle says that the frames which Next has returned are about to be overwritten.
	Settle()
}

// Matcher runs the jobs of one iteration at a time. Between Begin and End, rows may
// be appended to tables but the visible ones must not change.
type Matcher struct {
	Host
	// Stop ends matching when it is not zero.
	Stop *atomic.Uint32
	// Marked says whether the frames that Next last returned came from a marked Box.
	Marked bool
	// Guest means that it may work beside other matchers, as a [trie.Reader] may. It keeps its tries and sets until Release.
	Guest bool

	pool    *par.Pool
	workers []*worker
	readers []*trie.Reader
	round   uint64

	arena arena.Arena
	jobs  pool[Job]
	tasks pool[task]
	queue []*task
	next  int // the first of them that is not done
	ahead lookahead
}

// pool hands out values that keep their addresses, and takes them all back at once.
type pool[T Job | task] struct {
	values []*T
	used   int
}

func (p *pool[T]) next() *T {
	if p.used == len(p.values) {
		p.values = append(p.values, new(T))
	}
	p.used++
	return p.values[p.used-1]
}

// SetPool gives the matcher its threads, which change nothing but speed.
func (m *Matcher) SetPool(threads *par.Pool) {
	m.pool, m.workers, m.readers = threads, nil, nil
	for number := range threads.Workers() {
		w := &worker{number: number, stop: m.Stop}
		if m.workers, m.readers = append(m.workers, w), append(m.readers, &w.reader); m.Guest {
			w.reader.Guest = trie.Samples{}
		}
	}
	m.readers[0].Pool = threads
}

// Reader returns the calling thread's way into the indexes.
func (m *Matcher) Reader() *trie.Reader { return m.readers[0] }

// Begin starts an iteration. Again means that it runs the same rules as the last one, and so will need the same indexes.
func (m *Matcher) Begin(again bool) {
	if again {
		trie.RefreshAgain(m.readers, m.pool)
	} else {
		trie.RefreshAgain(m.readers, nil)
	}
}

// End finishes an iteration, also one that was cut short or that panicked.
func (m *Matcher) End() {
	if m.jobs.used == 0 {
		return
	}
	m.round++
	for _, w := range m.workers {
		if !m.Guest {
			w.reader.Release()
		}
		w.forget()
		for _, n := range w.notes {
			if n.task == nil || n.task.trusted {
				n.Apply(m.round)
			}
		}
		w.frames = w.frames[:0]
		w.notes, w.reader.Notes = w.notes[:0], w.reader.Notes[:0]
	}
	m.arena.Reset()
	m.jobs.used, m.tasks.used, m.queue, m.next = 0, 0, m.queue[:0], 0
	m.ahead.drop()
}

// Release must come before any table that a guest has read changes.
func (m *Matcher) Release() {
	for _, r := range m.readers {
		r.Release()
	}
}

// HasWork reports whether the job, which is the next to run, has anything to look at.
func (m *Matcher) HasWork(j *Job) bool { return m.next < len(m.queue) && m.queue[m.next].job == j }

// Next returns the frames of the job's next chunk. It reports false at the job's end,
// when the job has Exceeded its request, and when matching is stopped.
func (m *Matcher) Next(j *Job) (frames []uint32, ok bool) {
	for m.HasWork(j) && m.Stop.Load() == 0 {
		t := m.queue[m.next]
		end := min(t.done+t.chunk, t.units())
		c, matchedAhead := m.takeAhead(t)
		// Only a chunk that is run here leaves the counts that a change of plan needs.
		if !matchedAhead || c.outcome != exceeded && t.judge(c, end) != complete {
			m.makeRoom()
			c = m.workers[0].match(t, t.done, end)
		}
		t.trusted = t.isOneChunk() && c.outcome != stopped
		outcome := t.judge(c, end)
		t.account.spent += c.spent
		switch outcome {
		case complete, exceeded:
			j.matches += len(c.frames) / len(j.body.Frame)
			if j.Exceeded = j.most != Unlimited && j.matches > j.most; j.Exceeded {
				for m.HasWork(j) {
					m.next++
				}
				return nil, false
			}
			t.done, m.Marked = end, t.box.Marked
			if end == t.units() {
				t.trusted = true
				m.next++
			}
			return c.frames, true
		case overBudget:
			m.replace(m.replan(t))
		default:
			// Splitting a chunk that was stopped lets a series of short runs get through it.
			m.replace(m.split(t, end))
		}
	}
	return nil, false
}

// makeRoom empties the calling thread's buffer of frames before it outgrows the cache.
func (m *Matcher) makeRoom() {
	const cachedWords = 1 << 15
	if w := m.workers[0]; len(w.frames) > cachedWords {
		m.Settle()
		w.frames = w.frames[:0]
	}
}

// judge also finds a task over its budget if it is spending that much faster than it gets on.
func (t *task) judge(c chunk, end int) outcome {
	a := t.account
	const headStart = 8 // the part of its budget that a task may spend at once
	if (c.outcome == complete || c.outcome == tooLarge) && a.spent+c.spent > a.budget/headStart {
		if share := float64(t.offset+end)/float64(a.rows) + 1.0/headStart; float64(a.spent+c.spent) > share*float64(a.budget) {
			return overBudget
		}
	}
	return c.outcome
}

// replace puts tasks in the place of the current one.
func (m *Matcher) replace(tasks []*task) {
	m.queue = slices.Replace(m.queue, m.next, m.next+1, tasks...)
	m.ahead.drop()
}

// replan returns what is left of a task, with its next kind of plan.
func (m *Matcher) replan(t *task) []*task {
	rest := m.newTask(t.job, t.variant, t.boxOf(t.done, t.units()))
	rest.attempt, rest.seen = max(t.attempt+1, correct), m.workers[0].observe(t)
	return m.appendTask(nil, rest)
}

// splitInto is how many pieces a chunk that is too large is cut into.
const splitInto = 8

// split returns what is left of a task, with its current chunk in smaller pieces.
func (m *Matcher) split(t *task, end int) (tasks []*task) {
	part := func(lo, hi, chunk int) *task {
		p := m.tasks.next()
		*p = *t
		p.box, p.rows, p.chunk, p.done, p.trusted = t.boxOf(lo, hi), t.rows.slice(lo, hi), chunk, 0, false
		p.offset += lo
		return p
	}
	if rows := end - t.done; rows > 1 {
		// The first piece has a box of its own, so that it is still small after a resumption.
		piece := (rows + splitInto - 1) / splitInto
		tasks = append(tasks, part(t.done, t.done+piece, piece), part(t.done+piece, end, piece))
	} else if atom := m.workers[0].firstToMultiply(t); atom >= 0 {
		rows := t.rowsOf(atom)
		for i := range splitInto {
			if lo, hi := par.Share(rows.count(), i, splitInto); lo < hi {
				p := part(t.done, end, 1)
				p.box, p.origin = p.box.with(rows.slice(lo, hi).cut(atom)), p
				tasks = append(tasks, p)
			}
		}
	} else {
		tasks = append(tasks, part(t.done, end, 1))
		tasks[0].whole = true
	}
	if end < t.units() {
		// Its other chunks may be as large, or this may be the one heavy row.
		const leastChunk = 16
		tasks = append(tasks, part(end, t.units(), max(t.chunk/2, min(t.chunk, leastChunk))))
	}
	return tasks
}

// Visited returns how many rows have entered a step so far. Unlike time, it is a measure that tests can rely on.
func (m *Matcher) Visited() (rows int64) {
	for _, w := range m.workers {
		rows += w.visited
	}
	return rows
}

// Bytes returns the memory in use.
func (m *Matcher) Bytes() (total int64) {
	for _, w := range m.workers {
		total += w.reader.Bytes() + 4*int64(cap(w.frames)+cap(w.spare)+w.remembered())
	}
	return total
}
