// Package names has names and comments that are awkward in Go.
package names

//go:generate go run github.com/joingen/joingen/cmd/joingen generate names.egg
