package hosts

import (
	"errors"
	"math"
	"math/big"
	"sync/atomic"
)

//joingen:primitive half
func half(n int64) (int64, bool) { return n / 2, n%2 == 0 }

//joingen:primitive odd
func odd(n int64) bool { return n%2 != 0 }

//joingen:primitive shout
func shout(text string, loud bool) string {
	if loud {
		return text + "!"
	}
	return text
}

//joingen:primitive hypot
func hypot(x, y float64) float64 { return math.Hypot(x, y) }

//joingen:primitive factorial
func factorial(n *big.Int) *big.Int { return new(big.Int).MulRange(1, n.Int64()) }

//joingen:primitive inverse
func inverse(q *big.Rat) *big.Rat { return new(big.Rat).Inv(q) }

// ErrNegative is what the primitives that can stop a run return.
var ErrNegative = errors.New("negative number")

//joingen:primitive checked
func checked(n int64) (int64, error) {
	if n < 0 {
		return 0, ErrNegative
	}
	return n, nil
}

//joingen:primitive gcd
func gcd(a, b int64) (int64, error) {
	if a < 0 || b < 0 {
		return 0, ErrNegative
	}
	for b != 0 {
		a, b = b, a%b
	}
	return a, nil
}

// Hook is the body of the primitive hook, so that a test can run any code inside a rule.
var Hook atomic.Pointer[func(int64)]

//joingen:primitive hook
func hook(n int64) int64 {
	(*Hook.Load())(n)
	return n
}

// Seed is the value of the global $seed, so that a test can make its definition fail.
var Seed atomic.Int64

//joingen:primitive seed
func seed() int64 { return Seed.Load() }
