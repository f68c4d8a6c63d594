package prims_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joingen/joingen"
	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/gobuild"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang"
)

// The programs in testdata hold each primitive's edge cases. A command that
// prints has its output after it, in a comment. Only we can run those in testdata/own.

var egglog = flag.String("egglog", "", "the path of an egglog 3.0.0 binary to compare with")

var hosts = []*ir.Host{
	{Name: "pick", Func: "pick", Inputs: []string{"bool", "i64", "f64"}, Output: "f64"},
	{Name: "half", Func: "half", Inputs: []string{"i64"}, Output: "i64", Failure: ir.MayFail},
	{Name: "shout", Func: "shout", Inputs: []string{"String"}, Output: "String"},
	{Name: "first-word", Func: "firstWord", Inputs: []string{"String"}, Output: "String", Failure: ir.MayFail},
	{Name: "truth", Func: "truth", Inputs: []string{"String"}, Output: "bool", Failure: ir.MayStop},
	{Name: "negate", Func: "negate", Inputs: []string{"BigInt"}, Output: "BigInt"},
	{Name: "invert", Func: "invert", Inputs: []string{"BigRat"}, Output: "BigRat", Failure: ir.MayFail},
	{Name: "nothing", Func: "nothing", Output: "BigInt"},
}

// script is several programs as one, each between push and pop, so that one build serves all.
type script struct {
	path     string
	commands []string // those that print
	outputs  []string
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func assemble(t *testing.T, ending string, patterns ...string) script {
	t.Helper()
	s := script{path: filepath.Join(t.TempDir(), "all.egg")}
	var text strings.Builder
	for _, pattern := range patterns {
		files, err := filepath.Glob(pattern)
		if err != nil || len(files) == 0 {
			t.Fatalf("no files match %s: %v", pattern, err)
		}
		for _, file := range files {
			path, err := filepath.Abs(file)
			if err != nil {
				t.Fatal(err)
			}
			text.WriteString("(push) (include \"" + filepath.ToSlash(path) + "\") (pop)\n")
			for line := range strings.Lines(string(read(t, file))) {
				if command, output, prints := strings.Cut(strings.TrimSpace(line), " ; "); prints {
					s.commands, s.outputs = append(s.commands, file+": "+command), append(s.outputs, output)
				}
			}
		}
	}
	if err := os.WriteFile(s.path, []byte(text.String()+ending), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

// run checks what the command prints, and returns its standard error.
func (s script) run(t *testing.T, command *exec.Cmd) (stderr string, err error) {
	t.Helper()
	var errors strings.Builder
	command.Stderr = &errors
	stdout, err := command.Output()
	got := strings.FieldsFunc(string(stdout), func(r rune) bool { return r == '\n' })
	for i := range min(len(got), len(s.outputs)) {
		if got[i] != s.outputs[i] {
			t.Errorf("%s prints %s, want %s", s.commands[i], got[i], s.outputs[i])
		}
	}
	if len(got) != len(s.outputs) {
		t.Fatalf("%d lines, want %d: %v\n%s", len(got), len(s.outputs), err, &errors)
	}
	return errors.String(), err
}

func (s script) load(t *testing.T) *ir.Program {
	t.Helper()
	program, err := lang.Load([]string{s.path}, lang.Options{Hosts: hosts})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func build(t *testing.T, program *ir.Program) string {
	t.Helper()
	generated, err := gen.Script(program, gen.Options{Package: "main"})
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{"host.go": read(t, "testdata/own/host.go.txt")}
	for _, file := range generated {
		files[file.Name] = file.Data
	}
	toolchain, err := gobuild.Find(true)
	if err != nil {
		t.Fatal(err)
	}
	executable, err := toolchain.Build(t.Context(), t.TempDir(), joingen.RuntimeSource(), files)
	if err != nil {
		t.Fatal(err)
	}
	return executable
}

func TestEdgeCases(t *testing.T) {
	s := assemble(t, "(<< (bigint 1) 100000000)", "testdata/*.egg", "testdata/own/*.egg")
	executable := build(t, s.load(t))
	for _, threads := range []string{"1", "3"} {
		command := exec.CommandContext(t.Context(), executable, "-j", threads)
		command.Env = append(command.Environ(), "JOINGEN_DEBUG=check,eager")
		stderr, err := s.run(t, command)
		if want := "a BigInt would exceed the limit of 16777216 bits"; err == nil || !strings.HasPrefix(stderr, s.path+":") || !strings.Contains(stderr, want) {
			t.Errorf("ended with %v: %s\nwant a position and: %s", err, stderr, want)
		}
	}
}

func TestEgglogAgrees(t *testing.T) {
	if *egglog == "" {
		t.Skip("needs -egglog")
	}
	s := assemble(t, "", "testdata/*.egg")
	if stderr, err := s.run(t, exec.CommandContext(t.Context(), *egglog, s.path)); err != nil {
		t.Errorf("%v: %s", err, stderr)
	}
}
