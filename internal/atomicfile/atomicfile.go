// Package atomicfile replaces files so that a kill or a full disk leaves the
// old ones whole.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Batch replaces several files, none of them until all are written. The zero
// value is empty.
type Batch struct{ staged []staged }

type staged struct{ temporary, path string }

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
	if err := b.stage(path, data, perm); err != nil {
		b.drop()
		return failure(path, err)
	}
	return nil
}

func (b *Batch) stage(path string, data []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	// The leading dot hides what a kill leaves behind from the go command.
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".joingen-%016x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	b.staged = append(b.staged, staged{temporary, path})
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// Commit moves the files into place.
func (b *Batch) Commit() error {
	for ; len(b.staged) > 0; b.staged = b.staged[1:] {
		next := b.staged[0]
		if err := os.Rename(next.temporary, next.path); err != nil {
			b.drop()
			return failure(next.path, err)
		}
	}
	return nil
}

func (b *Batch) drop() {
	for _, s := range b.staged {
		_ = os.Remove(s.temporary) // the caller reports the error that led here
	}
	b.staged = nil
}

// failure names the user's file in place of the temporary one.
func failure(path string, err error) error {
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	switch {
	case errors.As(err, &pathErr):
		err = pathErr.Err
	case errors.As(err, &linkErr):
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
