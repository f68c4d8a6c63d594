// Package facts has relations and functions, for the tests of tables, limits and schedules.
package facts

//go:generate go run github.com/joingen/joingen/cmd/joingen generate facts.egg
