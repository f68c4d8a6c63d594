package engine

import (
	"context"
	"time"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/internal/meter"
)

// runner is the state of the current Run, and what runs share.
type runner struct {
	db     *DB
	ctx    context.Context
	limits runtime.Limits
	// resumable means that the user can run again after an interruption.
	resumable bool

	meter meter.Meter
	// So that every run advances, no limit interrupts the first match or merge that it takes over from an earlier one.
	retrying, patient bool // the batch at work was taken over; the primitive at work is not to be interrupted
	interruptions     int  // of primitives

	limit     runtime.StopReason // the limit that was hit, or Finished
	err       *Error
	saturated bool // the latest iteration had nothing to change
	steps     int  // iterations
	matches   int64
	tally     tally

	start            time.Time
	lapStart, toldAt time.Duration

	lastRules []RuleID // of this run's latest iteration
	jobs      []job    // of the current one
	stream    stream

	readers [][]reader // by table
}

// progressInterval is how often a long iteration calls Limits.Progress.
const progressInterval = 100 * time.Millisecond

// Run runs a schedule. A limit is not an error, and cancellation returns the context's.
// However it ends, the graph is consistent and the next run carries on.
func (db *DB) Run(ctx context.Context, s *Schedule, limits runtime.Limits) (runtime.Report, error) {
	r := &db.runner
	r.err, r.saturated, r.steps, r.matches, r.lastRules = nil, false, 0, 0, nil
	r.resumable = ctx.Done() != nil || limits.Rows > 0 || limits.Memory > 0 || db.Program.CanAbort
	if !db.options.Totals {
		r.tally.reset(len(db.Rules))
	}
	r.start, r.lapStart, r.toldAt = time.Now(), 0, 0
	limit := db.Within(ctx, limits, func() {
		if len(db.Unmerged) > 0 && r.mayContinue() {
			r.mergeLate()
		}
		r.follow(s)
	})

	r.tally.iterations, r.tally.elapsed = r.tally.iterations+r.steps, r.tally.elapsed+time.Since(r.start)
	report := r.tally.report(db)
	switch {
	case r.err != nil:
		report.Stop = runtime.Failed
		return report, r.err
	case limit != runtime.Finished:
		report.Stop = limit
	case r.saturated:
		report.Stop = runtime.Saturated
	}
	if report.Stop == runtime.Canceled {
		return report, ctx.Err()
	}
	return report, nil
}

// watch turns the context's end into the flag that matching polls. The function that it returns stops that.
func (db *DB) watch(ctx context.Context) func() {
	raised := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		db.stop.Or(canceled)
		close(raised)
	})
	return func() {
		if !stop() {
			<-raised
		}
	}
}

// end also runs when a primitive panics.
func (r *runner) end() {
	db := r.db
	db.pool.Stop()
	db.queries.end()
	r.stream.Drop()
	db.batch.postponing = false
	db.stop.Store(0)
	r.ctx, r.limits, r.meter, r.retrying, r.patient = nil, runtime.Limits{}, meter.Meter{}, false, false
}

// lap returns the time since the last lap.
func (r *runner) lap() time.Duration {
	now := time.Since(r.start)
	lap := now - r.lapStart
	r.lapStart = now
	return lap
}

// interrupted reports whether a limit, an error or the context has ended the run.
func (r *runner) interrupted() bool {
	return r.limit != runtime.Finished || r.err != nil || r.db.stop.Load() != 0
}

// mayContinue checks the limits, before each iteration and each batch.
func (r *runner) mayContinue() bool {
	db := r.db
	switch {
	case r.interrupted():
		return false
	case r.limits.Progress == nil && !r.resumable:
		return true
	case r.limits.Rows > 0 && db.rows+db.changes.waiting >= r.limits.Rows:
		r.limit = runtime.RowLimit
	case r.limits.Memory > 0 && db.bytes() >= r.limits.Memory:
		r.limit = runtime.MemoryLimit
	case r.ctx.Err() != nil:
		r.limit = runtime.Canceled
	default:
		if r.limits.Progress != nil && time.Since(r.start)-r.toldAt > progressInterval {
			r.tell()
		}
		r.meter.Grant()
		return true
	}
	db.stop.Or(halted)
	return false
}

func (r *runner) tell() {
	if r.limits.Progress != nil {
		r.toldAt = time.Since(r.start)
		r.limits.Progress(runtime.Progress{Iterations: r.steps, Rows: r.db.rows, Matches: r.matches, Elapsed: r.toldAt})
	}
}
