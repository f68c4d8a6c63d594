package subquery

import (
	"math"
	"math/big"
)

// This file adds numbers without rounding or overflow, so that no result depends on their order.

// integer is small, unless it does not fit. It is never modified.
type integer struct {
	small int64
	large *big.Int
}

func integerOf(n *big.Int) integer {
	if n.IsInt64() {
		return integer{small: n.Int64()}
	}
	return integer{large: n}
}

func (a integer) big() *big.Int {
	if a.large != nil {
		return a.large
	}
	return big.NewInt(a.small)
}

func (a integer) plus(b integer) integer {
	if sum := a.small + b.small; a.large == nil && b.large == nil && (sum^a.small)&(sum^b.small) >= 0 {
		return integer{small: sum}
	}
	return integerOf(new(big.Int).Add(a.big(), b.big()))
}

func (a integer) times(b integer) integer {
	const safe = 1 << 62 // far enough below the limit for the rounding not to matter
	if a.large == nil && b.large == nil && math.Abs(float64(a.small)*float64(b.small)) < safe {
		return integer{small: a.small * b.small}
	}
	return integerOf(new(big.Int).Mul(a.big(), b.big()))
}

// floatSum is units times two to the exponent, unless a term was not finite.
type floatSum struct {
	units, term big.Int
	exponent    int
	notFinite   float64
}

func (s *floatSum) reset() {
	s.units.SetInt64(0)
	s.notFinite = 0
}

func (s *floatSum) add(value float64, weight integer) {
	const mantissaBits = 53
	if math.IsNaN(value) || math.IsInf(value, 0) {
		s.notFinite += value
		return
	}
	fraction, exponent := math.Frexp(value)
	exponent -= mantissaBits
	if s.term.SetInt64(int64(math.Ldexp(fraction, mantissaBits))); weight != (integer{small: 1}) {
		s.term.Mul(&s.term, weight.big())
	}
	if s.units.Sign() == 0 {
		s.exponent = exponent
	} else if exponent < s.exponent {
		s.units.Lsh(&s.units, uint(s.exponent-exponent))
		s.exponent = exponent
	}
	s.units.Add(&s.units, s.term.Lsh(&s.term, uint(exponent-s.exponent)))
}

// rounded returns the nearest f64.
func (s *floatSum) rounded() float64 {
	if s.notFinite != 0 {
		return s.notFinite
	}
	var exact big.Float
	nearest, _ := exact.SetMantExp(exact.SetInt(&s.units), s.exponent).Float64()
	return nearest
}
