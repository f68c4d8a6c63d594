// Package laws rewrites Go's integer and boolean expressions by laws that hold under overflow.
package laws

//go:generate go run github.com/joingen/joingen/cmd/joingen generate -proofs laws.egg
