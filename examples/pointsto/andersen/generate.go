// Package andersen solves inclusion constraints between pointers and finds the targets of calls.
package andersen

//go:generate go run github.com/joingen/joingen/cmd/joingen generate andersen.egg
