package floats

import "math"

// Package math computes exp, log and pow differently on different processors.
// These versions use plain IEEE operations, each product rounded by a conversion
// so that none is fused. They carry some 70 bits and so all but always round
// correctly, as the C libraries behind egglog nearly do.

// wide is the number hi+lo, where hi is that sum rounded.
type wide struct{ hi, lo float64 }

// ln 2 in three parts. The first two are short enough to be multiplied by an exponent exactly.
const (
	ln2High   = 0x1.62e42feep-1
	ln2Middle = 0x1.a39ef356p-33
	ln2Low    = 0x1.93c7673007e5fp-65
)

func exactSum(a, b float64) wide {
	sum := a + b
	part := sum - a
	return wide{sum, (a - (sum - part)) + (b - part)}
}

// renormalized is exactSum for |hi| >= |lo|.
func renormalized(hi, lo float64) wide {
	sum := hi + lo
	return wide{sum, lo - (sum - hi)}
}

// halves splits a into two parts whose products with other such parts are exact.
func halves(a float64) (hi, lo float64) {
	scaled := float64(a * (1<<27 + 1))
	hi = scaled - (scaled - a)
	return hi, a - hi
}

func exactProduct(a, b float64) wide {
	product := float64(a * b)
	a1, a2 := halves(a)
	b1, b2 := halves(b)
	return wide{product, float64(a1*b1) - product + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)}
}

func (a wide) plus(b float64) wide {
	sum := exactSum(a.hi, b)
	return renormalized(sum.hi, sum.lo+a.lo)
}

func (a wide) times(b wide) wide {
	product := exactProduct(a.hi, b.hi)
	return renormalized(product.hi, product.lo+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func (a wide) over(b wide) wide {
	quotient := float64(a.hi / b.hi)
	back := exactProduct(quotient, b.hi)
	rest := a.hi - back.hi - back.lo + a.lo - float64(quotient*b.lo)
	return renormalized(quotient, float64(rest/b.hi))
}

// scaled returns a times 2^k, rounded once.
func (a wide) scaled(k int) float64 {
	const smallestNormal = 0x1p-1022
	result := math.Ldexp(a.hi, k)
	if result <= smallestNormal {
		// Scaling rounded hi again, and lo may tip that the other way.
		result += math.Ldexp(a.hi-math.Ldexp(result, -k)+a.lo, k)
	}
	return result
}

// exp returns e^x as 2^k e^r, with the Taylor series of 120 e^r, whose leading
// coefficients are integers. Only those terms need more than one float64.
func exp(x wide) float64 {
	switch {
	case math.IsNaN(x.hi):
		return x.hi
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	}
	k := math.Round(float64(x.hi * math.Log2E))
	r := exactSum(x.hi-float64(k*ln2High), -float64(k*ln2Middle)).plus(x.lo).plus(-float64(k * ln2Low))
	tail := 0.0
	for _, c := range [...]float64{
		120.0 / 355687428096000, 120.0 / 20922789888000, 120.0 / 1307674368000, 120.0 / 87178291200,
		120.0 / 6227020800, 120.0 / 479001600, 120.0 / 39916800, 120.0 / 3628800,
		120.0 / 362880, 120.0 / 40320, 120.0 / 5040, 120.0 / 720,
	} {
		tail = float64(tail*r.hi) + c
	}
	sum := wide{hi: tail}
	for _, c := range [...]float64{1, 5, 20, 60, 120, 120} {
		sum = sum.times(r).plus(c)
	}
	return sum.over(wide{hi: 120}).scaled(int(k))
}

// log returns the logarithm of a positive, finite x = 2^k m as k ln 2 plus
// 2 atanh s, where s = (m-1)/(m+1). That series is scaled by 945 as exp's is by 120.
func log(x float64) wide {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = m+m, exponent-1
	}
	s := wide{hi: m - 1}.over(exactSum(m, 1))
	square := s.times(s)
	tail := 0.0
	for _, c := range [...]float64{
		945.0 / 33, 945.0 / 31, 945.0 / 29, 945.0 / 27, 945.0 / 25, 945.0 / 23,
		945.0 / 21, 945.0 / 19, 945.0 / 17, 945.0 / 15, 945.0 / 13, 945.0 / 11,
	} {
		tail = float64(tail*square.hi) + c
	}
	sum := wide{hi: tail}
	for _, c := range [...]float64{105, 135, 189, 315, 945} {
		sum = sum.times(square).plus(c)
	}
	k := float64(exponent)
	return sum.times(s).over(wide{hi: 945.0 / 2}).plus(float64(k * ln2High)).plus(float64(k * ln2Middle)).plus(float64(k * ln2Low))
}

// pow returns x^y, with C's special cases.
func pow(x, y float64) float64 {
	switch {
	case x == 0 || x == 1 || y == 0 || y == 1 || !isFinite(x) || !isFinite(y):
		return math.Pow(x, y) // which computes nothing in these cases
	case y == 2:
		return float64(x * x)
	case x > 0:
		return positivePow(x, y)
	case y != math.Trunc(y):
		return math.NaN()
	case math.Abs(y) < 1<<53 && int64(y)&1 == 1:
		return -positivePow(-x, y)
	}
	return positivePow(-x, y)
}

func positivePow(x, y float64) float64 {
	if x == 1 {
		return 1
	}
	logarithm := log(x)
	if estimate := float64(logarithm.hi * y); math.Abs(estimate) > 800 {
		return exp(wide{hi: estimate}) // out of range, and y may be too large to split
	}
	return exp(logarithm.times(wide{hi: y}))
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
