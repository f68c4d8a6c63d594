// Package deps analyses a graph of imports.
package deps

//go:generate go run github.com/joingen/joingen/cmd/joingen generate deps.egg
