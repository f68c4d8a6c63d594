// Package zoo is a generated program with one of everything. It exists for the
// tests of the runtime packages that need a graph: extract, export, snapshot and script.
package zoo

//go:generate go run github.com/joingen/joingen/cmd/joingen generate zoo.egg
