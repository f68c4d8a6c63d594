// Package par runs fork-join steps on a few goroutines. Steps last microseconds,
// so idle workers spin briefly before they sleep.
package par

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Pool is a set of workers, of which the caller is number 0. The others start
// on first use and last until Stop. A nil Pool has one worker.
type Pool struct {
	workers  int
	eager    bool
	helpers  []*helper
	exited   sync.WaitGroup
	step     func(worker int) // nil tells the helpers to exit
	_        [64]byte
	running  atomic.Int32
	finished chan struct{}
	patience int // spins before sleeping
	panics   []*panicked
}

// helper is padded so that each spins on a cache line of its own.
type helper struct {
	state atomic.Int32
	wake  chan struct{}
	_     [64]byte
}

const (
	idle int32 = iota
	asleep
	called
)

type panicked struct{ value any }

const spinsBeforeSleep = 1 << 19

// maxOversubscribed is the most workers of a pool that has more than there are cores.
const maxOversubscribed = 16

// New returns a pool of the given size, or less if that is far beyond the cores. An eager pool finds all work worth
// splitting, which lets tests reach the parallel paths with little data.
func New(workers int, eager bool) *Pool {
	if workers <= 1 {
		return nil
	}
	workers = min(workers, max(maxOversubscribed, runtime.GOMAXPROCS(0)))
	p := &Pool{workers: workers, eager: eager, finished: make(chan struct{}, 1), panics: make([]*panicked, workers)}
	// With more workers than cores, spinning would only keep the others waiting.
	if workers <= runtime.GOMAXPROCS(0) {
		p.patience = spinsBeforeSleep
	}
	return p
}

// Workers returns the number of workers.
func (p *Pool) Workers() int {
	if p == nil {
		return 1
	}
	return p.workers
}

// Worth reports whether work of the given size should be split.
func (p *Pool) Worth(size, threshold int) bool {
	return p != nil && (size >= threshold || p.eager && size > 0)
}

// For returns p if work of the given size should be split, and otherwise the nil pool.
func (p *Pool) For(size, threshold int) *Pool {
	if p.Worth(size, threshold) {
		return p
	}
	return nil
}

// Each calls step once for every worker number, perhaps not all at once, and waits. If any call panics, Each
// panics with the value from the lowest worker. Steps must not nest.
func (p *Pool) Each(step func(worker int)) {
	if p == nil {
		step(0)
		return
	}
	for len(p.helpers) < p.workers-1 {
		h := &helper{wake: make(chan struct{}, 1)}
		p.helpers = append(p.helpers, h)
		worker := len(p.helpers)
		p.exited.Go(func() { p.serve(h, worker) })
	}
	p.running.Store(int32(p.workers))
	p.call(step)
	p.run(0)
	// A helper that is asleep, or has lost its core to another process, must not hold up the step.
	for i, h := range p.helpers {
		if h.state.CompareAndSwap(called, idle) {
			p.run(i + 1)
		}
	}
	p.wait()
	for _, failure := range p.panics {
		if failure != nil {
			clear(p.panics)
			panic(failure.value)
		}
	}
}

func (p *Pool) wait() {
	for spins := 0; p.running.Load() != 0; spins++ {
		if spins > p.patience {
			<-p.finished // may be a token of an earlier step, hence the loop
		}
	}
}

// Ranges cuts [0, n) into one run per worker and calls step on each.
func (p *Pool) Ranges(n int, step func(worker, lo, hi int)) {
	if p == nil {
		step(0, 0, n)
		return
	}
	p.Each(func(worker int) {
		lo, hi := Share(n, worker, p.workers)
		step(worker, lo, hi)
	})
}

// Tasks calls step for each task in [0, n), on whichever worker is free.
func (p *Pool) Tasks(n int, step func(worker, task int)) {
	var next atomic.Int64
	p.Each(func(worker int) {
		for task := int(next.Add(1)) - 1; task < n; task = int(next.Add(1)) - 1 {
			step(worker, task)
		}
	})
}

// Share returns the run of [0, n) that Ranges gives to worker.
func Share(n, worker, workers int) (lo, hi int) {
	return int(int64(n) * int64(worker) / int64(workers)), int(int64(n) * int64(worker+1) / int64(workers))
}

// Stop ends the helper goroutines. The pool stays usable.
func (p *Pool) Stop() {
	if p == nil || len(p.helpers) == 0 {
		return
	}
	p.call(nil)
	p.exited.Wait()
	p.helpers = p.helpers[:0]
}

func (p *Pool) call(step func(worker int)) {
	p.step = step
	for _, h := range p.helpers {
		if h.state.Swap(called) == asleep {
			h.wake <- struct{}{}
		}
	}
}

func (p *Pool) serve(h *helper, worker int) {
	for {
		for spins := 0; h.state.Load() != called || !h.state.CompareAndSwap(called, idle); spins++ {
			if spins > p.patience && h.state.CompareAndSwap(idle, asleep) {
				<-h.wake
				spins = 0
			}
		}
		if p.step == nil {
			return
		}
		p.run(worker)
	}
}

func (p *Pool) run(worker int) {
	defer func() {
		if value := recover(); value != nil {
			p.panics[worker] = &panicked{value}
		}
		if p.running.Add(-1) == 0 {
			select {
			case p.finished <- struct{}{}:
			default:
			}
		}
	}()
	p.step(worker)
}

// Touch has each worker write zeros to the pages under its share of words that hold nothing
// yet. Otherwise workers that meet on a new huge page would each clear one, and one would be dropped.
func Touch[Word ~uint32 | ~uint64](p *Pool, words []Word) {
	const stride, least = 1 << 16, 1 << 19
	if p.Worth(len(words), least) {
		p.Ranges(len(words), func(_, lo, hi int) {
			for i := lo; i < hi; i += stride {
				words[i] = 0
			}
		})
	}
}
