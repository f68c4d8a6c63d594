package api_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/lang"
)

func generate(t *testing.T, source string) ([]gen.File, error) {
	t.Helper()
	prog, err := lang.Load([]string{"p.egg"}, lang.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }})
	if err != nil {
		t.Fatal(err)
	}
	return gen.Package(prog, gen.Options{Package: "p"})
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"(relation r (i64)) (function f () i64 :no-merge)\n(run 1)\n(let $g (f))\n(rule ((r x)) ((r $g)))", `p.egg:4:1: this rule needs the global $g, which a new graph does not have
	p.egg:3:1: $g is defined here, and may depend on what the script has computed
	p.egg:2:1: a new graph does not run the script from this command on`},
		{"(push)\n(pop) (function e () i64 :no-merge) (let $e (e))\n(let $g (+ $e 1))\n(function f () i64 :merge (+ old $g))", "p.egg:4:1: this function needs the global $g"},
		{`(sort F (UnstableFn (i64) i64)) (function f (i64) i64 :no-merge) (run 1) (let $g (unstable-app (unstable-fn "f") 0))
(rule ((= $g 1)) ((panic "")))`, "p.egg:2:1: this rule needs the global $g"},
		{`(datatype E (N i64)) (sort S (Set E)) (run 1) (let $g (set-length (set-of (N 1) (N 2))))
(rule ((= $g 1)) ((panic "")))`, "p.egg:2:1: this rule needs the global $g"},
		{";joingen:fields a\n(relation r (i64 i64))", "p.egg:2:1: the joingen:fields comment of r must name each of its 2 inputs, and names 1"},
		{";joingen:field a b\n(relation r (i64 i64))", "p.egg:2:1: the comment of r says joingen:field, want joingen:fields"},
		{";joingen:fields a A\n(relation r (i64 i64))", "p.egg:2:1: the joingen:fields comment of r uses a name that another field or a method has: A"},
		{";joingen:fields value\n(function f (i64) i64 :no-merge)", "p.egg:2:1: the joingen:fields comment of f uses a name that another field or a method has: Value"},
		{"(sort S)\n;joingen:fields string\n(constructor C (i64) S)", "p.egg:3:1: the joingen:fields comment of C uses a name that another field or a method has: String"},
	} {
		if _, err := generate(t, c.source); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s\ngot error %v\nwant %s", c.source, err, c.want)
		}
	}
}

