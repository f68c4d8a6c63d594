package lang_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// hosts are the Go primitives of every test.
var hosts = []*ir.Host{
	{Name: "go-len", Func: "Len", Inputs: []string{"String"}, Output: "i64", Pos: ir.Pos{File: "prims.go", Line: 4, Col: 1}},
	{Name: "go-parse", Func: "Parse", Inputs: []string{"String"}, Output: "Words", Failure: ir.MayStop, Pos: ir.Pos{File: "prims.go", Line: 9, Col: 1}},
	{Name: "not", Func: "Not", Inputs: []string{"String"}, Output: "String", Failure: ir.MayFail, Pos: ir.Pos{File: "prims.go", Line: 14, Col: 1}},
}

type memory map[string]string

func (m memory) load(opts lang.Options, names ...string) (*ir.Program, error) {
	opts.Hosts = hosts
	opts.ReadFile = func(name string) ([]byte, error) {
		text, exists := m[filepath.ToSlash(filepath.Clean(name))]
		if !exists {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
	return lang.Load(names, opts)
}

func load(text string) (*ir.Program, error) {
	return memory{"t.egg": text}.load(lang.Options{}, "t.egg")
}

func mustLoad(t *testing.T, text string) *ir.Program {
	t.Helper()
	p, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	validate(t, p)
	return p
}

// golden loads the top-level .egg files of each archive in a folder of testdata,
// and compares a description of the outcome with the archive's last file.
func golden(t *testing.T, folder string, describe func(*testing.T, *ir.Program, error) string) {
	paths, err := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, want := memory{}, &archive.Files[len(archive.Files)-1]
			var names []string
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
				if top, _ := filepath.Match("*.egg", file.Name); top {
					names = append(names, file.Name)
				}
			}
			p, err := files.load(lang.Options{}, names...)
			got := strings.TrimPrefix(describe(t, p, err)+"\n", "\n")
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(want.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
			}
		})
	}
}

// uncapped prints every diagnostic of l.
func uncapped(l diag.List) string {
	var parts []string
	for _, d := range l {
		parts = append(parts, d.Error())
	}
	return strings.Join(parts, "\n")
}

func refusal(t testing.TB, p *ir.Program, err error) diag.List {
	t.Helper()
	var list diag.List
	if p != nil || !errors.As(err, &list) || len(list) == 0 {
		t.Fatalf("want a diag.List and no program, got error %v", err)
	}
	return list
}

func TestErrors(t *testing.T) {
	golden(t, "errors", func(t *testing.T, p *ir.Program, err error) string { return uncapped(refusal(t, p, err)) })
}

func TestFlatten(t *testing.T) {
	golden(t, "flatten", func(t *testing.T, p *ir.Program, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		validate(t, p)
		return dump(p)
	})
}

func TestVet(t *testing.T) {
	golden(t, "vet", func(t *testing.T, p *ir.Program, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return uncapped(lang.Vet(p))
	})
}

func TestNaiveLetsEveryRuleRead(t *testing.T) {
	files := memory{"t.egg": "(function f () i64 :no-merge) (rule () ((set (f) (f))))"}
	if _, err := files.load(lang.Options{}, "t.egg"); err == nil {
		t.Error("a default rule looks up a function")
	}
	p, err := files.load(lang.Options{Naive: true}, "t.egg")
	if err != nil {
		t.Fatal(err)
	}
	if rule := p.Rules[0]; !rule.Naive || !rule.Reads {
		t.Errorf("Naive = %t, Reads = %t, want both", rule.Naive, rule.Reads)
	}
}

func TestEqualLiteralsAndOverloadsAreShared(t *testing.T) {
	p := mustLoad(t, `(+ -0.0 0.0) (+ NaN NaN) (+ 007 +7) (+ 7 0) (+ "7" "7") (not false)`)
	var got []string
	for _, literal := range p.Literals {
		got = append(got, dumpTerms(nil, ir.Term{Lit: literal}))
	}
	if got, want := strings.Join(got, " "), `f64:-0 f64:NaN i64:7 i64:0 "7" bool:0`; got != want {
		t.Errorf("literals %s, want %s", got, want)
	}
	if len(p.Primitives) != 4 {
		t.Errorf("%d primitives, want 4", len(p.Primitives))
	}
}

func TestFileSystem(t *testing.T) {
	name := filepath.Join(t.TempDir(), "rules.egg")
	if _, err := lang.Load([]string{name}, lang.Options{}); err == nil || !strings.HasPrefix(err.Error(), name+": cannot read") {
		t.Errorf("missing file: %v", err)
	}
	if err := os.WriteFile(name, []byte("(relation r ())"), 0o644); err != nil {
		t.Fatal(err)
	}
	if p, err := lang.Load([]string{name}, lang.Options{}); err != nil || len(p.Tables) != 1 || p.Files[0] != name {
		t.Errorf("got %v, %v", p, err)
	}
}
