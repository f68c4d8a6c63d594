// Flowcheck finds untrusted data that reaches a database, a shell, a file name or
// a web page without a sanitiser, and assignments whose values are never used.
//
//	go run ./examples/flowcheck ./...
//	go run ./examples/flowcheck -taint.policy ours.tsv ./...
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/joingen/joingen/examples/flowcheck/deadstore"
	"github.com/joingen/joingen/examples/flowcheck/taint"
)

func main() { multichecker.Main(taint.Analyzer, deadstore.Analyzer) }
