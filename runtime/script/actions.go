package script

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/facts"
)

// do runs top-level actions, and notes in the ledger how far a limit let them come.
func (r *runner) do(c *Command) error {
	if c.Fails > 0 {
		// A merge that a limit put off could fail later, where nothing catches it.
		_, err := r.db.Eval(c.Code)
		return err
	}
	code, retry := c.Code, false
	if at, stopped := r.ledger.stopped[c.Key]; stopped && len(r.scopes) == 0 {
		if at.Rows > 0 && at != positionIn(c.Code, at.Rows) {
			return errors.New("these actions were interrupted, and the program has since changed; finish them with the old program")
		}
		code, retry = code[at.Rows:], true
		delete(r.ledger.stopped, c.Key)
	}
	err := r.limited(func() (err error) {
		_, code, err = r.db.Do(code, retry)
		return err
	})
	if isLimit(err) && code == "" {
		r.recordDone(c.Key)
	} else if isLimit(err) && r.recording() {
		r.ledger.stopped[c.Key] = positionIn(c.Code, uint64(len(c.Code)-len(code)))
	}
	return err
}

// positionIn returns the ledger's form of a place in code.
func positionIn(code engine.Code, bytes uint64) facts.Position {
	bytes = min(bytes, uint64(len(code)))
	return facts.Position{Rows: bytes, Digest: xxhash.Sum64String(string(code[:bytes]))}
}

// finishMerges merges the writes that a limit left in the loaded graph, since their command may count as done.
func (r *runner) finishMerges() error {
	if len(r.db.Unmerged) == 0 {
		return nil
	}
	report, err := r.db.Run(r.ctx, &engine.Schedule{Kind: engine.Sequence}, runtime.Limits{Rows: r.args.maxRows})
	if err = cmp.Or(r.haltAt(report.Stop), err); isLimit(err) {
		return fmt.Errorf("%s: %w", r.args.load, err)
	}
	return err
}
