// Package staged replaces a file by writing beside it and renaming, so that a
// kill or a full disk leaves the old one whole. It serves the joingen command
// and built executables alone.
package staged

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// ErrNotRegular is the error for a folder, a device or a pipe.
var ErrNotRegular = errors.New("not a regular file")

// File is new content that is on disk but not yet in place.
type File struct {
	temporary, path string
}

// Write stages what write produces beside path, or beside its target if path is
// a symbolic link. The umask applies to perm. Commit or Drop must follow.
func Write(path string, perm fs.FileMode, write func(*os.File) error) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, ErrNotRegular
	}
	dir, _ := filepath.Split(path)
	// The leading dot hides the file from the go command.
	f := &File{temporary: fmt.Sprintf("%s.joingen-%016x.tmp", dir, rand.Uint64()), path: path}
	file, err := os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(write(file), file.Sync(), file.Close()); err != nil {
		f.Drop()
		return nil, err
	}
	return f, nil
}

// Commit moves the file into place, or else drops it.
func (f *File) Commit() error {
	err := os.Rename(f.temporary, f.path)
	if err != nil {
		f.Drop()
	}
	return err
}

// Drop leaves the old file as it is.
func (f *File) Drop() {
	_ = os.Remove(f.temporary) // the caller reports the error that led here
}

// Reason strips the operation and the path, which may be the temporary one, from a system error.
func Reason(err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	if linkErr := (*os.LinkError)(nil); errors.As(err, &linkErr) {
		return linkErr.Err
	}
	return err
}
