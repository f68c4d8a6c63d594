package main

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

func TestSample(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), analyzer, "sample")
}

// The source has no .go name, so that gofmt leaves its tight spacing alone.
func TestFixesSuitTheirSurroundings(t *testing.T) {
	files := map[string]string{}
	for name, from := range map[string]string{"hazards/a.go": "testdata/hazards.txt", "hazards/a.go.golden": "testdata/hazards.golden"} {
		text, err := os.ReadFile(from)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(text)
	}
	dir, cleanup, err := analysistest.WriteFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	defer cleanup()
	analysistest.RunWithSuggestedFixes(t, dir, analyzer, "hazards")
}

func TestLawsAreShown(t *testing.T) {
	*showLaws = true
	defer func() { *showLaws = false }()
	factored := false
	for _, d := range analysistest.Run(t, analysistest.TestData(), analyzer, "sample")[0].Action.Diagnostics {
		if len(d.Related) == 0 {
			t.Errorf("%s, by no law", d.Message)
		} else if strings.HasPrefix(d.Message, "a * b + a * c ") {
			factored = strings.HasPrefix(d.Related[0].Message, "a * b + a * c is a * (b + c), by (rewrite (Add (Mul a b) (Mul a c)) (Mul a (Add b c))) at laws.egg:")
		}
	}
	if !factored {
		t.Error("a*b + a*c lacks the law that factors it")
	}
}
