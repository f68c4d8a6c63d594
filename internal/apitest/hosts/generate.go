// Package hosts has rules that call Go functions.
package hosts

//go:generate go run github.com/joingen/joingen/cmd/joingen generate hosts.egg
