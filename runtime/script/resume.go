package script

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/joingen/joingen/runtime/host/staged"
	"github.com/joingen/joingen/runtime/snapshot"
)

func (r *runner) load() error {
	if err := r.checkSavePath(); err != nil || r.args.load == "" {
		return err
	}
	var keys []uint64
	file, err := os.Open(r.args.load)
	if err == nil {
		keys, err = snapshot.Load(r.db, file)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: cannot load: %w", r.args.load, staged.Reason(err))
	}
	r.ledger = readLedger(keys, r.script.Commands)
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
	if err := staged.Replace(r.args.save, func(w io.Writer) error { return snapshot.Save(r.db, w, r.ledger.keys()...) }); err != nil {
		return fmt.Errorf("%s: cannot save: %w", r.args.save, staged.Reason(err))
	}
	return nil
}
