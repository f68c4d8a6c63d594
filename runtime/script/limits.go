package script

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/joingen/joingen/runtime"
)

var errTimeout = errors.New("timeout")

// clock counts down -timeout. It stands still while a resumed run catches up with
// the one that was saved, or else a large graph would leave no time to advance.
// The zero value never runs out.
type clock struct {
	left    time.Duration
	expire  func()
	timer   *time.Timer // nil while the clock stands still
	started time.Time
}

func (c *clock) start() {
	if c.expire != nil && c.timer == nil {
		c.started, c.timer = time.Now(), time.AfterFunc(c.left, c.expire)
	}
}

func (c *clock) pause() {
	if c.timer != nil {
		c.timer.Stop()
		c.left, c.timer = c.left-time.Since(c.started), nil
	}
}

// poll expires the clock if it is due, since the timer's goroutine may have to wait for a core.
func (c *clock) poll() {
	if c.timer != nil && time.Since(c.started) >= c.left {
		c.expire()
	}
}

// setTimeout prepares the clock, and returns what frees it.
func (r *runner) setTimeout() (free func()) {
	if r.args.timeout == 0 {
		return func() {}
	}
	ctx, cancel := context.WithCancelCause(r.ctx)
	r.ctx, r.clock = ctx, clock{left: r.args.timeout, expire: func() { cancel(errTimeout) }}
	return func() {
		r.clock.pause()
		cancel(nil)
	}
}

// checkTime halts the script after -timeout or an interrupt.
func (r *runner) checkTime() error {
	r.clock.poll()
	switch cause := context.Cause(r.ctx); {
	case cause == nil:
		return nil
	case errors.Is(cause, errTimeout):
		return r.stoppedBy(fmt.Sprint("-timeout ", r.args.timeout))
	}
	return r.stoppedBy("an interrupt")
}

// limited runs work that writes to the graph. It returns work's error, or else a halt if a limit came first.
func (r *runner) limited(work func() error) (err error) {
	stop := r.db.Within(r.ctx, runtime.Limits{Rows: r.args.maxRows}, func() { err = work() })
	if err != nil {
		return err
	}
	return r.haltAt(stop)
}

// haltAt halts the script if the engine has stopped at a limit.
func (r *runner) haltAt(stop runtime.StopReason) error {
	switch stop {
	case runtime.Canceled:
		return r.checkTime()
	case runtime.RowLimit:
		return r.rowLimit()
	}
	return nil
}

// checkRows halts the script if the graph is past -max-rows.
func (r *runner) checkRows() error {
	if r.args.maxRows > 0 && r.db.Rows() > r.args.maxRows {
		return r.rowLimit()
	}
	return nil
}

func (r *runner) rowLimit() error { return r.stoppedBy(fmt.Sprint("-max-rows ", r.args.maxRows)) }

func (r *runner) stoppedBy(limit string) error {
	return &halt{fmt.Sprintf("stopped by %s, with %d rows in the graph", limit, r.db.Rows()), true}
}

func isLimit(err error) bool {
	var h *halt
	return errors.As(err, &h) && h.limit
}
