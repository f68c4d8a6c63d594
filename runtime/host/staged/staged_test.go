package staged

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

func stage(path string) (*File, error) {
	return Write(path, 0o666, func(file *os.File) error {
		_, err := file.WriteString("new")
		return err
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteSweepsWhatKillsLeft(t *testing.T) {
	t.Chdir(t.TempDir())
	others := []string{".joingen-0123456789abcdef.tmp.bak", ".joingen-12.tmp", ".joingen-notes"}
	for _, name := range others {
		must(t, os.WriteFile(name, nil, 0o666))
	}
	live, err := stage("a")
	must(t, err)
	killed, err := stage("b")
	must(t, err)
	killed.unlock() // as the end of its process would
	if _, err := lock(live.temporary); errors.Is(err, errors.ErrUnsupported) {
		must(t, os.Chtimes(killed.temporary, time.Time{}, time.Now().Add(-2*abandonedAfter)))
	}
	next, err := stage("c")
	must(t, err)
	must(t, errors.Join(next.Commit(), live.Commit()))
	if got, _ := filepath.Glob("*"); !slices.Equal(got, append(others, "a", "c")) {
		t.Errorf("the folder holds %q", got)
	}
}

func TestWritersSpareEachOther(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		writers.Go(func() {
			for range 30 {
				f, err := stage(filepath.Join(dir, name))
				if err == nil {
					err = f.Commit()
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if entries, _ := os.ReadDir(dir); len(entries) != 4 {
		t.Errorf("the folder holds %v", entries)
	}
}
