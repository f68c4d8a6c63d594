package prim

import (
	"errors"
	"math/big"
	"math/bits"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/scratch"
)

// fraction is a BigRat whose parts are under 2^31, so that int64 arithmetic on
// two of them cannot overflow. Most are, and big.Rat allocates at every step.
type fraction struct{ num, denom int64 }

func small(num, denom *big.Int) (fraction, bool) {
	return fraction{num.Int64(), denom.Int64()}, num.BitLen() < 32 && denom.BitLen() < 32
}

func bothSmall(x, y *big.Rat) (p, q fraction, ok bool) {
	p, pSmall := small(x.Num(), x.Denom())
	q, qSmall := small(y.Num(), y.Denom())
	return p, q, pSmall && qSmall
}

// reducedWord interns num/denom. Denom is not zero, and neither is the least i64.
func reducedWord(w *engine.Worker, num, denom int64) uint32 {
	divisor := gcd(max(num, -num), max(denom, -denom))
	if denom < 0 {
		divisor = -divisor
	}
	top, bottom := temporaries(w)
	return bignum.Of(w.Values).FractionWord(top.SetInt64(num/divisor), bottom.SetInt64(denom/divisor))
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// BigRat is bigrat.
func BigRat(w *engine.Worker, numerator, denominator uint32) (uint32, bool) {
	num, denom := bignum.Of(w.Values).BigInt(numerator), bignum.Of(w.Values).BigInt(denominator)
	if denom.Sign() == 0 {
		return 0, false
	}
	if p, ok := small(num, denom); ok {
		return reducedWord(w, p.num, p.denom), true
	}
	if max(num.BitLen(), denom.BitLen()) > maxRatBits {
		return ratTooLarge(w)
	}
	return bignum.Of(w.Values).BigRatWord(new(big.Rat).SetFrac(num, denom)), true
}

// BigRatNumer is numer.
func BigRatNumer(w *engine.Worker, a uint32) uint32 {
	return bignum.Of(w.Values).BigIntWord(bignum.Of(w.Values).BigRat(a).Num())
}

// BigRatDenom is denom.
func BigRatDenom(w *engine.Worker, a uint32) uint32 {
	return bignum.Of(w.Values).BigIntWord(bignum.Of(w.Values).BigRat(a).Denom())
}

// BigRatAdd is +.
func BigRatAdd(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigRat(a), bignum.Of(w.Values).BigRat(b)
	if p, q, ok := bothSmall(x, y); ok {
		return reducedWord(w, p.num*q.denom+q.num*p.denom, p.denom*q.denom), true
	}
	return boundedRat(w, new(big.Rat).Add(x, y))
}

// BigRatSub is -.
func BigRatSub(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigRat(a), bignum.Of(w.Values).BigRat(b)
	if p, q, ok := bothSmall(x, y); ok {
		return reducedWord(w, p.num*q.denom-q.num*p.denom, p.denom*q.denom), true
	}
	return boundedRat(w, new(big.Rat).Sub(x, y))
}

// BigRatMul is *.
func BigRatMul(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigRat(a), bignum.Of(w.Values).BigRat(b)
	if p, q, ok := bothSmall(x, y); ok {
		return reducedWord(w, p.num*q.num, p.denom*q.denom), true
	}
	return boundedRat(w, new(big.Rat).Mul(x, y))
}

// BigRatDiv is /.
func BigRatDiv(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigRat(a), bignum.Of(w.Values).BigRat(b)
	if y.Sign() == 0 {
		return 0, false
	}
	if p, q, ok := bothSmall(x, y); ok {
		return reducedWord(w, p.num*q.denom, p.denom*q.num), true
	}
	return boundedRat(w, new(big.Rat).Quo(x, y))
}

// BigRatNeg is neg.
func BigRatNeg(w *engine.Worker, a uint32) uint32 {
	z, _ := temporaries(w)
	x := bignum.Of(w.Values).BigRat(a)
	return bignum.Of(w.Values).FractionWord(z.Neg(x.Num()), x.Denom())
}

// BigRatAbs is abs.
func BigRatAbs(w *engine.Worker, a uint32) uint32 {
	if bignum.Of(w.Values).BigRat(a).Sign() < 0 {
		return BigRatNeg(w, a)
	}
	return a
}

// BigRatFloor is floor.
func BigRatFloor(w *engine.Worker, a uint32) uint32 {
	return rounded(w, a, func(sign int, _ bool) bool { return sign < 0 })
}

// BigRatCeil is ceil.
func BigRatCeil(w *engine.Worker, a uint32) uint32 {
	return rounded(w, a, func(sign int, _ bool) bool { return sign > 0 })
}

// BigRatRound is round, which takes halves away from zero.
func BigRatRound(w *engine.Worker, a uint32) uint32 {
	return rounded(w, a, func(_ int, halfOrMore bool) bool { return halfOrMore })
}

// rounded returns one of the integers around a: the one away from zero if away says so.
func rounded(w *engine.Worker, a uint32, away func(sign int, halfOrMore bool) bool) uint32 {
	x := bignum.Of(w.Values).BigRat(a)
	if x.IsInt() {
		return a
	}
	whole, rest := temporaries(w)
	whole.QuoRem(x.Num(), x.Denom(), &rest)
	if away(x.Sign(), rest.Lsh(&rest, 1).CmpAbs(x.Denom()) >= 0) {
		whole.Add(&whole, rest.SetInt64(int64(x.Sign())))
	}
	return bignum.Of(w.Values).FractionWord(&whole, rest.SetInt64(1))
}

// BigRatPow is pow, for integer exponents.
func BigRatPow(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigRat(a), bignum.Of(w.Values).BigRat(b)
	switch {
	case !y.IsInt():
		return 0, false
	case y.Sign() == 0:
		return reducedWord(w, 1, 1), true
	case x.Sign() == 0:
		return a, y.Sign() > 0
	case y.Num().BitLen() > 63:
		return 0, false
	}
	exponent := new(big.Int).Abs(y.Num())
	// A part of n bits is at least 2^(n-1).
	if hi, least := bits.Mul64(uint64(ratBits(x)-1), exponent.Uint64()); hi != 0 || least >= maxRatBits {
		return ratTooLarge(w)
	}
	num, denom := new(big.Int).Exp(x.Num(), exponent, nil), new(big.Int).Exp(x.Denom(), exponent, nil)
	if max(num.BitLen(), denom.BitLen()) > maxRatBits {
		return ratTooLarge(w)
	}
	if y.Sign() < 0 {
		num, denom = denom, num
	}
	if denom.Sign() < 0 {
		num, denom = num.Neg(num), denom.Neg(denom)
	}
	return bignum.Of(w.Values).FractionWord(num, denom), true
}

// BigRatSqrt is sqrt, for the exact roots of positive numbers.
func BigRatSqrt(w *engine.Worker, a uint32) (uint32, bool) {
	x := bignum.Of(w.Values).BigRat(a)
	if x.Sign() <= 0 {
		return 0, false
	}
	num, denom := new(big.Int).Sqrt(x.Num()), new(big.Int).Sqrt(x.Denom())
	if new(big.Int).Mul(num, num).Cmp(x.Num()) != 0 || new(big.Int).Mul(denom, denom).Cmp(x.Denom()) != 0 {
		return 0, false
	}
	return bignum.Of(w.Values).FractionWord(num, denom), true
}

// BigRatLog is log, which egglog defines for 1 alone.
func BigRatLog(w *engine.Worker, a uint32) (uint32, bool) {
	if !requireOne(w, "log", a) {
		return 0, false
	}
	return reducedWord(w, 0, 1), true
}

// BigRatCbrt is cbrt, which egglog defines for 1 alone.
func BigRatCbrt(w *engine.Worker, a uint32) (uint32, bool) { return a, requireOne(w, "cbrt", a) }

func requireOne(w *engine.Worker, name string, a uint32) bool {
	x := bignum.Of(w.Values).BigRat(a)
	if x.Num().Cmp(x.Denom()) != 0 {
		w.Abort(errors.New(name + " of a BigRat is defined only for 1"))
		return false
	}
	return true
}

// BigRatToFloat is to-f64.
func BigRatToFloat(w *engine.Worker, a uint32) float64 {
	x := bignum.Of(w.Values).BigRat(a)
	if p, ok := small(x.Num(), x.Denom()); ok {
		return float64(float64(p.num) / float64(p.denom))
	}
	nearest, _ := x.Float64()
	return nearest
}

// BigRatToInt is to-i64, for integers in range.
func BigRatToInt(w *engine.Worker, a uint32) (int64, bool) {
	x := bignum.Of(w.Values).BigRat(a)
	return x.Num().Int64(), x.IsInt() && x.Num().IsInt64()
}

// BigRatLess is <.
func BigRatLess(w *engine.Worker, a, b uint32) bool {
	x, y := bignum.Of(w.Values).BigRat(a), bignum.Of(w.Values).BigRat(b)
	if p, q, ok := bothSmall(x, y); ok {
		return p.num*q.denom < q.num*p.denom
	}
	return x.Cmp(y) < 0
}

// BigRatGreater is >.
func BigRatGreater(w *engine.Worker, a, b uint32) bool { return BigRatLess(w, b, a) }

// BigRatAtMost is <=.
func BigRatAtMost(w *engine.Worker, a, b uint32) bool { return !BigRatLess(w, b, a) }

// BigRatAtLeast is >=.
func BigRatAtLeast(w *engine.Worker, a, b uint32) bool { return !BigRatLess(w, a, b) }

// BigRatMin is min.
func BigRatMin(w *engine.Worker, a, b uint32) uint32 {
	if BigRatLess(w, b, a) {
		return b
	}
	return a
}

// BigRatMax is max.
func BigRatMax(w *engine.Worker, a, b uint32) uint32 {
	if BigRatLess(w, a, b) {
		return b
	}
	return a
}

func ratBits(x *big.Rat) int { return max(x.Num().BitLen(), x.Denom().BitLen()) }

func boundedRat(w *engine.Worker, x *big.Rat) (uint32, bool) {
	if ratBits(x) > maxRatBits {
		return ratTooLarge(w)
	}
	return bignum.Of(w.Values).BigRatWord(x), true
}

func ratTooLarge(w *engine.Worker) (uint32, bool) {
	return scratch.TooLarge(w, "a BigRat's numerator or denominator", maxRatBits, "bits")
}
