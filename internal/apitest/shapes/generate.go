// Package shapes has a column of every sort.
package shapes

//go:generate go run github.com/joingen/joingen/cmd/joingen generate shapes.egg
