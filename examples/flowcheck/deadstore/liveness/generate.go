// Package liveness finds the stores to a variable that no load can see.
package liveness

//go:generate go run github.com/joingen/joingen/cmd/joingen generate liveness.egg
