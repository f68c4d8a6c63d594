// Package ints implements the primitives on i64 and bool, and those that compare
// values of any sort.
// Package prim gives the conventions. Only generated code may use either.
package ints

import (
	"math"
	"math/bits"
	"slices"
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
	quotient, ok := IntDiv(a, b)
	return a - quotient*b, ok
}

// IntShiftLeft is <<, which drops high bits.
func IntShiftLeft(a, n int64) (int64, bool) { return a << (n & 63), uint64(n) < 64 }

// IntShiftRight is >>, which keeps the sign.
func IntShiftRight(a, n int64) (int64, bool) { return a >> (n & 63), uint64(n) < 64 }

// IntLog2 is log2, rounded down.
func IntLog2(a int64) (int64, bool) { return int64(bits.Len64(uint64(a)) - 1), a > 0 }

// IntAbs is abs, which fails on overflow.
func IntAbs(a int64) (int64, bool) { return max(a, -a), a != math.MinInt64 }

func IntAnd(a, b int64) int64    { return a & b }
func IntOr(a, b int64) int64     { return a | b }
func IntXor(a, b int64) int64    { return a ^ b }
func IntNot(a int64) int64       { return ^a }
func IntMin(a, b int64) int64    { return min(a, b) }
func IntMax(a, b int64) int64    { return max(a, b) }
func IntToFloat(a int64) float64 { return float64(a) }

func IntEqual(a, b int64) bool    { return a == b }
func IntNotEqual(a, b int64) bool { return a != b }
func IntLess(a, b int64) bool     { return a < b }
func IntGreater(a, b int64) bool  { return a > b }
func IntAtMost(a, b int64) bool   { return a <= b }
func IntAtLeast(a, b int64) bool  { return a >= b }

func Not(a bool) bool        { return !a }
func And(a, b bool) bool     { return a && b }
func Or(values ...bool) bool { return slices.Contains(values, true) }
func Xor(a, b bool) bool     { return a != b }
func Implies(a, b bool) bool { return !a || b }
func Guard(a bool) bool      { return a }

// These compare the words of any sort.

func Equal(a, b uint32) bool         { return a == b }
func NotEqual(a, b uint32) bool      { return a != b }
func OrderingMin(a, b uint32) uint32 { return min(a, b) }
func OrderingMax(a, b uint32) uint32 { return max(a, b) }
