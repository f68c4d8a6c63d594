package staged

import (
	"cmp"
	"errors"
	"io"
	"os"
)

// Replace leaves the old file whole until the new one is, and keeps its
// permissions. A device or a pipe is written in place.
func Replace(path string, write func(io.Writer) error) error {
	replacement, err := Write(path, 0o666, func(file *os.File) error {
		if old, err := os.Stat(path); err == nil {
			_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
		}
		return write(file)
	})
	if err == nil {
		return replacement.Commit()
	}
	if !errors.Is(err, ErrNotRegular) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}
