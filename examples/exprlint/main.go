// Exprlint finds integer and boolean expressions that have a shorter equivalent.
//
//	go run ./examples/exprlint ./...
//	go run ./examples/exprlint -fix ./...
//	go run ./examples/exprlint -laws ./...
package main

import "golang.org/x/tools/go/analysis/singlechecker"

func main() { singlechecker.Main(analyzer) }
