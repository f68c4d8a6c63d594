// Package rationals has the primitives of the sort Rational: fractions of two i64s, in
// lowest terms and with a positive denominator. They are interned with the BigRats.
//
// Only generated code may use this package: see the engine package's contract.
package rationals

import (
	"errors"
	"math"
	"math/bits"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
	_ "github.com/joingen/joingen/runtime/internal/rich" // collects and saves them
)

func parts(w *engine.Worker, a uint32) (num, denom int64) {
	return bignum.In(w.Values).SmallFraction(a)
}

// word interns a fraction that is in lowest terms.
func word(w *engine.Worker, num, denom int64) uint32 {
	return bignum.Of(w.Values).SmallFractionWord(num, denom)
}

// Rational is rational.
func Rational(w *engine.Worker, num, denom int64) (uint32, bool) {
	if denom == 0 {
		return abort(w, "the denominator of a Rational is 0")
	}
	divisor := gcd(num, denom)
	if num, denom = num/divisor, denom/divisor; denom == math.MinInt64 || denom < 0 && num == math.MinInt64 {
		return abort(w, "a part of a Rational does not fit an i64")
	}
	if denom < 0 {
		num, denom = -num, -denom
	}
	return word(w, num, denom), true
}

func abort(w *engine.Worker, message string) (uint32, bool) {
	w.Abort(errors.New(message))
	return 0, false
}

// RationalNumer is numer.
func RationalNumer(w *engine.Worker, a uint32) int64 {
	num, _ := parts(w, a)
	return num
}

// RationalDenom is denom.
func RationalDenom(w *engine.Worker, a uint32) int64 {
	_, denom := parts(w, a)
	return denom
}

// scaled returns the numerators of a and b over their least common denominator, if all three fit.
func scaled(w *engine.Worker, a, b uint32) (x, y, denom int64, ok bool) {
	x, p := parts(w, a)
	y, q := parts(w, b)
	common := gcd(p, q)
	denom, denomFits := product(p/common, q)
	x, xFits := product(x, q/common)
	y, yFits := product(y, p/common)
	return x, y, denom, denomFits && xFits && yFits
}

// RationalAdd is +.
func RationalAdd(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y, denom, ok := scaled(w, a, b)
	if sum := x + y; ok && sum > x == (y > 0) {
		return Rational(w, sum, denom)
	}
	return 0, false
}

// RationalSub is -.
func RationalSub(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y, denom, ok := scaled(w, a, b)
	if difference := x - y; ok && difference < x == (y > 0) {
		return Rational(w, difference, denom)
	}
	return 0, false
}

// RationalMul is *.
func RationalMul(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, p := parts(w, a)
	y, q := parts(w, b)
	return multiply(w, x, p, y, q)
}

// RationalDiv is /.
func RationalDiv(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, p := parts(w, a)
	y, q := parts(w, b)
	if y == 0 {
		return 0, false
	}
	return multiply(w, x, p, q, y)
}

// multiply interns x/p times y/q, where q may be negative.
func multiply(w *engine.Worker, x, p, y, q int64) (uint32, bool) {
	first, second := gcd(x, q), gcd(y, p)
	num, numFits := product(x/first, y/second)
	denom, denomFits := product(p/second, q/first)
	if !numFits || !denomFits || denom < 0 && min(num, denom) == math.MinInt64 {
		return 0, false
	}
	if denom < 0 {
		num, denom = -num, -denom
	}
	return word(w, num, denom), true
}

// RationalPow is pow, which drops the fraction of the exponent.
func RationalPow(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, p := parts(w, a)
	y, q := parts(w, b)
	if x == 0 {
		return a, y > 0
	}
	num, numFits := power(x, y/q)
	denom, denomFits := power(p, y/q)
	if y/q < 0 || !numFits || !denomFits {
		return 0, false
	}
	return word(w, num, denom), true
}

// RationalNeg is neg. As in egglog, this and the next three wrap at the ends of the i64 range.
func RationalNeg(w *engine.Worker, a uint32) uint32 {
	num, denom := parts(w, a)
	return word(w, -num, denom)
}

// RationalAbs is abs.
func RationalAbs(w *engine.Worker, a uint32) uint32 {
	num, denom := parts(w, a)
	return word(w, max(num, -num), denom)
}

