// Package plans explores the equivalent plans of a relational query.
package plans

//go:generate go run github.com/joingen/joingen/cmd/joingen generate plans.egg
