// Package ints implements the primitives on i64 and bool, and those that compare
// values of any sort.
// Package prim gives the conventions. Only generated code may use either.
package ints

import (
	"math"
	"math/bits"
)

// IntAdd is +, which fails on overflow.
func IntAdd(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

// IntSub is -, which fails on overflow.
func IntSub(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// IntMul is *, which fails on overflow.
func IntMul(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return int64(lo), int64(hi)-a>>63&b-b>>63&a == int64(lo)>>63
}

// IntDiv is /, which truncates.
func IntDiv(a, b int64) (int64, bool) {
	if b == 0 || b == -1 && a == math.MinInt64 {
		return 0, false
	}
	return a / b, true
}

// IntRem is %, which fails where / does.
func IntRem(a, b int64) (int64, bool) {
	if b == 0 || b == -1 && a == math.MinInt64 {
		return 0, false
	}
	return a % b, true
}

// IntAnd is &.
func IntAnd(a, b int64) int64 { return a & b }

// IntOr is |.
func IntOr(a, b int64) int64 { return a | b }

// IntXor is ^.
func IntXor(a, b int64) int64 { return a ^ b }

// IntNot is not-i64.
func IntNot(a int64) int64 { return ^a }

// IntShiftLeft is <<, which drops high bits.
func IntShiftLeft(a, n int64) (int64, bool) { return a << (n & 63), uint64(n) < 64 }

// IntShiftRight is >>, which keeps the sign.
func IntShiftRight(a, n int64) (int64, bool) { return a >> (n & 63), uint64(n) < 64 }

// IntLog2 is log2, rounded down.
func IntLog2(a int64) (int64, bool) { return int64(bits.Len64(uint64(a)) - 1), a > 0 }

// IntAbs is abs.
func IntAbs(a int64) (int64, bool) { return max(a, -a), a != math.MinInt64 }

// IntMin is min.
func IntMin(a, b int64) int64 { return min(a, b) }

// IntMax is max.
func IntMax(a, b int64) int64 { return max(a, b) }

// IntEqual is bool-= and value-eq.
func IntEqual(a, b int64) bool { return a == b }

// IntNotEqual is != and bool-!=.
func IntNotEqual(a, b int64) bool { return a != b }

// IntLess is < and bool-<.
func IntLess(a, b int64) bool { return a < b }

// IntGreater is > and bool->.
func IntGreater(a, b int64) bool { return a > b }

// IntAtMost is <= and bool-<=.
func IntAtMost(a, b int64) bool { return a <= b }

// IntAtLeast is >= and bool->=.
func IntAtLeast(a, b int64) bool { return a >= b }

// IntToFloat is to-f64.
func IntToFloat(a int64) float64 { return float64(a) }

// Not is not.
func Not(a bool) bool { return !a }

// And is and.
func And(a, b bool) bool { return a && b }

// Or is or.
func Or(values ...bool) bool {
	result := false
	for _, value := range values {
		result = result || value
	}
	return result
}

// Xor is xor.
func Xor(a, b bool) bool { return a != b }

// Implies is =>.
func Implies(a, b bool) bool { return !a || b }

// Guard is guard.
func Guard(a bool) bool { return a }

// Equal is value-eq on words.
func Equal(a, b uint32) bool { return a == b }

// NotEqual is != and bool-!= on words.
func NotEqual(a, b uint32) bool { return a != b }

// OrderingMin is ordering-min.
func OrderingMin(a, b uint32) uint32 { return min(a, b) }

// OrderingMax is ordering-max.
func OrderingMax(a, b uint32) uint32 { return max(a, b) }
