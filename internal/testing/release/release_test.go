package release

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var frozenFiles = []string{
	"frozen/*_joingen*.go", "frozen/primitives.go", "frozen/rules.egg", "frozen/edges.csv", "frozen/testdata/*",
	"testdata/script.*", "testdata/second/*",
}

func TestFilesAreUnchanged(t *testing.T) {
	list, err := os.ReadFile("SHA256SUMS")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for line := range strings.Lines(string(list)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		want[name] = sum
	}
	for _, pattern := range frozenFiles {
		paths, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			name := filepath.ToSlash(path)
			if fmt.Sprintf("%x", sha256.Sum256(data)) != want[name] {
				t.Errorf("%s is not as the release wrote it: restore it from git", name)
			}
			delete(want, name)
		}
	}
	for name := range want {
		t.Errorf("%s is missing", name)
	}
}

func TestGoGenerateLeavesThePackageAlone(t *testing.T) {
	paths, err := filepath.Glob("frozen/*.go")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no Go files: %v", err)
	}
	for _, path := range paths {
		if source, err := os.ReadFile(path); err != nil || bytes.Contains(source, []byte("//go:"+"generate")) {
			t.Errorf("%s must be readable and have no go:generate line (error: %v)", path, err)
		}
	}
}
