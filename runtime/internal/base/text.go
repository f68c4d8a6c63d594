package base

import (
	"bytes"
	"math"
	"strconv"
)

// AppendFloat appends f as it stands in a printed term: without an exponent,
// and with ".0" if it would otherwise read as an i64.
func AppendFloat(dst []byte, f float64) []byte {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return appendNonFinite(dst, f)
	}
	dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	// The shortest digits of -2^63 lie just outside the range of an i64.
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		dst = append(dst, ".0"...)
	}
	return dst
}

// AppendFloatCompact appends f as to-string and JSON spell it: with a fraction
// if it is zero or its magnitude lies in [1e-4, 1e16), and else with an exponent.
func AppendFloatCompact(dst []byte, f float64) []byte {
	if size := math.Abs(f); size == 0 || size >= 1e-4 && size < 1e16 || math.IsInf(f, 0) || math.IsNaN(f) {
		return AppendFloat(dst, f)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	mark := bytes.LastIndexByte(dst, 'e')
	sign, digits := dst[mark+1], bytes.TrimLeft(dst[mark+2:], "0")
	dst = dst[:mark+1]
	if sign == '-' {
		dst = append(dst, sign)
	}
	return append(dst, digits...)
}

func appendNonFinite(dst []byte, f float64) []byte {
	switch {
	case f > 0:
		return append(dst, "inf"...)
	case f < 0:
		return append(dst, "-inf"...)
	}
	return append(dst, "NaN"...)
}
