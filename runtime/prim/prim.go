// Package prim implements egglog's built-in primitives on containers and big numbers.
// The others are in packages ints, floats and texts, so that a program vendors only
// the kinds that it calls.
//
// In all four, an i64, f64 or bool is a Go value, and anything else, a container's
// elements included, is its stored word. A primitive that can fail adds a bool to
// its result; a test returns the bool alone.
//
// Only generated code may use this package. Its API follows the contract number
// in package engine, not Go's compatibility rules.
package prim

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/container"
	_ "github.com/joingen/joingen/runtime/internal/rich" // saves, exports and collects big numbers and containers
)

// Limits on what one call may build, so that runaway growth ends in an error
// and not in hours of arithmetic or an exhausted machine.
const (
	maxElements = 1 << 24
	maxIntBits  = 1 << 24
	maxRatBits  = 1 << 20 // lower, as reducing a fraction takes quadratic time
)

func store(w *engine.Worker) *container.Store { return container.Of(w.Containers) }
