package floats

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

const referenceBits = 200

func precise(x float64) *big.Float { return new(big.Float).SetPrec(referenceBits).SetFloat64(x) }

// preciseExp sums the series of a tiny fraction of x, and squares it back up.
func preciseExp(x *big.Float) *big.Float {
	const halvings = 20
	r, sum := new(big.Float).SetMantExp(x, -halvings), precise(1)
	for n := 16.0; n > 0; n-- {
		sum.Add(sum.Quo(sum.Mul(sum, r), precise(n)), precise(1))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// preciseLog improves an estimate by Newton's method.
func preciseLog(x float64) *big.Float {
	y := precise(math.Log(x))
	for range 2 {
		ratio := precise(x)
		y.Add(y, ratio.Sub(ratio.Quo(ratio, preciseExp(y)), precise(1)))
	}
	return y
}

// Correctly rounded results are the same on every processor.
func TestElementaryFunctionsRoundCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	check := func(name string, x, y, got float64, exact *big.Float) {
		if want, _ := exact.Float64(); got != want {
			t.Errorf("%s(%v, %v) = %v, want %v", name, x, y, got, want)
		}
	}
	for i := range 3000 {
		scale := []float64{1e-9, 0.3, 5, 700}[i%4]
		power := scale * (2*random.Float64() - 1)
		check("exp", power, 0, FloatExp(power), preciseExp(precise(power)))
		subnormal := -706 - 40*random.Float64()
		check("exp", subnormal, 0, FloatExp(subnormal), preciseExp(precise(subnormal)))

		x := math.Exp(power) * (1 + random.Float64()*1e-12)
		logarithm := preciseLog(x)
		got, _ := FloatLog(x)
		check("log", x, 0, got, logarithm)

		y := []float64{3, 750 / scale}[i/4%2] * (2*random.Float64() - 1)
		check("pow", x, y, pow(x, y), preciseExp(logarithm.Mul(logarithm, precise(y))))
	}
}

func TestPowIsExactWhereItCanBe(t *testing.T) {
	for x := 2.0; x < 50; x++ {
		for y, want := 0.0, 1.0; want < 1<<53; y, want = y+1, want*x {
			if got, root := pow(x, y), pow(x*x, y/2); got != want || root != want {
				t.Errorf("%v^%v = %v or %v, want %v", x, y, got, root, want)
			}
		}
	}
}
