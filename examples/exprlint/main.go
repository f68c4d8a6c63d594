// Exprlint finds integer and boolean expressions that have a shorter equivalent.
//
//	go run ./examples/exprlint ./...
//	go run ./examples/exprlint -fix ./...
package main

import "golang.org/x/tools/go/analysis/singlechecker"

func main() { singlechecker.Main(analyzer) }