// RationalFloor is floor.
func RationalFloor(w *engine.Worker, a uint32) uint32 {
	num, denom := parts(w, a)
	if num < 0 {
		num -= denom - 1
	}
	return word(w, num/denom, 1)
}

// RationalCeil is ceil.
func RationalCeil(w *engine.Worker, a uint32) uint32 {
	num, denom := parts(w, a)
	if num > 0 {
		num += denom - 1
	}
	return word(w, num/denom, 1)
}

// RationalRound is round, which takes halves away from zero.
func RationalRound(w *engine.Worker, a uint32) uint32 {
	num, denom := parts(w, a)
	whole := num / denom
	if 2*magnitude(num%denom) >= uint64(denom) {
		whole += num>>63 | 1
	}
	return word(w, whole, 1)
}

// RationalSqrt is sqrt, for the exact roots of positive numbers.
func RationalSqrt(w *engine.Worker, a uint32) (uint32, bool) {
	num, denom := parts(w, a)
	if num <= 0 {
		return 0, false
	}
	// Rounding a square to a float moves its root by far less than a half.
	x, p := int64(math.Round(math.Sqrt(float64(num)))), int64(math.Round(math.Sqrt(float64(denom))))
	if x*x != num || p*p != denom {
		return 0, false
	}
	return word(w, x, p), true
}

// RationalLog is log, which egglog defines for 1 alone.
func RationalLog(w *engine.Worker, a uint32) (uint32, bool) {
	if num, denom := parts(w, a); num != denom {
		return abort(w, "log of a Rational is defined only for 1")
	}
	return word(w, 0, 1), true
}

// RationalCbrt is cbrt, which egglog defines for 1 alone.
func RationalCbrt(w *engine.Worker, a uint32) (uint32, bool) {
	if num, denom := parts(w, a); num != denom {
		return abort(w, "cbrt of a Rational is defined only for 1")
	}
	return a, true
}

// RationalToFloat is to-f64.
func RationalToFloat(w *engine.Worker, a uint32) float64 {
	const exact = 1 << 53
	if num, denom := parts(w, a); magnitude(num) <= exact && denom <= exact {
		return float64(num) / float64(denom)
	}
	nearest, _ := bignum.In(w.Values).BigRat(a).Float64()
	return nearest
}

// RationalLess is <.
func RationalLess(w *engine.Worker, a, b uint32) bool {
	x, p := parts(w, a)
	y, q := parts(w, b)
	leftHigh, leftLow := wideProduct(x, q)
	rightHigh, rightLow := wideProduct(y, p)
	return leftHigh < rightHigh || leftHigh == rightHigh && leftLow < rightLow
}

// RationalGreater is >.
func RationalGreater(w *engine.Worker, a, b uint32) bool { return RationalLess(w, b, a) }

// RationalAtMost is <=.
func RationalAtMost(w *engine.Worker, a, b uint32) bool { return !RationalLess(w, b, a) }

// RationalAtLeast is >=.
func RationalAtLeast(w *engine.Worker, a, b uint32) bool { return !RationalLess(w, a, b) }

// RationalMin is min.
func RationalMin(w *engine.Worker, a, b uint32) uint32 {
	if RationalLess(w, b, a) {
		return b
	}
	return a
}

// RationalMax is max.
func RationalMax(w *engine.Worker, a, b uint32) uint32 {
	if RationalLess(w, a, b) {
		return b
	}
	return a
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

// gcd returns the greatest common divisor. If that is 2^63 it is negated, which leaves a ratio as it is.
func gcd(a, b int64) int64 {
	x, y := magnitude(a), magnitude(b)
	for y != 0 {
		x, y = y, x%y
	}
	return int64(x)
}

// wideProduct returns a times b in 128 bits.
func wideProduct(a, b int64) (high int64, low uint64) {
	unsigned, low := bits.Mul64(uint64(a), uint64(b))
	return int64(unsigned) - a>>63&b - b>>63&a, low
}

func product(a, b int64) (result int64, fits bool) {
	high, low := wideProduct(a, b)
	return int64(low), high == int64(low)>>63
}

func power(base, exponent int64) (result int64, fits bool) {
	for result, fits = 1, true; exponent > 0 && fits; exponent >>= 1 {
		if exponent&1 != 0 {
			result, fits = product(result, base)
		}
		if exponent > 1 && fits {
			base, fits = product(base, base)
		}
	}
	return result, fits
}