// exports lists a package's exported names, methods as Type.Name, and fails if one has no documentation.
func exports(t *testing.T, source string) []string {
	t.Helper()
	files, err := generate(t, source)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	add := func(owner string, name *ast.Ident, docs ...*ast.CommentGroup) {
		if !name.IsExported() {
			return
		}
		names = append(names, owner+name.Name)
		if !slices.ContainsFunc(docs, func(doc *ast.CommentGroup) bool { return strings.HasPrefix(doc.Text(), name.Name+" ") }) {
			t.Errorf("%s%s is not documented", owner, name)
		}
	}
	for _, file := range files {
		syntax, err := parser.ParseFile(token.NewFileSet(), file.Name, file.Data, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range syntax.Decls {
			switch d := decl.(type) {
			case *ast.FuncDecl:
				add(receiver(d), d.Name, d.Doc)
			case *ast.GenDecl:
				for _, spec := range d.Specs {
					switch s := spec.(type) {
					case *ast.TypeSpec:
						add("", s.Name, d.Doc)
					case *ast.ValueSpec:
						add("", s.Names[0], d.Doc, s.Doc)
					}
				}
			}
		}
	}
	return names
}

func receiver(f *ast.FuncDecl) string {
	if f.Recv == nil {
		return ""
	}
	typ := f.Recv.List[0].Type
	if star, ok := typ.(*ast.StarExpr); ok {
		typ = star.X
	}
	return fmt.Sprint(typ, ".")
}

func TestWhatIsExported(t *testing.T) {
	fixed := exports(t, "(print-size)")
	all := exports(t, `
		(datatype S (C i64)) (relation r (S)) (function f (S) S :merge old) (ruleset rs) (let $g (C 1))
		(push) (sort Scoped) (relation scoped ()) (ruleset scoped-rules) (let $scoped 1) (rule ((r x)) ((C $scoped))) (pop)
		(let $late 1)`)
	got := strings.Join(slices.DeleteFunc(all, func(name string) bool { return slices.Contains(fixed, name) }), " ")
	want := strings.Join(strings.Fields(`
		S S.String STerm Graph.EqualS Graph.UnionS Graph.FindS Graph.NodesOfS Graph.ExtractS Extractor.ExtractS Graph.InsertS
		Graph.C CTerm CTerm.String CNode CNodes Graph.CNodes
		CNodes.Lookup CNodes.Len CNodes.All CNodes.ByArg0 CNodes.ByClass CNodes.Delete CNodes.Clear CNodes.Subsume CNodes.Subsumed
		RRow RTable Graph.RTable RTable.Insert RTable.InsertAll RTable.Has RTable.Len RTable.All
		RTable.ByArg0 RTable.Delete RTable.Clear RTable.Subsume RTable.Subsumed
		FRow FTable Graph.FTable FTable.Set FTable.SetAll FTable.Lookup FTable.Len FTable.All FTable.ByArg0 FTable.ByValue FTable.Delete FTable.Clear
		RsRules Globals.G`), " ")
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// awkwardPrograms returns programs that strain the emitter. Two declare every name that the fixed API uses.
func awkwardPrograms(t *testing.T) map[string]string {
	// The command gives them a generated test, whose names they must avoid too.
	const generics = "(sort m (Map i64 i64)) (sort ms (MultiSet i64)) (print-size)\n"
	sorts, constructors, seen := generics, "(sort s) (print-size)\n", map[string]bool{"String": true}
	for _, name := range exports(t, generics) {
		if name = name[strings.Index(name, ".")+1:]; !seen[name] {
			seen[name] = true
			sorts += fmt.Sprintf("(sort %s)\n", name)
			constructors += fmt.Sprintf("(constructor %s (i64) s)\n", name)
		}
	}
	pairs := "(sort S) (sort P0 (Pair S i64))"
	for i := range 9 {
		pairs += fmt.Sprintf("(sort P%d (Pair P%d P%[2]d))", i+1, i)
	}
	return map[string]string{
		"empty":        "",
		"names":        string(read(t, "testdata/names.egg")),
		"sorts":        sorts,
		"chosen":       chosenNames,
		"constructors": constructors,
		"pairs":        pairs + "(constructor C (P7) S) (function f (P9) P9 :no-merge)",
		"nested":       "(sort S) (sort Ints (Set i64)) (sort Sets (Set Ints)) (sort M (Map String S)) (constructor C (Sets M) S)",
		"globals":      `(relation r (i64)) (let $row (r 1)) (let $unit ()) (let $big (bigint 1)) (let plain 1.5) (let $seek 1) (let $read-byte 1) (let $format "")`,
		"internal":     "(sort S) (constructor $c () S :internal-let) (function $f () S :no-merge :internal-let) (constructor H (S) S :internal-hidden)",
		"fields": `(sort S) (sort V (Vec S))
			;joingen:fields c g t found word output yield true jg jg-encode-v range int64 class? 数 rows + ẞ ϒ
			(function f (i64 S V S S S S S S V S S S S S S S S) V :no-merge)`,
	}
}

func TestAwkwardProgramsWork(t *testing.T) {
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	const module = "github.com/joingen/joingen"
	tree := map[string][]byte{
		"go.sum": read(t, filepath.Join(root, "go.sum")),
		"go.mod": fmt.Appendf(nil, "module awkward\ngo 1.25.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, root),

		"pnames/names_test.go": read(t, "testdata/names_test.go.txt"),
	}
	for name, source := range awkwardPrograms(t) {
		files, err := generate(t, source)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, file := range files {
			tree[filepath.Join("p"+name, file.Name)] = file.Data
		}
	}
	dir := t.TempDir()
	for name, data := range tree {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range [][2]string{{"build", "./..."}, {"vet", "./..."}, {"test", "./pnames"}} {
		verb, packages := step[0], step[1]
		command := exec.CommandContext(t.Context(), "go", verb, "-mod=mod", packages)
		command.Dir, command.Env = dir, append(command.Environ(), "GOWORK=off")
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", verb, err, out)
		}
	}
}
