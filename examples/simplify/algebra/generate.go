// Package algebra rewrites polynomials and their derivatives.
package algebra

//go:generate go run github.com/joingen/joingen/cmd/joingen generate algebra.egg
