package base

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

// AppendFloat appends f as it stands in a printed term: without an exponent,
// and with ".0" if it would otherwise read as an i64.
func AppendFloat(dst []byte, f float64) []byte {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return appendNonFinite(dst, f)
	}
	dst = appendShortest(dst, f, 'f')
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
	dst = appendShortest(dst, f, 'e')
	mark := bytes.LastIndexByte(dst, 'e')
	sign, digits := dst[mark+1], bytes.TrimLeft(dst[mark+2:], "0")
	dst = dst[:mark+1]
	if sign == '-' {
		dst = append(dst, sign)
	}
	return append(dst, digits...)
}

// appendShortest appends the fewest digits that read back as f. If f lies midway
// between two such numbers, strconv takes the even one and egglog the larger.
func appendShortest(dst []byte, f float64, format byte) []byte {
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, format, -1, 64)
	exact, ok := exactDigits(f)
	if !ok {
		return dst
	}
	text, _, _ := bytes.Cut(dst[start:], []byte("e"))
	var digits uint64
	for _, c := range text {
		if c >= '0' {
			digits = 10*digits + uint64(c-'0')
		}
	}
	if 10*digits+5 == exact {
		text[len(text)-1]++ // it is even, so nothing carries
	}
	return dst
}

// exactDigits returns all the decimal digits of f, if it has a fraction and they fit.
func exactDigits(f float64) (digits uint64, ok bool) {
	fraction, exponent := math.Frexp(math.Abs(f))
	digits = uint64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(digits)
	digits >>= zeros
	places := 53 - zeros - exponent
	for range places { // dividing by 2 is multiplying by 5 and moving the point
		if digits > math.MaxUint64/5 {
			return 0, false
		}
		digits *= 5
	}
	return digits, places > 0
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

// AppendString appends a String as it stands in a term.
func AppendString(text []byte, s string) []byte {
	text = append(text, '"')
	for i := range len(s) {
		if s[i] == '"' || s[i] == '\\' {
			text = append(text, '\\')
		}
		text = append(text, s[i])
	}
	return append(text, '"')
}
