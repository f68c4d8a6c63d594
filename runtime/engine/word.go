package engine

import "math"

// BoolWord returns the stored form of a bool.
func BoolWord(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// SameFloat reports whether two floats are one f64: all NaNs are, and so are the two zeros.
func SameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
