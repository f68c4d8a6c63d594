package script

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/host/staged"
	"github.com/joingen/joingen/runtime/snapshot"
)

// ledger lists the commands whose effect is in the graph. A script that is run
// again on its saved graph skips them: otherwise a top-level set would be added
// twice by a + merge, and a check that had to fail early would now hold.
type ledger struct {
	done   []uint64
	loaded map[uint64]int // how many more times to skip each key
}

// alreadyDone reports whether to skip the command with this key. What stands
// between push and pop leaves no trace, so it always runs.
func (r *runner) alreadyDone(key uint64) bool {
	if r.depth > 0 || r.ledger.loaded[key] == 0 {
		return false
	}
	r.ledger.loaded[key]--
	return true
}

func (r *runner) recordDone(key uint64) {
	if r.depth == 0 && key != 0 && r.args.save != "" {
		r.ledger.done = append(r.ledger.done, key)
	}
}

// inputKey covers the file's content, so that new facts under an old name are loaded.
func (r *runner) inputKey(c *Command, data []byte) uint64 {
	if r.args.load == "" && r.args.save == "" {
		return 0
	}
	return c.Key ^ xxhash.Sum64(data)
}

func (r *runner) load() error {
	if err := r.checkSavePath(); err != nil || r.args.load == "" {
		return err
	}
	file, err := os.Open(r.args.load)
	if err == nil {
		r.ledger.done, err = snapshot.LoadScript(r.db, file)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: cannot load: %w", r.args.load, staged.Reason(err))
	}
	r.ledger.loaded = map[uint64]int{}
	for _, key := range r.ledger.done {
		if key != 0 {
			r.ledger.loaded[key]++
		}
	}
	return nil
}

// checkSavePath finds a mistyped folder before the run, and not after it.
func (r *runner) checkSavePath() error {
	if r.args.save == "" {
		return nil
	}
	if info, err := os.Stat(r.args.save); err == nil && info.IsDir() {
		return fmt.Errorf("%s: cannot save: it is a folder", r.args.save)
	}
	if _, err := os.Stat(filepath.Dir(r.args.save)); err != nil {
		return fmt.Errorf("%s: cannot save: %w", r.args.save, staged.Reason(err))
	}
	return nil
}

func (r *runner) save() error {
	if r.args.save == "" {
		return nil
	}
	if err := replaceFile(r.args.save, func(w io.Writer) error { return snapshot.SaveScript(r.db, w, r.ledger.done) }); err != nil {
		return fmt.Errorf("%s: cannot save: %w", r.args.save, staged.Reason(err))
	}
	return nil
}
