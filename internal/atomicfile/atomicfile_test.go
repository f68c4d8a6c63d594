package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContents(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != want {
		t.Errorf("the folder holds %v (%v), want %d files", entries, err, want)
	}
}

func TestOldFileStaysUntilCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	must(t, Write(path, []byte("old"), 0o666))
	var batch Batch
	must(t, batch.Add(path, []byte("new"), 0o666))
	wantContents(t, path, "old")
	must(t, batch.Commit())
	wantContents(t, path, "new")
	wantEntries(t, dir, 1)
}

func TestFailureDropsTheBatch(t *testing.T) {
	for _, unwritable := range []string{"missing/b", "."} {
		dir := t.TempDir()
		path, bad := filepath.Join(dir, "a"), filepath.Join(dir, unwritable)
		must(t, Write(path, []byte("old"), 0o666))
		var batch Batch
		must(t, batch.Add(path, []byte("new"), 0o666))
		if err := batch.Add(bad, nil, 0o666); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+bad+": ") {
			t.Errorf("writing %s gave %v", bad, err)
		}
		must(t, batch.Commit())
		wantContents(t, path, "old")
		wantEntries(t, dir, 1)
	}
}

func TestLinkIsFollowed(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, Write(target, []byte("old"), 0o666))
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	must(t, Write(link, []byte("new"), 0o666))
	wantContents(t, target, "new")
}
