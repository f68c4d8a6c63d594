package cache

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, limit int64) *Cache {
	t.Helper()
	c, err := Open(t.TempDir(), limit)
	must(t, err)
	return c
}

func contentsOf(key Digest) []byte { return bytes.Repeat([]byte{byte(key)}, 10*blockSize) }

func store(c *Cache, key Digest, inputs ...Input) (string, error) {
	dir, err := c.WorkDir()
	if err != nil {
		return "", err
	}
	built := filepath.Join(dir, "built")
	if err := os.WriteFile(built, contentsOf(key), 0o700); err != nil {
		return "", err
	}
	path, err := c.Store(key, inputs, built)
	return path, errors.Join(err, os.RemoveAll(dir))
}

func has(c *Cache, key Digest) bool {
	_, found := c.Find(key, func(Input) bool { return true })
	return found
}

func age(t *testing.T, by time.Duration, paths ...string) {
	t.Helper()
	for _, path := range paths {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
	}
}

func TestFindChecksEveryInput(t *testing.T) {
	c := open(t, 1<<20)
	inputs := []Input{{"main.egg", 1}, {"included.egg", 1 << 63}}
	want, err := store(c, 1, inputs...)
	must(t, err)
	if got, _ := c.Find(1, func(input Input) bool { return slices.Contains(inputs, input) }); got != want {
		t.Errorf("found %q, want %q", got, want)
	}
	if _, found := c.Find(1, func(input Input) bool { return input == inputs[0] }); found {
		t.Error("found an entry whose included file has changed")
	}
	if has(c, 2) {
		t.Error("found an entry under another key")
	}
}

func TestDamageIsAMiss(t *testing.T) {
	c := open(t, 1<<20)
	for _, damaged := range []string{c.recordPath(1), c.executablePath(Sum(contentsOf(1)))} {
		if _, err := store(c, 1); err != nil || !has(c, 1) {
			t.Fatalf("storing does not repair the entry: %v", err)
		}
		must(t, os.Truncate(damaged, 10))
		if has(c, 1) {
			t.Errorf("found an entry with %s truncated", damaged)
		}
	}
}

func TestTrimRemovesTheLeastRecentlyUsed(t *testing.T) {
	c := open(t, 2*11*blockSize)
	for key := Digest(1); key <= 2; key++ {
		path, err := store(c, key)
		must(t, err)
		age(t, time.Hour/time.Duration(key), path, c.recordPath(key))
	}
	has(c, 1)
	_, err := store(c, 3)
	must(t, err)
	if got, want := []bool{has(c, 1), has(c, 2), has(c, 3)}, []bool{true, false, true}; !slices.Equal(got, want) {
		t.Errorf("entries present: %v, want %v", got, want)
	}
}

func TestTrimSparesTheNewEntryAndWhatIsNotItsOwn(t *testing.T) {
	c := open(t, 0)
	busy, err := c.WorkDir()
	must(t, err)
	abandoned, err := c.WorkDir()
	must(t, err)
	foreign := filepath.Join(c.dir, "notes.json")
	must(t, os.WriteFile(foreign, nil, 0o600))
	age(t, 2*abandonedAfter, abandoned, foreign)
	path, err := store(c, 1)
	must(t, err)
	for path, want := range map[string]bool{path: true, busy: true, foreign: true, abandoned: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v, want present = %v", path, err, want)
		}
	}
}

func TestConcurrentUseNeverGivesTheWrongExecutable(t *testing.T) {
	c := open(t, 2*11*blockSize)
	var group sync.WaitGroup
	for worker := range Digest(4) {
		group.Go(func() {
			for i := range Digest(20) {
				key := (worker + i) % 3
				path, found := c.Find(key, func(Input) bool { return true })
				if !found {
					var err error
					if path, err = store(c, key); err != nil {
						t.Error(err)
					}
				}
				if got, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) && !bytes.Equal(got, contentsOf(key)) {
					t.Errorf("key %d gave other contents: %v", key, err)
				}
			}
		})
	}
	group.Wait()
}

func TestFolderIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	root := t.TempDir()
	dir := filepath.Join(root, folder)
	must(t, os.Mkdir(dir, 0o755))
	_, err := Open(root, 0)
	must(t, err)
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v (%v), want it private", info, err)
	}
	must(t, os.Chmod(dir, 0o777))
	if _, err := Open(root, 0); err == nil {
		t.Error("opened a cache that others can write to")
	}
	must(t, os.Remove(dir))
	must(t, os.Symlink(t.TempDir(), dir))
	if _, err := Open(root, 0); err == nil {
		t.Error("opened a cache that is a link")
	}
}

func TestKeyKeepsPartsApart(t *testing.T) {
	if Key("ab", "c") == Key("a", "bc") {
		t.Error("moving a boundary keeps the key")
	}
}
