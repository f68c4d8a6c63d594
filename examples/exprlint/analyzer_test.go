package main

import (
	"os"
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
