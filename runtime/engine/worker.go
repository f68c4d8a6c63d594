package engine

import (
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/container"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Worker is one thread's view of a graph, and what generated code and
// primitives are handed. Only worker 0 ever writes.
type Worker struct {
	Program    *Program
	Values     *base.Values
	Containers *container.Store
	// CanRead and CanWrite say what a primitive may do with tables here.
	CanRead, CanWrite bool
	// Scratch belongs to the primitives.
	Scratch []uint32
	// Regs holds the current query's registers. Its ground ones are set before a nest runs.
	Regs []uint32

	db        *DB
	number    int
	task      *task // what Regs and atoms are prepared for
	atoms     []Access
	tries     tries
	refreshed []refreshed
	wanted    []*Composite
	keys      []uint32 // for building an index
	dense     []uint32 // a range of starting rows, spelled out
	key       []uint32 // of a scalar action
	args      []uint32 // a stack of primitives' arguments
	probes    *Probes  // allocated by the first batch
	aborted   error

	sequencer   sequencer
	speculating bool // matching ahead of the actions, beside other workers
	frames      []uint32
	_           [64]byte
}

func (db *DB) newWorker() *Worker {
	w := &Worker{Program: db.Program, Values: db.Values, Containers: db.Containers, db: db, number: len(db.workers), CanRead: true, CanWrite: true}
	w.sequencer.w = w
	return w
}

// Atom returns the prepared state of an atom of the current query.
func (w *Worker) Atom(i int) *Access { return &w.atoms[i] }

// Stopped reports whether matching should end now.
func (w *Worker) Stopped() bool { return w.db.stop.Load() != 0 }

// Abort stops the run with an error. The primitive must then report failure.
func (w *Worker) Abort(err error) {
	if w.speculating {
		panic(base.Miss{}) // whether this error is the first is settled by running the chunk again, in order
	}
	if w.aborted == nil {
		w.aborted = err
		w.db.stop.Or(halted)
	}
}

// Aborted tells a primitive whether one that it called has failed by calling Abort.
func (w *Worker) Aborted() bool { return w.aborted != nil }

// pool returns the threads that the worker may use, which are none if it is one of them.
func (w *Worker) pool() *par.Pool {
	if w.speculating {
		return nil
	}
	return w.db.pool
}

// call applies a primitive to registers.
func (w *Worker) call(c *Call, regs []uint32) (uint32, bool) {
	w.args = w.args[:0]
	for _, reg := range c.Args {
		w.args = append(w.args, regs[reg])
	}
	return w.Program.Primitives[c.Primitive].Call(w, w.args)
}

// own copies words to the worker, so that the caller's slice does not escape through a kernel.
func (w *Worker) own(words []uint32) []uint32 {
	w.key = append(w.key[:0], words...)
	return w.key
}

// endRound releases the tries of an iteration. Probes earn promotion only in
// one that ran to its end, since speculation may have overshot any other.
func (w *Worker) endRound(complete bool) {
	w.tries.release()
	for _, c := range w.wanted {
		if c.wanted.Store(false); complete {
			c.rounds++
		}
	}
	w.wanted, w.task = w.wanted[:0], nil
}
