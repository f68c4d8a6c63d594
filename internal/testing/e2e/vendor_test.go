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

const paths = `(relation edge (i64 i64))
(relation path (i64 i64))
(rule ((edge a b)) ((path a b)))
(rule ((path a b) (edge b c) (< a c)) ((path a c)))
`

// arith is the README's program.
const arith = `(datatype Expr (Num i64) (Var String) (Add Expr Expr) (Mul Expr Expr))
(rewrite (Mul x (Num 1)) x)
(rewrite (Add (Num a) (Num b)) (Num (+ a b)))
`

// TestASmallProgramVendorsLittle prints the lines of each package under -v.
func TestASmallProgramVendorsLittle(t *testing.T) {
	const limit = 15_000
	r := released(t)
	expect.NoError(t, completeModuleCache(r))
	env := append(slices.Clone(r.env), "GOMODCACHE="+t.TempDir())
	for _, program := range []struct {
		name, rules string
		unused      []string
	}{
		{"paths", paths, []string{"script", "printer", "prim", "internal/container", "extract"}},
		{"arith", arith, []string{"script", "printer", "prim", "internal/container"}},
	} {
		t.Run(program.name, func(t *testing.T) {
			dir := t.TempDir()
			expect.NoError(t, os.WriteFile(filepath.Join(dir, "rules.egg"), []byte(program.rules), 0o666))
			for _, command := range [][]string{
				{"go", "mod", "init", "example.com/small"},
				{filepath.Join(r.bin, "joingen"), "generate", "-pkg", "small", "rules.egg"},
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
			if lines["runtime/engine"] == 0 {
				t.Error("the engine is not vendored")
			}
			for _, folder := range program.unused {
				if lines["runtime/"+folder] > 0 {
					t.Errorf("runtime/%s is vendored, though the program does not need it", folder)
				}
			}
		})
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
