// Package atomicfile replaces sets of files so that a kill or a full disk
// leaves the old ones whole.
package atomicfile

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/joingen/joingen/runtime/host/staged"
)

// Batch replaces several files, none of them until all are written. The zero
// value is empty.
type Batch struct{ entries []entry }

type entry struct {
	file *staged.File
	path string
}

// Write replaces one file.
func Write(path string, data []byte, perm fs.FileMode) error {
	var batch Batch
	if err := batch.Add(path, data, perm); err != nil {
		return err
	}
	return batch.Commit()
}

// Add writes data beside path, or beside its target if path is a symbolic link.
// The umask applies to perm. After an error the whole batch is dropped.
func (b *Batch) Add(path string, data []byte, perm fs.FileMode) error {
	file, err := staged.Write(path, perm, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
	if err != nil {
		return b.fail(path, err)
	}
	b.entries = append(b.entries, entry{file, path})
	return nil
}

// Commit moves the files into place.
func (b *Batch) Commit() error {
	for len(b.entries) > 0 {
		next := b.entries[0]
		b.entries = b.entries[1:]
		if err := next.file.Commit(); err != nil {
			return b.fail(next.path, err)
		}
	}
	return nil
}

// Drop leaves the old files as they are.
func (b *Batch) Drop() {
	for _, e := range b.entries {
		e.file.Drop()
	}
	b.entries = nil
}

func (b *Batch) fail(path string, err error) error {
	b.Drop()
	return fmt.Errorf("cannot write %s: %w", path, staged.Reason(err))
}
