// Package arith has a small algebra, for the tests of terms and extraction.
package arith

//go:generate go run github.com/joingen/joingen/cmd/joingen generate arith.egg
