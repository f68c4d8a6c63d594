package laws

import (
	"go/types"
	"math"
)

// KindOf numbers an integer type. Distinct types that share an underlying type need distinct serial numbers.
func KindOf(underlying types.BasicKind, serial int) int64 {
	return int64(serial)<<8 | int64(underlying)
}

func underlying(kind int64) types.BasicKind { return types.BasicKind(kind & 0xff) }

// Signed reports whether a kind has negative values.
//
//joingen:primitive signed
func Signed(kind int64) bool { return underlying(kind) <= types.Int64 }

// Wrap reduces n to the width of a kind. A uint64 keeps its bits, and so may look negative.
// The width of int, uint and uintptr varies, so there Wrap fails unless n fits in 32 bits.
//
//joingen:primitive wrap
func Wrap(kind, n int64) (int64, bool) {
	switch underlying(kind) {
	case types.Int8:
		return int64(int8(n)), true
	case types.Int16:
		return int64(int16(n)), true
	case types.Int32:
		return int64(int32(n)), true
	case types.Uint8:
		return int64(uint8(n)), true
	case types.Uint16:
		return int64(uint16(n)), true
	case types.Uint32:
		return int64(uint32(n)), true
	case types.Int64, types.Uint64:
		return n, true
	case types.Int:
		return n, math.MinInt32 <= n && n <= math.MaxInt32
	}
	return n, 0 <= n && n <= math.MaxUint32
}

// The built-in arithmetic of rules fails on overflow, where Go's wraps round.

//joingen:primitive wrapping-add
func wrappingAdd(kind, a, b int64) (int64, bool) { return Wrap(kind, a+b) }

//joingen:primitive wrapping-sub
func wrappingSub(kind, a, b int64) (int64, bool) { return Wrap(kind, a-b) }

//joingen:primitive wrapping-mul
func wrappingMul(kind, a, b int64) (int64, bool) { return Wrap(kind, a*b) }

//joingen:primitive less
func less(kind, a, b int64) bool {
	if Signed(kind) {
		return a < b
	}
	return uint64(a) < uint64(b)
}
