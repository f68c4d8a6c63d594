// Package flows follows untrusted data through the functions of one package, and summarises them for the next.
package flows

//go:generate go run github.com/joingen/joingen/cmd/joingen generate -proofs flows.egg
