package engine

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/par"
)

// lookahead matches the coming chunks, of one rule or many, on all workers at
// once. Matching reads only visible rows, so doing it early changes nothing. The
// one thing that it may write is a new base value or container, whose word depends
// on order: a chunk that tries to is given up, and matched in its turn instead.
type lookahead struct {
	tasks  []task
	weight []int // by task: the starting rows of it and of all later ones
	chunks []chunkAhead
	next   int           // the first of chunks not yet taken
	waited time.Duration // in the last take
	heavy  bool          // the last wave filled its buffers, so even a few more rows are worth sharing
	_      [64]byte
	claims atomic.Int64
	_      [64]byte
}

type chunkAhead struct {
	task, lo int
	matched  bool
	frames   []uint32
	took     time.Duration
}

const (
	waveChunks    = 2048
	waveWords     = 1 << 17 // per worker, after which it takes no further chunk
	maxChunkWords = 1 << 23
	maxRunChunks  = 16
	quickRun      = 5 * time.Microsecond
)

func (l *lookahead) begin(pool *par.Pool, tasks []task) {
	l.tasks, l.chunks, l.next, l.heavy = nil, l.chunks[:0], 0, false
	if pool == nil {
		return
	}
	l.tasks, l.weight = tasks, append(l.weight[:0], make([]int, len(tasks)+1)...)
	for i := len(tasks) - 1; i >= 0; i-- {
		// A chunk smaller than its task was cut because its rows may be heavy.
		weight := tasks[i].units() * max(1, len(tasks[i].job.atoms)/2)
		if tasks[i].chunk < tasks[i].units() {
			weight = max(weight, parallelMatchRows/4)
		}
		l.weight[i] = min(l.weight[i+1], 1<<29) + min(weight, 1<<29)
	}
}

// take returns the frames of a chunk if it has been matched ahead, or can be now along with others.
func (l *lookahead) take(db *DB, task, lo int) (frames []uint32, took time.Duration, ok bool) {
	if l.tasks == nil {
		return nil, 0, false
	}
	l.waited = 0
	for l.next < len(l.chunks) && l.chunks[l.next].task < task {
		l.next++ // of a rule that was banned
	}
	if l.next == len(l.chunks) {
		if !l.heavy && !db.pool.Worth(l.weight[task]-lo, parallelMatchRows) || l.runsAlone(task, lo) {
			return nil, 0, false
		}
		db.runner.stream.collect()
		start := time.Now()
		l.wave(db, task, lo)
		l.waited = time.Since(start)
	}
	if l.next == len(l.chunks) {
		return nil, 0, false
	}
	c := &l.chunks[l.next]
	l.next++
	return c.frames, c.took, c.matched
}

// runsAlone singles out the first chunk of a task over large tables. It is the
// one to find their indexes stale, and alone it has all threads to build them.
func (l *lookahead) runsAlone(task, lo int) bool {
	t := &l.tasks[task]
	return t.replay || lo == 0 && t.units() >= parallelIndexRows && len(t.job.atoms) > 1
}

func (l *lookahead) wave(db *DB, task, lo int) {
	l.chunks, l.next = l.chunks[:0], 0
	for task < len(l.tasks) && len(l.chunks) < waveChunks && !l.runsAlone(task, lo) {
		l.chunks = append(l.chunks, chunkAhead{task: task, lo: lo})
		if lo += l.tasks[task].chunk; lo >= l.tasks[task].units() {
			task, lo = task+1, 0
		}
	}
	db.Values.Frozen, db.Containers.Frozen = true, true
	defer func() { db.Values.Frozen, db.Containers.Frozen = false, false }()
	l.claims.Store(0)
	db.pool.Each(func(worker int) { l.work(db.workers[worker]) })
	l.heavy = int(l.claims.Load()) < len(l.chunks)
	l.chunks = l.chunks[:min(len(l.chunks), int(l.claims.Load()))]
}

// work claims runs of chunks, longer ones while they are so quick that claiming is much of the cost.
// A chunk that it claims and leaves is matched in its turn.
func (l *lookahead) work(w *Worker) {
	w.speculating, w.frames = true, w.frames[:0]
	defer func() { w.speculating = false }()
	start, before := time.Now(), time.Duration(0)
	for words, run := 0, 1; words < waveWords && !w.Stopped(); {
		end := int(l.claims.Add(int64(run)))
		if end-run >= len(l.chunks) {
			return
		}
		chunks, began := l.chunks[end-run:min(end, len(l.chunks))], before
		for i := 0; i < len(chunks) && words < waveWords; i++ {
			c := &chunks[i]
			t := &l.tasks[c.task]
			c.frames, c.matched = w.speculate(t, c.lo, min(c.lo+t.chunk, t.units()))
			if words += len(c.frames); i+1 == len(chunks) || chunks[i+1].task != c.task || words >= waveWords {
				now := time.Since(start)
				c.took, before = now-before, now
			}
		}
		if before-began < quickRun {
			run = min(2*run, maxRunChunks)
		} else {
			run = max(run/2, 1)
		}
	}
}

func (w *Worker) speculate(t *task, lo, hi int) (frames []uint32, matched bool) {
	defer func() {
		if value := recover(); value != nil {
			if _, missed := value.(base.Miss); !missed {
				panic(value)
			}
		}
	}()
	frames = w.match(t, lo, hi, w.spareFrames(0, len(t.job.shape.query.Frame)))
	w.frames = w.frames[:len(w.frames)+len(frames)]
	return frames, true
}

// spareFrames returns the first words of the free part of w.frames, with a capacity of whole frames.
func (w *Worker) spareFrames(words, width int) []uint32 {
	spare := w.frames[len(w.frames):]
	return spare[: words : cap(spare)/width*width]
}

// growFrames moves a chunk's frames to a larger slab. Earlier chunks keep the old one.
func (w *Worker) growFrames(out []uint32) []uint32 {
	if len(out) > maxChunkWords {
		panic(base.Miss{}) // in its turn it can be applied as it goes
	}
	width := len(w.task.job.shape.query.Frame)
	w.frames = arena.Make[uint32](0, max(2*len(out)+64*width, min(2*cap(w.frames), 2*waveWords)))
	grown := w.spareFrames(len(out), width)
	copy(grown, out)
	return grown
}

// refreshed is an index that a worker had to bring up to date.
type refreshed struct {
	index   *Index
	table   *Table
	columns Columns
}

// refreshAhead updates, side by side, the indexes that the last iteration of the
// same rules needed. Left to their first probes, they would be built one at a time
// with the other workers waiting.
func (r *runner) refreshAhead(rules []RuleID) {
	db := r.db
	again := slices.Equal(rules, r.lastRules)
	r.lastRules = rules
	var stale []refreshed
	for _, w := range db.workers {
		for _, used := range w.refreshed {
			if again && db.pool.Worth(int(used.table.visible-used.index.covered.Load()), parallelRefreshRows) {
				stale = append(stale, used)
			}
		}
		w.refreshed = w.refreshed[:0]
	}
	if len(stale) < 2 {
		return
	}
	slices.SortFunc(stale, func(a, b refreshed) int { return cmp.Compare(b.table.visible, a.table.visible) })
	db.pool.Tasks(len(stale), func(worker, i int) {
		w := db.workers[worker]
		w.speculating = true
		stale[i].index.refresh(w, stale[i].table, stale[i].columns)
		w.speculating = false
	})
}
