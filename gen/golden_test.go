package gen

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/joingen/joingen/lang"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden compares chosen declarations of the output with the files in
// testdata. The first section is the program. Each other is named after a
// function, or is "plan". The differential tests compile and run such code.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			generated := sections(t, archive.Files[0])
			for i, want := range archive.Files[1:] {
				got, found := generated[want.Name]
				if !found {
					t.Errorf("nothing is called %s", want.Name)
				} else if !*update && !bytes.Equal(got, want.Data) {
					t.Errorf("%s is\n%s\nwant\n%s", want.Name, got, want.Data)
				}
				archive.Files[i+1].Data = got
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// sections returns the source of each generated function, by [receiver.]name.
func sections(t *testing.T, source txtar.File) map[string][]byte {
	program, err := lang.Load([]string{source.Name}, lang.Options{ReadFile: func(string) ([]byte, error) { return source.Data, nil }})
	if err != nil {
		t.Fatal(err)
	}
	files, err := Script(program, Options{Package: "golden"})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]byte{"plan": []byte(Explain(program))}
	for _, file := range files {
		parsed, err := parser.ParseFile(token.NewFileSet(), file.Name, file.Data, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range parsed.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			name, start := function.Name.Name, function.Pos()
			if function.Recv != nil {
				name = function.Recv.List[0].Type.(*ast.Ident).Name + "." + name
			}
			if function.Doc != nil {
				start = function.Doc.Pos()
			}
			found[name] = append(bytes.Clone(file.Data[start-1:function.End()-1]), '\n')
		}
	}
	return found
}
