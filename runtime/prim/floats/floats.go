// Package floats implements the primitives on f64.
// Package prim gives the conventions. Only generated code may use either.
package floats

import (
	"math"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/scratch"
)

// FloatAdd is +.
func FloatAdd(a, b float64) float64 { return a + b }

// FloatSub is -.
func FloatSub(a, b float64) float64 { return a - b }

// FloatMul is *. The conversion forbids the compiler to fuse the product with a
// later sum, which it would on some processors and not on others.
func FloatMul(a, b float64) float64 { return float64(a * b) }

// FloatDiv is /. It converts because division by a power of two compiles to a product.
func FloatDiv(a, b float64) (float64, bool) { return float64(a / b), b != 0 }

// FloatRem is %, with the sign of a.
func FloatRem(a, b float64) (float64, bool) { return math.Mod(a, b), b != 0 }

// FloatPow is ^.
func FloatPow(w *engine.Worker, a, b float64) float64 { return pow(withStoredSign(w, a), b) }

// FloatNeg is neg.
func FloatNeg(a float64) float64 { return -a }

// FloatAbs is abs.
func FloatAbs(a float64) float64 { return math.Abs(a) }

// FloatExp is exp.
func FloatExp(a float64) float64 { return exp(wide{hi: a}) }

// FloatLog is log.
func FloatLog(a float64) (float64, bool) {
	if a <= 0 || !(a <= math.MaxFloat64) {
		return a, !(a <= 0)
	}
	return log(a).hi, true
}

// FloatSqrt is sqrt.
func FloatSqrt(a float64) (float64, bool) { return math.Sqrt(a), !(a < 0) }

// FloatAtMost is <=, in the total order in which NaN is greatest.
func FloatAtMost(a, b float64) bool { return a <= b || math.IsNaN(b) }

// FloatAtLeast is >=.
func FloatAtLeast(a, b float64) bool { return FloatAtMost(b, a) }

// FloatLess is <.
func FloatLess(a, b float64) bool { return !FloatAtMost(b, a) }

// FloatGreater is >.
func FloatGreater(a, b float64) bool { return !FloatAtMost(a, b) }

// FloatMin is min.
func FloatMin(a, b float64) float64 {
	if FloatAtMost(a, b) {
		return a
	}
	return b
}

// FloatMax is max.
func FloatMax(a, b float64) float64 {
	if FloatAtMost(a, b) {
		return b
	}
	return a
}

// FloatToInt is to-i64, which truncates and clamps.
func FloatToInt(a float64) int64 {
	switch {
	case a >= 1<<63:
		return math.MaxInt64
	case a <= -(1 << 63):
		return math.MinInt64
	case math.IsNaN(a):
		return 0
	}
	return int64(a)
}

// FloatToString is to-string.
func FloatToString(w *engine.Worker, a float64) uint32 {
	return w.Values.BytesWord(base.AppendFloatCompact(scratch.Bytes(w, scratch.MaxNumberText), withStoredSign(w, a)))
}

// withStoredSign gives a zero the sign under which the graph knows it, as the two zeros are one value.
func withStoredSign(w *engine.Worker, a float64) float64 {
	if a == 0 {
		return w.Values.Float(w.Values.FloatWord(a))
	}
	return a
}
