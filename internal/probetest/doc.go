// Package probetest is a generated package whose tests reach the stamped probes inside it.
package probetest

//go:generate go run github.com/joingen/joingen/cmd/joingen generate joins.egg
