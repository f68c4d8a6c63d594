package join

import (
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// lookahead matches the coming chunks, of one job or many, on all workers at once: a wave.
// Matching reads only visible rows, so doing it early changes nothing. The one thing that
// it may write is a new base value or container, whose word depends on order. A chunk
// that tries to is given up, and matched in its turn instead.
type lookahead struct {
	chunks []chunkAhead
	next   int  // the first of chunks not yet taken
	heavy  bool // the last wave filled its buffers, so even a few more rows are worth sharing
	_      [64]byte
	claims atomic.Int64
	enough atomic.Bool // a chunk has ended its task or its job, so later ones would be wasted
	_      [64]byte
}

type chunkAhead struct {
	task *task
	lo   int
	chunk
}

const (
	waveChunks = 1024
	waveWords  = 1 << 17 // of frames for each worker, after which it takes no further chunk
	// parallelWork is the number of rows in the coming steps from which a wave pays.
	parallelWork = 1 << 13
)

func (l *lookahead) drop() { l.chunks, l.next, l.heavy = l.chunks[:0], 0, false }

// takeAhead returns a task's next chunk if it has been matched ahead, or can be now along with others.
func (m *Matcher) takeAhead(t *task) (chunk, bool) {
	l := &m.ahead
	if m.pool == nil {
		return chunk{}, false
	}
	for l.next < len(l.chunks) && l.chunks[l.next].task.job.Exceeded {
		l.next++
	}
	if l.next == len(l.chunks) && !m.wave() {
		return chunk{}, false
	}
	c := &l.chunks[l.next]
	l.next++
	return c.chunk, c.task == t && c.lo == t.done
}

// runsAlone singles out, among others, the first chunk of a task over large tables. It is
// the one to find their indexes stale, and alone it has all threads to build them.
func (t *task) runsAlone(lo int) bool {
	return t.plan.serial || lo == 0 && t.units() >= trie.ParallelRows && t.job.body.loops > 1
}

// wave matches the coming chunks, and reports whether there were enough to be worth it.
func (m *Matcher) wave() bool {
	l, work := &m.ahead, 0.0
	l.chunks, l.next = l.chunks[:0], 0
collect:
	for _, t := range m.queue[m.next:] {
		for lo := t.done; lo < t.units(); lo += t.chunk {
			if len(l.chunks) == waveChunks || t.runsAlone(lo) {
				break collect
			}
			l.chunks = append(l.chunks, chunkAhead{task: t, lo: lo, chunk: chunk{outcome: givenUp}})
			work += float64(min(t.chunk, t.units()-lo)) * t.workPerRow()
		}
	}
	if len(l.chunks) == 0 || !l.heavy && !m.pool.Worth(int(min(work, parallelWork)), parallelWork) {
		// The chunks stay listed, as given up, so that they are not weighed again one by one.
		return len(l.chunks) > 0
	}
	m.Settle()
	m.Freeze(true)
	m.readers[0].Pool = nil
	defer func() {
		m.readers[0].Pool = m.pool
		m.Freeze(false)
	}()
	l.claims.Store(0)
	l.enough.Store(false)
	m.pool.Each(func(worker int) { l.work(m.workers[worker]) })
	l.heavy = int(l.claims.Load()) < len(l.chunks) && !l.enough.Load()
	l.chunks = l.chunks[:min(len(l.chunks), int(l.claims.Load()))]
	return len(l.chunks) > 0
}

func (l *lookahead) work(w *worker) {
	w.speculating, w.frames, w.spare = true, w.spare[:0], w.frames
	defer func() { w.speculating, w.frames, w.spare = false, w.spare, w.frames }()
	for words := 0; words < waveWords && w.stop.Load() == 0 && !l.enough.Load(); {
		i := int(l.claims.Add(1)) - 1
		if i >= len(l.chunks) {
			return
		}
		c := &l.chunks[i]
		c.chunk = w.speculate(c.task, c.lo)
		if words += len(c.frames); c.outcome != complete && c.outcome != givenUp {
			l.enough.Store(true)
		}
	}
}

func (w *worker) speculate(t *task, lo int) (c chunk) {
	before := len(w.frames)
	defer func() {
		if value := recover(); value != nil {
			if _, missed := value.(base.Miss); !missed {
				panic(value)
			}
			w.forget()
			w.frames, w.reader.Notes, c = w.frames[:before], w.reader.Notes[:0], chunk{outcome: givenUp}
		}
	}()
	return w.match(t, lo, min(lo+t.chunk, t.units()))
}
