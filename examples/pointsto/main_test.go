package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestDemo(t *testing.T) {
	source, err := os.ReadFile("testdata/demo/demo.go")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(source), "\n")
	lineOf := func(text string) int {
		return 1 + slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	}
	program, roots, err := load(t.Context(), []string{"./testdata/demo"}, true)
	if err != nil {
		t.Fatal(err)
	}
	a, err := analyze(t.Context(), program, roots)
	if err != nil {
		t.Fatal(err)
	}
	demo := roots[0].Pkg

	t.Run("calls", func(t *testing.T) {
		callees := map[int][]string{}
		for e := range a.edges() {
			if at := e.position(); e.dynamic() && filepath.Base(at.Filename) == "demo.go" {
				callees[at.Line] = append(callees[at.Line], e.callee.RelString(demo.Pkg))
			}
		}
		for i, line := range lines {
			_, want, _ := strings.Cut(line, "// calls ")
			slices.Sort(callees[i+1])
			if got := strings.Join(callees[i+1], " "); got != want {
				t.Errorf("demo.go:%d calls %q, want %q", i+1, got, want)
			}
		}
		if a.reached[demo.Func("unused")] {
			t.Error("unused is reachable")
		}
	})

	t.Run("targets", func(t *testing.T) {
		made := " made at demo.go:" + strconv.Itoa(lineOf("p, q :="))
		want := []string{"inner -> (main.nested).inner" + made + ":17", "second -> (main.nested).inner.second" + made + ":45"}
		if got := a.targetsAt("demo/demo.go", lineOf("// here")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})

	t.Run("vta", func(t *testing.T) {
		// VTA merges a field over all objects of a type, so it sees q's function in p.
		report := compare(callGraph{a.reached, a.edges()}, vtaGraph(program, roots))
		at := "demo.go:" + strconv.Itoa(lineOf("p.inner.first()")) + ":"
		if !slices.ContainsFunc(report, func(line string) bool {
			return strings.HasPrefix(line, "only vta: ") && strings.Contains(line, at) && strings.HasSuffix(line, "demo.c")
		}) {
			t.Errorf("no extra edge to c at %s in\n%s", at, strings.Join(report, "\n"))
		}
	})
}

func TestLibraryHasNoRoots(t *testing.T) {
	if _, _, err := load(t.Context(), []string{"unicode/utf8"}, false); err == nil || !strings.Contains(err.Error(), "no main package") {
		t.Errorf("got %v, want an error about main", err)
	}
}
