package e2e

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
)

const twoRules = `(relation edge (i64 i64))
(relation path (i64 i64))
(rule ((edge a b)) ((path a b)))
(rule ((path a b) (edge b c)) ((path a c)))
`

// TestASmallProgramVendorsLittle prints the lines of each package under -v.
func TestASmallProgramVendorsLittle(t *testing.T) {
	const limit = 15_000
	r, dir := released(t), t.TempDir()
	expect.NoError(t, completeModuleCache(r))
	expect.NoError(t, os.WriteFile(filepath.Join(dir, "paths.egg"), []byte(twoRules), 0o666))
	env := append(slices.Clone(r.env), "GOMODCACHE="+t.TempDir())
	for _, command := range [][]string{
		{"go", "mod", "init", "example.com/paths"},
		{filepath.Join(r.bin, "joingen"), "generate", "-pkg", "paths", "paths.egg"},
		{"go", "mod", "tidy"},
		{"go", "mod", "vendor"},
	} {
		_, err := output(dir, env, command...)
		expect.NoError(t, err)
	}

	lines, total := linesByFolder(t, os.DirFS(filepath.Join(dir, "vendor", modulePath))), 0
	for _, folder := range slices.Sorted(maps.Keys(lines)) {
		t.Logf("%6d %s", lines[folder], folder)
		total += lines[folder]
	}
	t.Logf("%6d in all", total)
	if total >= limit {
		t.Errorf("two rules vendor %d lines of ours, want under %d", total, limit)
	}
	if lines["runtime/engine"] == 0 || lines["runtime/script"] > 0 {
		t.Error("want the engine vendored, and not the script runner")
	}
}

func linesByFolder(t *testing.T, files fs.FS) map[string]int {
	lines := map[string]int{}
	expect.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		lines[path.Dir(name)] += bytes.Count(data, []byte("\n"))
		return err
	}))
	return lines
}
