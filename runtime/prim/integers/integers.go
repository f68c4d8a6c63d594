// Package integers implements the built-in primitives on sorts that are Go integer
// types, on the terms of package prim. Arithmetic wraps around, as it does in Go.
package integers

import "strconv"

// Integer is any such type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Add is +.
func Add[T Integer](a, b T) T { return a + b }

// Sub is -.
func Sub[T Integer](a, b T) T { return a - b }

// Mul is *.
func Mul[T Integer](a, b T) T { return a * b }

// Div is /.
func Div[T Integer](a, b T) (T, bool) {
	if b == 0 {
		return 0, false
	}
	return a / b, true
}

// Rem is %.
func Rem[T Integer](a, b T) (T, bool) {
	if b == 0 {
		return 0, false
	}
	return a % b, true
}

// ShiftLeft is <<.
func ShiftLeft[T Integer](a, by T) (T, bool) { return a << uint64(by), by >= 0 }

// ShiftRight is >>.
func ShiftRight[T Integer](a, by T) (T, bool) { return a >> uint64(by), by >= 0 }

// And is &.
func And[T Integer](a, b T) T { return a & b }

// Or is |.
func Or[T Integer](a, b T) T { return a | b }

// Xor is ^.
func Xor[T Integer](a, b T) T { return a ^ b }

// Min is min.
func Min[T Integer](a, b T) T { return min(a, b) }

// Max is max.
func Max[T Integer](a, b T) T { return max(a, b) }

// Less is <, and > with its arguments swapped.
func Less[T Integer](a, b T) bool { return a < b }

// AtMost is <=, and >= with its arguments swapped.
func AtMost[T Integer](a, b T) bool { return a <= b }

// Convert returns the same number in another type, if that has it.
func Convert[To, From Integer](n From) (To, bool) {
	converted := To(n)
	return converted, From(converted) == n && (converted < 0) == (n < 0)
}

// Parse reads a number as Go spells it: 255, 0xFF or 0b1111_1111.
func Parse[To Integer](text string) (To, bool) {
	if n, err := strconv.ParseUint(text, 0, 64); err == nil {
		return Convert[To](n)
	}
	n, err := strconv.ParseInt(text, 0, 64)
	converted, fits := Convert[To](n)
	return converted, fits && err == nil
}
