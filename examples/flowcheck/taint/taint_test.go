package taint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// TestShop does without analysistest, which would want a comment for every summary too.
func TestShop(t *testing.T) {
	if err := Analyzer.Flags.Set("policy", "testdata/shop.tsv"); err != nil {
		t.Fatal(err)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, "./testdata/shop")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the shop: ", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, loaded, nil)
	if err != nil || graph.Roots[0].Err != nil {
		t.Fatal(err, graph.Roots[0].Err)
	}
	found := map[int][]string{}
	var trace []string
	for _, d := range graph.Roots[0].Diagnostics {
		line := loaded[0].Fset.Position(d.Pos).Line
		found[line] = append(found[line], d.Message)
		if !slices.ContainsFunc(d.Related[1:], func(step analysis.RelatedInformation) bool { return step.Pos == d.Pos }) {
			t.Errorf("the trace of shop.go:%d does not lead from its source to its sink: %v", line, d.Related)
		}
		if strings.HasSuffix(d.Message, "os/exec.Command") && strings.Contains(d.Related[0].Message, "sanitisers") {
			for _, step := range d.Related {
				trace = append(trace, step.Message)
			}
		}
	}
	if want := []string{
		"the data is the parameter r of sanitisers", "the data passes through (*net/http.Request).FormValue",
		"the data passes through html.EscapeString", "the data becomes part of this value", "the data goes into os/exec.Command",
	}; !slices.Equal(trace, want) {
		t.Errorf("got the trace %q, want %q", trace, want)
	}
	source, err := os.ReadFile("testdata/shop/shop.go")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(source), "\n") {
		_, want, wanted := strings.Cut(line, "// finds ")
		if got := found[i+1]; !wanted && len(got) > 0 || wanted && (len(got) != 1 || !strings.HasPrefix(got[0], want)) {
			t.Errorf("shop.go:%d has %q, want %q", i+1, got, want)
		}
	}
}

func TestFaultyPolicies(t *testing.T) {
	before := slices.Clone(policy)
	for text, want := range map[string]string{
		"sunk\tsql\tdb.Run\t0\n":                        `the role of db.Run is "sunk"`,
		"sink\tsql\tdb.Run\t0\nsink\tsql\tdb.Walk\tx\n": `policy.tsv:2: field 4 is "x"`,
	} {
		path := filepath.Join(t.TempDir(), "policy.tsv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := addPolicy(path); !strings.Contains(fmt.Sprint(err), want) || !slices.Equal(policy, before) {
			t.Errorf("%q gives %v, want %q and no change", text, err, want)
		}
	}
}
