// Package staged replaces a file by writing beside it and renaming, so that a
// kill or a full disk leaves the old one whole. It serves joingen alone.
package staged

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrNotRegular is the error for a folder, a device or a pipe.
var ErrNotRegular = errors.New("not a regular file")

// File is new content that is on disk but not yet in place.
type File struct {
	temporary, path string
	unlock          func()
}

// Write stages what write produces beside path, or beside its target if path is
// a symbolic link. The umask applies to perm. Commit or Drop must follow.
// It also removes what killed processes have staged in that folder.
func Write(path string, perm fs.FileMode, write func(*os.File) error) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, ErrNotRegular
	}
	dir, _ := filepath.Split(path)
	sweep(dir)
	file, unlock, err := create(dir, perm)
	if err != nil {
		return nil, err
	}
	f := &File{file.Name(), path, unlock}
	if err := cmp.Or(write(file), file.Sync(), file.Close()); err != nil {
		f.Drop()
		return nil, err
	}
	return f, nil
}

// Commit moves the file into place, or else drops it.
func (f *File) Commit() error {
	if err := os.Rename(f.temporary, f.path); err != nil {
		f.Drop()
		return err
	}
	f.unlock()
	return nil
}

// Drop leaves the old file as it is.
func (f *File) Drop() {
	_ = os.Remove(f.temporary) // the caller reports the error that led here
	f.unlock()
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
