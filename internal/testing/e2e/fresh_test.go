package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/outdir"
)

// TestGeneratedCodeIsFresh repeats each go:generate line that calls joingen or genscript, with -check.
func TestGeneratedCodeIsFresh(t *testing.T) {
	joingen := filepath.Join(released(t).bin, "joingen")
	directive := regexp.MustCompile(`(?m)^//go:generate (?:.*\bjoingen(?:@\S+)? generate|(go run \S+/genscript)) (.*)$`)
	generated, covered := map[string]bool{}, map[string]bool{}
	err := filepath.WalkDir(checkout, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			if err == nil && entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == ".git") {
				return fs.SkipDir
			}
			return err
		}
		source, err := os.ReadFile(path)
		dir := filepath.Dir(path)
		if outdir.IsGenerated(entry.Name(), source) {
			generated[dir] = true
		}
		for _, line := range directive.FindAllSubmatch(source, -1) {
			command, args := strings.Fields(string(line[1])), strings.Fields(string(line[2]))
			if len(command) == 0 {
				command = []string{joingen, "generate"}
			}
			covered[outputFolder(dir, args)] = true
			if _, err := output(dir, nil, slices.Concat(command, []string{"-check"}, args)...); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(covered) == 0 {
		t.Error("found no go:generate line")
	}
	// An earlier release wrote this package, and a checksum keeps it as it was.
	delete(generated, filepath.Join(checkout, "internal", "testing", "release", "frozen"))
	for dir := range generated {
		if !covered[dir] {
			t.Errorf("no go:generate line writes the generated code in %s", dir)
		}
	}
}

func outputFolder(dir string, args []string) string {
	for i, arg := range args {
		if folder, joined := strings.CutPrefix(arg, "-o="); joined {
			return filepath.Join(dir, folder)
		} else if arg == "-o" && i+1 < len(args) {
			return filepath.Join(dir, args[i+1])
		}
	}
	return dir
}
