package script

import (
	"bufio"
	"cmp"
	"context"
	"fmt"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// This file runs the commands of egglog-experimental. The larger ones are in the
// packages below this one, which generated code plugs in if the script uses them.

// Plugin is a command that is given the values of its Exprs.
type Plugin func(ctx context.Context, db *engine.DB, values []uint32, out *bufio.Writer) error

// Schedulers holds what let-scheduler makes, in numbered slots.
type Schedulers interface {
	Start(slot int, matchLimit, banLength int64)
	Scheduler(slot int) Scheduler
	// Push and Pop come before the graph's own.
	Push()
	Pop()
	// Visit passes the words that they hold to the collector.
	Visit(contents.Visitor)
}

// Scheduler is an engine.Scheduler that can get stuck.
type Scheduler interface {
	engine.Scheduler
	Err() error
}

// activity counts what the steps of blocks have done.
type activity struct {
	unsettled int // runs that did not come to rest
	commands  int // steps other than runs
}

// block makes the passes of a Block.
func (r *runner) block(c *Command) error {
	// A pass that does nothing can still free a scheduler to search again, but a second one cannot.
	for pass, idle := int64(0), 0; pass != c.Limit && idle < 2; pass++ {
		before, version := r.activity, r.db.Version()
		for i := range c.Body {
			step := &c.Body[i]
			if step.Op != Run && step.Op != RunWith && step.Op != Block && step.Op != NewScheduler {
				r.activity.commands++
			}
			if err := r.command(step); err != nil {
				return err
			}
		}
		if c.Limit < 0 && r.activity.unsettled == before.unsettled {
			break
		}
		if idle++; r.activity != before || r.db.Version() != version {
			idle = 0
		}
	}
	return nil
}

func (r *runner) runWith(c *Command) error {
	schedule, scheduler := *c.Schedule, r.schedulers.Scheduler(c.Slot)
	schedule.Scheduler = func() engine.Scheduler { return scheduler }
	return cmp.Or(r.runSchedule(&schedule), scheduler.Err())
}

func (r *runner) runPlugin(c *Command) error {
	values, err := r.evaluate(c.Exprs)
	if err != nil {
		return err
	}
	if err := c.Plugin(r.ctx, r.db, values, r.out); err != nil {
		return cmp.Or(r.checkTime(), err)
	}
	return nil
}

func (r *runner) multiExtract(c *Command) error {
	words, err := r.evaluate(c.Exprs)
	if err != nil {
		return err
	}
	n := r.db.Values.Int(words[0])
	if n < 1 {
		return fmt.Errorf("multi-extract needs a positive number of variants, found %d", n)
	}
	if r.args.stable {
		return nil
	}
	r.useCosts(true)
	err = put(r.out, "(\n")
	for i := 1; i < len(words) && err == nil; i++ {
		err = r.printVariants("   ", c.Exprs[i].Sort, words[i], n)
	}
	if err != nil {
		return err
	}
	return put(r.out, ")\n")
}
