// Package cache keeps built executables between runs.
//
// An entry is a record, named by its key, that lists the files which were read
// and names an executable by the digest of its contents. Files are only ever
// renamed into place or removed, and are verified when read, so processes share
// the cache without locks and damage costs only a rebuild.
package cache

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/joingen/joingen/internal/atomicfile"
)

const (
	defaultLimitMB = 1024
	// folder is the only place that the cache changes, whatever else its root holds.
	folder = "executables"
)

// Cache is a folder of executables that belongs to one user.
type Cache struct {
	dir   string
	limit int64
}

// Input is a file that an executable was made from.
type Input struct {
	Name   string
	Digest Digest
}

type record struct {
	Inputs     []Input
	Executable Digest
}

// Default opens the cache that JOINGEN_CACHE and JOINGEN_CACHE_MB describe.
func Default() (*Cache, error) {
	megabytes := uint64(defaultLimitMB)
	if text := os.Getenv("JOINGEN_CACHE_MB"); text != "" {
		var err error
		if megabytes, err = strconv.ParseUint(text, 10, 32); err != nil {
			return nil, fmt.Errorf("JOINGEN_CACHE_MB is %q, want a number of megabytes", text)
		}
	}
	limit := int64(megabytes << 20)
	if root := os.Getenv("JOINGEN_CACHE"); root != "" {
		return Open(root, limit)
	}
	if base, err := os.UserCacheDir(); err == nil {
		if c, err := Open(filepath.Join(base, "joingen"), limit); err == nil {
			return c, nil
		}
	}
	// Containers often have no home folder, or one that is read-only.
	root := filepath.Join(os.TempDir(), "joingen-"+strconv.Itoa(os.Getuid()))
	if err := makePrivate(root); err != nil {
		return nil, unusable(err)
	}
	return Open(root, limit)
}

// Open returns the cache under root, which is trimmed to limit bytes.
func Open(root string, limit int64) (*Cache, error) {
	dir, err := filepath.Abs(filepath.Join(root, folder))
	if err == nil {
		err = makePrivate(dir)
	}
	if err != nil {
		return nil, unusable(err)
	}
	return &Cache{dir, limit}, nil
}

func unusable(err error) error {
	return fmt.Errorf("cannot use the cache: %w\n\thint: set JOINGEN_CACHE to a folder of your own", err)
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return err
	case !info.IsDir():
		return errors.New(dir + " is a link")
	}
	return restrict(dir, info)
}

func (c *Cache) recordPath(key Digest) string {
	return filepath.Join(c.dir, key.String()+recordSuffix)
}

func (c *Cache) executablePath(digest Digest) string {
	return filepath.Join(c.dir, digest.String()+executableSuffix)
}

// Find returns the executable stored under key, if it is whole and unchanged
// approves of each of its inputs.
func (c *Cache) Find(key Digest, unchanged func(Input) bool) (path string, found bool) {
	var entry record
	data, err := os.ReadFile(c.recordPath(key))
	if err != nil || json.Unmarshal(data, &entry) != nil {
		return "", false
	}
	for _, input := range entry.Inputs {
		if !unchanged(input) {
			return "", false
		}
	}
	path = c.executablePath(entry.Executable)
	if digest, err := SumFile(path); err != nil || digest != entry.Executable {
		return "", false
	}
	// A failure here only makes the entry look older than it is.
	now := time.Now()
	_ = os.Chtimes(c.recordPath(key), now, now)
	_ = os.Chtimes(path, now, now)
	return path, true
}

// WorkDir makes a folder to build in. The caller removes it, or else a later trim does.
func (c *Cache) WorkDir() (string, error) {
	dir, err := os.MkdirTemp(c.dir, workPrefix)
	if err != nil {
		return "", unusable(err)
	}
	return dir, nil
}

// Store moves the executable built, which lies in a WorkDir, into the cache and
// returns its new path.
func (c *Cache) Store(key Digest, inputs []Input, built string) (string, error) {
	digest, err := SumFile(built)
	if err != nil {
		return "", err
	}
	path := c.executablePath(digest)
	if err := os.Rename(built, path); err != nil {
		// Windows will not replace a running executable, but it has the same contents.
		if present, _ := SumFile(path); present != digest {
			return "", unusable(err)
		}
	}
	data, err := json.Marshal(record{inputs, digest})
	if err != nil {
		return "", err
	}
	if err := atomicfile.Write(c.recordPath(key), data, 0o600); err != nil {
		return "", err
	}
	c.trim(path, c.recordPath(key))
	return path, nil
}
