//go:build linux || darwin || dragonfly || freebsd || netbsd || openbsd

package staged

import (
	"errors"
	"os"
	"syscall"
)

// lock takes a lock that lasts until unlock, or until the process ends in any way.
func lock(path string) (unlock func(), err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() } // nothing was written through it
	if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		return unlock, nil
	}
	if unlock(); errors.Is(err, syscall.EWOULDBLOCK) {
		err = errLocked
	}
	return nil, err
}
