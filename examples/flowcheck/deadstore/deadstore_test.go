package deadstore

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

func TestSample(t *testing.T) { analysistest.Run(t, analysistest.TestData(), Analyzer, "sample") }
