package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/joingen/joingen/runtime/host/staged"
	"github.com/joingen/joingen/runtime/internal/facts"
)

// inputStepRows is how many rows are loaded between two looks at the limits.
const inputStepRows = 1 << 15

func (r *runner) input(c *Command) error {
	def := &r.db.Program.Tables[c.Table]
	path := r.factPath(c.Text)
	if moved, ok := r.redirected[path]; ok {
		path = moved
	}
	file, err := facts.Open(r.ctx, path, r.recording() || r.ledger.files > 0)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, staged.Reason(err))
	}
	defer file.Close()
	load := r.newLoad(c, r.columnsOf(c.Table))
	err = r.loadFacts(c, file, load)

	var fault *facts.Note
	var unreadable *fs.PathError
	switch {
	case errors.As(err, &fault):
		return fmt.Errorf("cannot load %s: %s:%d: %s", def.Name, path, fault.Line, fault.Message)
	case errors.Is(err, facts.ErrChanged):
		return fmt.Errorf("cannot load %s: %s does not start with the %d rows already loaded from it; "+
			"either it has changed, or a later line changes how they are read. Load it afresh, without -load, -timeout and -max-rows", def.Name, path, load.Done.Rows)
	case errors.As(err, &unreadable):
		return fmt.Errorf("cannot read %s: %w", path, unreadable.Err)
	}
	for _, warning := range load.Warnings {
		say(r.stderr, "%s:%d: warning: %s\n", path, warning.Line, warning.Message)
	}
	return err
}

func (r *runner) newLoad(c *Command, columns []facts.Column) *facts.Load {
	load := &facts.Load{Columns: columns, Values: r.db.Values, Pool: r.db.Pool()}
	load.Insert = func(words []uint32, n int) error {
		r.db.Insert(c.Table, words, n)
		r.clock.start() // a resumed input has caught up, and advanced
		if load.Early {
			return r.limited(r.db.Commit)
		}
		return r.db.Commit()
	}
	// Without a limit, one insertion is faster, since it sizes the table once.
	if r.args.timeout > 0 || r.args.maxRows > 0 {
		// A script goes on after a fault inside fail, so there a faulty file must add nothing.
		load.Step, load.Early = r.inputStep, c.Fails == 0
	}
	return load
}

// inputStep returns how many more rows may be loaded before the limits need another look.
func (r *runner) inputStep() (int, error) {
	rows := inputStepRows
	if limit := r.args.maxRows; limit > 0 {
		// Rows that are already there use no room, so steps must not shrink to nothing.
		rows = min(rows, max(limit-r.db.Rows(), limit/50, 1))
	}
	return rows, cmp.Or(r.checkTime(), r.checkRows())
}

// loadFacts loads what the graph does not have of a file, and notes in the ledger how far it came.
func (r *runner) loadFacts(c *Command, file *facts.File, load *facts.Load) (err error) {
	defer r.clock.start()
	defer func() {
		if errors.Is(err, context.Canceled) {
			err = r.checkTime()
		}
	}()
	if len(r.scopes) > 0 {
		return load.Run(file)
	}
	// catchUp stops the clock while the file is read for what an earlier run did with it.
	catchUp := func() {
		if !file.MayWait() {
			r.clock.pause()
		}
	}
	// The key covers the file's content, so that new facts under an old name are loaded.
	if r.ledger.files > 0 {
		catchUp()
		sum, err := file.Sum()
		if err != nil {
			return err
		}
		if r.alreadyDone(c.Key ^ sum) {
			r.ledger.files--
			return nil
		}
		r.clock.start()
	}
	var resumed bool
	if load.Done, resumed = r.ledger.stopped[stopKey(c)]; resumed {
		catchUp()
	}
	if err := load.Run(file); err != nil {
		if isLimit(err) || errors.Is(err, context.Canceled) {
			r.ledger.stopped[stopKey(c)] = load.Done
		}
		return err
	}
	delete(r.ledger.stopped, stopKey(c))
	if !r.recording() {
		return nil
	}
	sum, err := file.Sum()
	if err == nil {
		r.recordDone(c.Key ^ sum)
	}
	return err
}
