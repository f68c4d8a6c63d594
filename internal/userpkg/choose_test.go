package userpkg

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// primitive returns a file with one marked function.
func primitive(head, function string) string {
	return head + "\n\n//joingen:primitive p\nfunc " + function + "() bool { return true }\n"
}

func TestFilesAreChosenAsByTheGoCommand(t *testing.T) {
	twins := func(tag string) map[string]string {
		return map[string]string{
			"a.go": primitive("//go:build "+tag+"\n\npackage a", "with"),
			"b.go": primitive("//go:build !"+tag+"\n\npackage a", "without"),
		}
	}
	cgo := twins("cgo")
	cgo["a.go"] = primitive("package a\n\nimport \"C\"", "with")
	untidy := twins("fast")
	untidy["go.mod"] = "module a\ngo 1.25\nrequire example.com/absent v1.0.0\n"
	untidy["a_joingen.go"] = header + "package stale"
	for _, c := range []struct {
		setting string
		files   map[string]string
		want    string
	}{
		{"GOFLAGS=-tags=other", twins("fast"), "without"},
		{"GOFLAGS=-tags=fast", twins("fast"), "with"},
		{"GOFLAGS=-mod=vendor -tags=fast", untidy, "with"},
		{"GOFLAGS=-tags=other", twins("generate"), "without"},
		{"CGO_ENABLED=0", cgo, "without"},
		{"CGO_ENABLED=1", cgo, "with"},
		{"GOOS=plan9", map[string]string{"a_plan9.go": primitive("package a", "with"), "a_linux.go": primitive("package a", "without")}, "with"},
		{"GOFLAGS=-tags=other", map[string]string{"a.go": primitive("package a", "with"), "b.go": primitive("package documentation", "without")}, "with"},
	} {
		t.Run(c.setting, func(t *testing.T) {
			t.Setenv("GOPROXY", "off")
			name, value, _ := strings.Cut(c.setting, "=")
			t.Setenv(name, value)
			p := read(t, c.files)
			if markers, _ := p.Markers(); len(markers) != 1 || markers[0].Func != c.want || len(p.ExcludedMarkers()) != 1 {
				t.Errorf("got %v, want only %s", markers, c.want)
			}
		})
	}
}

func TestNameComesFromExcludedFilesIfNeedBe(t *testing.T) {
	for source, want := range map[string]string{
		"//go:build generate\n\npackage real":    "real",
		"//go:build never\n\npackage main":       "main",
		"//go:build generate\n\npackage main":    "myrules",
		"//go:build ignore\n\npackage unrelated": "myrules",
		"package documentation":                  "myrules",
	} {
		if got, err := read(t, map[string]string{"a.go": source}).Name(""); got != want || err != nil {
			t.Errorf("%q: got %s (%v), want %s", source, got, err, want)
		}
	}
	if got := nameOfFolder("Documentation"); got != "rules" {
		t.Errorf("a folder named documentation gives package %s, which Go ignores", got)
	}
}

func TestALinkToAFolderIsNoFile(t *testing.T) {
	read(t, map[string]string{"a.go": "package a"})
	if err := os.Symlink(t.TempDir(), "link.go"); err != nil {
		t.Skip(err)
	}
	if p, err := Read(t.Context(), "."); err != nil || len(p.files) != 1 {
		t.Errorf("got %v, %v", p, err)
	}
}

func TestCollisionsFollowTheBuild(t *testing.T) {
	generated := map[string][]byte{"a_joingen.go": []byte("package a\ntype Graph struct{ Fields int }\nfunc Repeat() {}\nfunc Reset() {}")}
	for _, c := range [][3]string{
		{"b.go", "//go:build ignore\n\npackage a\ntype Graph int", ""},
		{"b.go", "//go:build !never\n\npackage a\ntype Graph int", "b.go:4:6: Graph collides"},
		{"b.go", `package a; import . "strings"`, `b.go:1:19: Repeat, from the dot import of "strings", collides with a declaration in the generated a_joingen.go`},
		{"b.go", `package a; import . "bufio"`, ""}, // its Reset is a method
		{"b.go", `package a; import . "a/absent"`, ""},
		{"b_test.go", `package a_test; import . "strings"`, ""},
		{"b_test.go", `package a_test; import . "a"; type Other int`, ""},
		{"b_test.go", `package a_test; import . "a"; type Graph int`, `b_test.go:1:24: Graph, from the dot import of "a", collides with a declaration in b_test.go`},
	} {
		t.Setenv("GOPROXY", "off")
		err := read(t, map[string]string{"go.mod": "module a\ngo 1.25\n", "a.go": "package a", c[0]: c[1]}).Collisions(t.Context(), generated)
		if (err == nil) != (c[2] == "") || err != nil && !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestFlagsOfGoGenerate(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/go generate -x -tags a,b ./...": "[-tags=a,b] true",
		"go -C dir generate --tags=a -race":       "[--tags=a -race] true",
		"go -C=dir generate tags":                 "[] true",
		"go tool joingen generate -tags a":        "[] false",
		"joingen generate -tags a":                "[] false",
		"go":                                      "[] false",
	} {
		if got := fmt.Sprint(choosingFlags(strings.Fields(line))); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
