package main

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

func TestSample(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), analyzer, "sample")
}
