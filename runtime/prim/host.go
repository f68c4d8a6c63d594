package prim

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
)

// BigIntArgument returns a copy that a Go primitive may modify or keep.
func BigIntArgument(w *engine.Worker, a uint32) *big.Int {
	return new(big.Int).Set(bignum.Of(w.Values).BigInt(a))
}

// BigRatArgument returns a copy that a Go primitive may modify or keep.
func BigRatArgument(w *engine.Worker, a uint32) *big.Rat {
	return new(big.Rat).Set(bignum.Of(w.Values).BigRat(a))
}

// BigIntResult interns what the named Go primitive returned. Nil stops the run.
func BigIntResult(w *engine.Worker, name string, n *big.Int) (uint32, bool) {
	if n == nil {
		w.Abort(errors.New(name + " returned a nil *big.Int"))
		return 0, false
	}
	return boundedInt(w, n)
}

// BigRatResult interns what the named Go primitive returned. Nil stops the run.
func BigRatResult(w *engine.Worker, name string, q *big.Rat) (uint32, bool) {
	if q == nil {
		w.Abort(errors.New(name + " returned a nil *big.Rat"))
		return 0, false
	}
	return boundedRat(w, q)
}

// VecArgument returns a Vec as a slice that a Go primitive may modify or keep.
func VecArgument[T any](w *engine.Worker, sort int32, vec uint32, element func(uint32) T) []T {
	words := store(w).Contents(sort, vec)
	slice := make([]T, len(words))
	for i, word := range words {
		slice[i] = element(word)
	}
	return slice
}

// VecResult interns a slice that the named Go primitive returned.
func VecResult[T any](w *engine.Worker, name string, sort int32, slice []T, element func(T) (uint32, bool)) (uint32, bool) {
	if len(slice) > maxElements {
		w.Abort(fmt.Errorf("%s returned a slice of more than %d elements", name, maxElements))
		return 0, false
	}
	words := make([]uint32, 0, 16) // the worker's scratch would not do for a Vec of Vecs
	for _, value := range slice {
		word, ok := element(value)
		if !ok {
			return 0, false
		}
		words = append(words, word)
	}
	return store(w).Intern(sort, words), true
}
