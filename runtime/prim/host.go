package prim

import (
	"errors"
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
