package staged

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

// A temporary file is locked for as long as its writer lives, so one that is not
// was left by a kill. The leading dot hides it from the go command.
const temporaryName = ".joingen-%016x.tmp"

// abandonedAfter stands in for the lock where files have none.
const abandonedAfter = time.Hour

var errLocked = errors.New("another process holds the file")

// create makes a temporary file in dir, which is empty or ends in a separator.
func create(dir string, perm fs.FileMode) (file *os.File, unlock func(), err error) {
	for {
		path := dir + fmt.Sprintf(temporaryName, rand.Uint64())
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm); err != nil {
			return nil, nil, err
		}
		if unlock, err = lock(path); err != nil {
			unlock = func() {}
		}
		if _, gone := os.Lstat(path); !errors.Is(err, errLocked) && !errors.Is(gone, fs.ErrNotExist) {
			return file, unlock, nil
		}
		// Another process swept the file before it was locked.
		unlock()
		_ = file.Close()
	}
}

// sweep removes the temporary files that killed processes have left in dir.
// It ignores errors, since those files are no reason to fail a write.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir + ".")
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !isTemporary(entry.Name()) {
			continue
		}
		path := dir + entry.Name()
		unlock, err := lock(path)
		if err == nil {
			_ = os.Remove(path)
			unlock()
		} else if info, statErr := entry.Info(); !errors.Is(err, errLocked) && statErr == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(path)
		}
	}
}

func isTemporary(name string) bool {
	if !strings.HasPrefix(name, ".") {
		return false
	}
	var number uint64
	_, err := fmt.Sscanf(name, temporaryName, &number)
	return err == nil && name == fmt.Sprintf(temporaryName, number)
}
