//go:build unix

package cache

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// restrict shuts other users out of dir, since what lies there gets executed.
func restrict(dir string, info fs.FileInfo) error {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		return errors.New(dir + " belongs to another user")
	}
	switch perm := info.Mode().Perm(); {
	case perm&0o022 != 0:
		return errors.New("other users can write to " + dir)
	case perm != 0o700:
		return os.Chmod(dir, 0o700)
	}
	return nil
}
