package main

import (
	"runtime"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/joingen/joingen/examples/flowcheck/deadstore"
	"github.com/joingen/joingen/examples/flowcheck/taint"
)

// BenchmarkNetHTTP checks net/http and each of its dependencies as the command does, which includes building their SSA.
// Loading them is not timed, but the peak of memory includes what that leaves.
func BenchmarkNetHTTP(b *testing.B) {
	roots, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, "net/http")
	if err != nil || packages.PrintErrors(roots) > 0 {
		b.Fatal("cannot load net/http: ", err)
	}
	var all []*packages.Package
	packages.Visit(roots, nil, func(p *packages.Package) { all = append(all, p) })
	loaded, findings := peakMB(), 0
	for b.Loop() {
		graph, err := checker.Analyze([]*analysis.Analyzer{taint.Analyzer, deadstore.Analyzer}, all, nil)
		if err != nil {
			b.Fatal(err)
		}
		findings = 0
		for _, action := range graph.Roots {
			if action.Err != nil {
				b.Fatal(action, action.Err)
			}
			findings += len(action.Diagnostics)
		}
	}
	b.ReportMetric(loaded, "MB-to-load")
	b.ReportMetric(peakMB(), "peak-MB")
	b.ReportMetric(float64(len(all)), "packages")
	b.ReportMetric(float64(findings), "findings")
}

// peakMB relies on the runtime keeping the address space that it has once needed.
func peakMB() float64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.Sys >> 20)
}
