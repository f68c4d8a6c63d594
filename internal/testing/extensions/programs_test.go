package extensions

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joingen/joingen"
	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/gobuild"
	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/lang"
)

var peer = flag.String("egglog-experimental", "", "the path of an egglog-experimental 3.0.0 binary to compare with")

// program is a file, and what it must print.
type program struct{ path, want string }

func programsIn(t *testing.T, folder string) (programs []program) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.egg"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs in %s: %v", folder, err)
	}
	for _, path := range paths {
		want, err := os.ReadFile(strings.TrimSuffix(path, ".egg") + ".out")
		expect.NoError(t, err)
		programs = append(programs, program{path, string(want)})
	}
	return programs
}

func build(t *testing.T, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "all.egg")
	expect.NoError(t, os.WriteFile(path, []byte(source), 0o600))
	checked, err := lang.Load([]string{path}, lang.Options{})
	expect.NoError(t, err)
	generated, err := gen.Script(checked, gen.Options{Package: "main"})
	expect.NoError(t, err)
	files := map[string][]byte{}
	for _, file := range generated {
		files[file.Name] = file.Data
	}
	toolchain, err := gobuild.Find(true)
	expect.NoError(t, err)
	executable, err := toolchain.Build(t.Context(), t.TempDir(), joingen.RuntimeSource(), files)
	expect.NoError(t, err)
	return executable
}

// output runs a command that must succeed, with the engine's checks on.
func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), name, args...)
	command.Env, command.Stderr = append(command.Environ(), "JOINGEN_DEBUG=check,eager"), &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(stdout)
}

func compare(t *testing.T, p program, got string) {
	t.Helper()
	if got == p.want {
		return
	}
	gotLines, wantLines, line := strings.Split(got+"(end)", "\n"), strings.Split(p.want+"(end)", "\n"), 0
	for gotLines[line] == wantLines[line] {
		line++
	}
	t.Errorf("%s: line %d of the output is %q, want %q", p.path, line+1, gotLines[line], wantLines[line])
}

// runAll runs programs as one, each between push and pop, so that one build serves all.
func runAll(t *testing.T, programs []program) {
	t.Helper()
	const separator = `"next program"`
	var source strings.Builder
	for _, p := range programs {
		fmt.Fprintf(&source, "(push) (include %q) (pop) (extract %s)\n", filepath.ToSlash(p.path), separator)
	}
	executable := build(t, source.String())
	for _, threads := range []string{"1", "3"} {
		outputs := strings.Split(output(t, executable, "-j", threads), separator+"\n")
		for i, p := range programs {
			compare(t, p, outputs[i])
		}
	}
}

func TestPrograms(t *testing.T) {
	t.Parallel()
	runAll(t, append(programsIn(t, "testdata"), programsIn(t, "testdata/own")...))
}

func TestPeerAgrees(t *testing.T) {
	if *peer == "" {
		t.Skip("needs -egglog-experimental PATH")
	}
	for _, p := range programsIn(t, "testdata") {
		compare(t, p, output(t, *peer, p.path))
	}
}
