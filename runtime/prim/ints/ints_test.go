package ints

import (
	"math"
	"math/big"
	"testing"
)

// The edge cases of each primitive are egglog programs, in gen/internal/prims.

func TestCheckedArithmeticAgreesWithBigInt(t *testing.T) {
	var values []int64
	for _, n := range []int64{0, 2, 1 << 31, 3037000500, 1 << 32, 1 << 62, math.MaxInt64 - 1} {
		values = append(values, n-1, n, n+1, -n-2, -n-1, -n)
	}
	for name, op := range map[string]struct {
		checked func(a, b int64) (int64, bool)
		exact   func(z, a, b *big.Int) *big.Int
	}{"+": {IntAdd, (*big.Int).Add}, "-": {IntSub, (*big.Int).Sub}, "*": {IntMul, (*big.Int).Mul}} {
		for _, a := range values {
			for _, b := range values {
				want := op.exact(new(big.Int), big.NewInt(a), big.NewInt(b))
				if got, ok := op.checked(a, b); ok != want.IsInt64() || ok && got != want.Int64() {
					t.Errorf("%d %s %d = %d, %v; want %v", a, name, b, got, ok, want)
				}
			}
		}
	}
}
