package engine

import "github.com/joingen/joingen/runtime/internal/base"

// Worker is one thread's view of a graph, and what generated code and
// primitives are handed. Only worker 0 ever writes.
type Worker struct {
	Program    *Program
	Values     *base.Values
	Containers base.Containers
	Receivers  []any
	// Scratch belongs to the primitives.
	Scratch []uint32
	// Subqueries is what they remember while the visible rows stay as they are.
	Subqueries interface{ Release() }
	Alone      bool // it is none of the graph's threads, so the order of its work matters to no one
	contract1Worker

	db      *DB
	reads   bool     // the rule at work may read tables
	key     []uint32 // of a scalar action
	args    []uint32 // of a Call
	aborted error
	_       [64]byte
}

// NewWorker returns a worker that no thread of the graph has.
func (db *DB) NewWorker() *Worker {
	return &Worker{Program: db.Program, Values: db.Values, Containers: db.Containers, Receivers: db.options.Receivers, db: db}
}

// DB returns the worker's graph.
func (w *Worker) DB() *DB { return w.db }

// inlined is never called. Go inlines a method into generated code only if that code imports
// a package which declares the method or has itself inlined it, and generated code cannot
// import the internal packages. Without this, each of these would be a call for every row.
func inlined(v *base.Values, t *Table, p *Probes, m *Matches, slot Slot, marks IDSet) {
	p.MissUnlessZero(0, 0, t.DeadBit(t.Len())+slot.Hash()+slot.Row()+uint32(marks.Bit(0))+BoolWord(t.IsDead(0)))
	m.Keep(0)
	m.Yield(0, v.IntWord(v.Int(0)))
	_, _ = v.StoredInt(0)
	_, _ = v.Float(0), v.String(0)
}

var _ = inlined

// CanRead reports whether a primitive may look at tables here.
func (w *Worker) CanRead() bool { return w.db.phase == idle || w.db.phase < committing && w.reads }

// CanWrite reports whether a primitive may change tables here.
func (w *Worker) CanWrite() bool { return w.db.phase != matching }

// Stopped reports whether the run is to end now. The loop nests of contract 1 name it.
func (w *Worker) Stopped() bool { return w.db.stop.Load() != 0 }

// Abort stops the run with an error. The primitive must then report failure.
func (w *Worker) Abort(err error) {
	if w.aborted != nil {
		return
	}
	// Beside other workers, whether this error is the first is settled by matching the chunk again, in its turn.
	if w.aborted = err; !w.Values.Frozen {
		w.db.stop.Or(halted)
	}
}

// Aborted tells a primitive whether one that it called has failed by calling Abort.
func (w *Worker) Aborted() bool { return w.aborted != nil }

// AbortedBy returns the error of that call.
func (w *Worker) AbortedBy() error { return w.aborted }

// own copies words to the worker, so that the caller's slice does not escape through a kernel.
func (w *Worker) own(words []uint32) []uint32 {
	w.key = append(w.key[:0], words...)
	return w.key
}
