// Package frozen is what release 98af288 generated from rules.egg. Never generate it again: see the package above.
package frozen

import "errors"

// ErrNegative is what the primitives that can stop a run return.
var ErrNegative = errors.New("negative number")

//joingen:primitive odd
func odd(n int64) bool { return n%2 != 0 }

//joingen:primitive half
func half(n int64) (int64, bool) { return n / 2, n%2 == 0 }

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
