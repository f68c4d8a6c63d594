package engine

import (
	"context"
	"errors"

	"github.com/joingen/joingen/runtime"
)

// errInterrupted ends a primitive at a limit. Like any abort it leaves its match for the next run, but no caller sees it.
var errInterrupted = errors.New("interrupted")

// Within runs top-level work under a context and limits, and returns the one that cut it short, or Finished.
func (db *DB) Within(ctx context.Context, limits runtime.Limits, work func()) runtime.StopReason {
	r := &db.runner
	r.ctx, r.limits, r.limit = ctx, limits, runtime.Finished
	r.meter.Start(r, limits, ctx.Done() != nil)
	defer r.end()
	if ctx.Done() != nil {
		defer db.watch(ctx)()
	}
	if work(); r.limit == runtime.Finished && db.stop.Load()&canceled != 0 {
		return runtime.Canceled
	}
	return r.limit
}

// Gauge is part of meter.Graph.
func (r *runner) Gauge() (rows int, valueBytes int64, isCanceled bool) {
	if r.limits.Memory > 0 {
		valueBytes = r.db.Values.Bytes() + r.db.Containers.Bytes()
	}
	return r.db.rows, valueBytes, r.db.stop.Load()&canceled != 0
}

// Bytes is part of meter.Graph.
func (r *runner) Bytes() int64 { return r.db.bytes() }

// overdue reports whether work that is under way must stop, and then ends the run.
func (r *runner) overdue() bool {
	limit := r.meter.Overdue()
	if limit != runtime.Finished {
		r.limit = limit
		r.db.stop.Or(halted)
	}
	return limit != runtime.Finished
}

// Overdue reports whether a limit has been reached, to work that can be left half done.
func (w *Worker) Overdue() bool { return w.db.runner.meter.On && w.db.runner.overdue() }

// Interrupted reports whether a limit has been reached, in which case the primitive must report failure.
func (w *Worker) Interrupted() bool { return w.db.runner.meter.On && w.interrupted() }

func (w *Worker) interrupted() bool {
	r := &w.db.runner
	if w.db.phase == matching && w.Stopped() || !w.Values.Frozen && !r.patient && r.overdue() {
		w.Abort(errInterrupted)
	}
	return w.aborted != nil
}

// Stops reports whether a limit ends the batch before match i. The first match always goes on.
func (b *Batch) Stops(i int) bool {
	b.Worker.db.Match = i
	return b.metered && b.stops(i)
}

func (b *Batch) stops(i int) bool {
	r := &b.Worker.db.runner
	if r.patient = r.retrying && i == 0; i == 0 || !r.overdue() {
		return false
	}
	b.EndAt(i)
	return true
}
