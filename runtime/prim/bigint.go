package prim

import (
	"math"
	"math/big"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/scratch"
)

// temporaries returns two numbers in scratch space, so that a result of up to
// 512 bits allocates only if it is new.
func temporaries(w *engine.Worker) (first, second big.Int) {
	const room, wordSize = 512 / bits.UintSize, bits.UintSize / 8
	space := unsafe.Pointer(unsafe.SliceData(scratch.Bytes(w, (2*room+1)*wordSize)))
	digits := (*[2 * room]big.Word)(unsafe.Add(space, -uintptr(space)%wordSize))
	first.SetBits(digits[:0:room])
	second.SetBits(digits[room:room])
	return first, second
}

// BigInt is bigint.
func BigInt(w *engine.Worker, n int64) uint32 {
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.SetInt64(n))
}

// BigIntToString is to-string.
func BigIntToString(w *engine.Worker, a uint32) uint32 {
	n := bignum.Of(w.Values).BigInt(a)
	if n.IsInt64() {
		return IntToString(w, n.Int64())
	}
	return w.Values.BytesWord(n.Append(scratch.Bytes(w, n.BitLen()/3+2), 10))
}

// BigIntFromString is from-string: an optional sign, a digit, then digits and underscores.
func BigIntFromString(w *engine.Worker, s uint32) (uint32, bool) {
	text, negative := strings.CutPrefix(w.Values.String(s), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	if text == "" || text[0] == '_' || strings.TrimLeft(text, "0123456789_") != "" {
		return 0, false
	}
	text = strings.TrimLeft(strings.ReplaceAll(text, "_", ""), "0")
	if len(text) > maxIntBits/3 {
		return intTooLarge(w)
	}
	z, _ := temporaries(w)
	setDecimal(&z, text)
	if negative {
		z.Neg(&z)
	}
	return boundedInt(w, &z)
}

// setDecimal sets z to a run of digits. It halves long runs, on which big.Int.SetString is quadratic.
func setDecimal(z *big.Int, text string) {
	const fitsInt64 = 18
	if len(text) <= fitsInt64 {
		var n int64
		for i := range len(text) {
			n = 10*n + int64(text[i]-'0')
		}
		z.SetInt64(n)
		return
	}
	half := len(text) / 2
	high, low := new(big.Int), new(big.Int)
	setDecimal(high, text[:len(text)-half])
	setDecimal(low, text[len(text)-half:])
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(half)), nil)
	z.Add(high.Mul(high, scale), low)
}

// BigIntAdd is +.
func BigIntAdd(w *engine.Worker, a, b uint32) uint32 {
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.Add(bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)))
}

// BigIntSub is -.
func BigIntSub(w *engine.Worker, a, b uint32) uint32 {
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.Sub(bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)))
}

// BigIntMul is *.
func BigIntMul(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)
	if x.Sign() != 0 && y.Sign() != 0 && x.BitLen()+y.BitLen()-1 > maxIntBits {
		return intTooLarge(w)
	}
	z, _ := temporaries(w)
	return boundedInt(w, z.Mul(x, y))
}

// BigIntDiv is /, which truncates.
func BigIntDiv(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)
	if y.Sign() == 0 {
		return 0, false
	}
	quotient, remainder := temporaries(w)
	quotient.QuoRem(x, y, &remainder)
	return bignum.Of(w.Values).BigIntWord(&quotient), true
}

// BigIntRem is %, with the sign of a.
func BigIntRem(w *engine.Worker, a, b uint32) (uint32, bool) {
	x, y := bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)
	if y.Sign() == 0 {
		return 0, false
	}
	quotient, remainder := temporaries(w)
	quotient.QuoRem(x, y, &remainder)
	return bignum.Of(w.Values).BigIntWord(&remainder), true
}

// BigIntAnd is &.
func BigIntAnd(w *engine.Worker, a, b uint32) uint32 {
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.And(bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)))
}

// BigIntOr is |.
func BigIntOr(w *engine.Worker, a, b uint32) uint32 {
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.Or(bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)))
}

// BigIntXor is ^.
func BigIntXor(w *engine.Worker, a, b uint32) uint32 {
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.Xor(bignum.Of(w.Values).BigInt(a), bignum.Of(w.Values).BigInt(b)))
}

// BigIntNot is not-Z.
func BigIntNot(w *engine.Worker, a uint32) uint32 {
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.Not(bignum.Of(w.Values).BigInt(a)))
}

// BigIntShiftLeft is <<.
func BigIntShiftLeft(w *engine.Worker, a uint32, n int64) (uint32, bool) {
	x := bignum.Of(w.Values).BigInt(a)
	switch {
	case uint64(n) > math.MaxUint32:
		return 0, false
	case x.Sign() == 0:
		return a, true
	case int64(x.BitLen())+n > maxIntBits:
		return intTooLarge(w)
	}
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.Lsh(x, uint(n))), true
}

// BigIntShiftRight is >>, which rounds down.
func BigIntShiftRight(w *engine.Worker, a uint32, n int64) (uint32, bool) {
	if uint64(n) > math.MaxUint32 {
		return 0, false
	}
	z, _ := temporaries(w)
	return bignum.Of(w.Values).BigIntWord(z.Rsh(bignum.Of(w.Values).BigInt(a), uint(n))), true
}

// BigIntBits is bits, the length of the magnitude.
func BigIntBits(w *engine.Worker, a uint32) uint32 {
	return BigInt(w, int64(bignum.Of(w.Values).BigInt(a).BitLen()))
}

// BigIntLess is < and bool-<.
func BigIntLess(w *engine.Worker, a, b uint32) bool {
	return bignum.Of(w.Values).BigInt(a).Cmp(bignum.Of(w.Values).BigInt(b)) < 0
}

// BigIntGreater is > and bool->.
func BigIntGreater(w *engine.Worker, a, b uint32) bool { return BigIntLess(w, b, a) }

// BigIntAtMost is <= and bool-<=.
func BigIntAtMost(w *engine.Worker, a, b uint32) bool { return !BigIntLess(w, b, a) }

// BigIntAtLeast is >= and bool->=.
func BigIntAtLeast(w *engine.Worker, a, b uint32) bool { return !BigIntLess(w, a, b) }

// BigIntMin is min.
func BigIntMin(w *engine.Worker, a, b uint32) uint32 {
	if BigIntLess(w, b, a) {
		return b
	}
	return a
}

// BigIntMax is max.
func BigIntMax(w *engine.Worker, a, b uint32) uint32 {
	if BigIntLess(w, a, b) {
		return b
	}
	return a
}

func boundedInt(w *engine.Worker, n *big.Int) (uint32, bool) {
	if n.BitLen() > maxIntBits {
		return intTooLarge(w)
	}
	return bignum.Of(w.Values).BigIntWord(n), true
}

func intTooLarge(w *engine.Worker) (uint32, bool) {
	return scratch.TooLarge(w, "a BigInt", maxIntBits, "bits")
}
