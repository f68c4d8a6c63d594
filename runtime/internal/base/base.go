// Package base interns the values of the base sorts as 32-bit words, numbered
// in order of first appearance. It also says what is asked of a store of containers.
package base

import (
	"math"
	"math/big"
	"slices"
)

// Miss is the panic value that says that a condition would have interned a new value
// while matching ahead on several threads. Only package join freezes values, and only it
// recovers a Miss, to match that part again on one thread. To ask whether a value
// exists, call a Find method.
type Miss struct{}

// Values holds one graph's i64, f64, String, BigInt and BigRat values.
type Values struct {
	// While Frozen, every method that takes or returns a value is safe for
	// concurrent use, and interning a new one panics with Miss.
	Frozen bool

	ints, floats scalars

	strings     []string
	stringIndex index
	chunk       []byte // holds the newest strings in its length, and room for more

	bigInts     []*big.Int
	bigIntIndex index
	bigRats     []*big.Rat
	bigRatIndex index

	literals    struct{ ints, floats, strings int }
	heapedBytes int64 // of the strings and big numbers added since the literals
}

// firstLargeInt is the word of the first i64 that is not its own word.
const firstLargeInt = 1 << 31

// NewValues interns a program's literals, each list in order. The floats are bit patterns.
func NewValues(ints []int64, floats []uint64, strings []string) *Values {
	v := &Values{}
	v.ints.index.reserve(len(ints))
	for _, n := range ints {
		v.IntWord(n)
	}
	v.floats.index.reserve(len(floats))
	for _, bits := range floats {
		v.FloatWord(math.Float64frombits(bits))
	}
	v.addStringLiterals(strings)
	v.literals.ints, v.literals.floats, v.literals.strings = len(v.ints.bits), len(v.floats.bits), len(v.strings)
	return v
}

// Int returns the i64 that word stands for.
func (v *Values) Int(word uint32) int64 {
	if word < firstLargeInt {
		return int64(word)
	}
	return int64(v.ints.bits[word-firstLargeInt])
}

// IntWord interns an i64.
func (v *Values) IntWord(n int64) uint32 {
	if uint64(n) < firstLargeInt {
		return uint32(n)
	}
	return v.largeIntWord(n)
}

//go:noinline
func (v *Values) largeIntWord(n int64) uint32 {
	return firstLargeInt + v.ints.intern(uint64(n), 0, v.Frozen)
}

// FindInt returns the word of an i64, if it has one.
func (v *Values) FindInt(n int64) (uint32, bool) {
	if uint64(n) < firstLargeInt {
		return uint32(n), true
	}
	entry, ok := v.ints.find(uint64(n), 0)
	return firstLargeInt + entry, ok
}

// Float returns the f64 that word stands for.
func (v *Values) Float(word uint32) float64 { return math.Float64frombits(v.floats.bits[word]) }

// FloatWord interns an f64. All NaNs are one value. So are both zeros, which
// keep the sign that came first.
func (v *Values) FloatWord(f float64) uint32 {
	bits, ignored := floatKey(f)
	return v.floats.intern(bits, ignored, v.Frozen)
}

// FindFloat returns the word of an f64, if it has one.
func (v *Values) FindFloat(f float64) (uint32, bool) { return v.floats.find(floatKey(f)) }

// floatKey returns the bits to keep for an f64, and those of them that do not tell it from another.
func floatKey(f float64) (bits, ignored uint64) {
	const signBit, quietNaN = 1 << 63, 0x7ff8 << 48
	switch {
	case f == 0:
		return math.Float64bits(f), signBit
	case math.IsNaN(f):
		return quietNaN, 0
	}
	return math.Float64bits(f), 0
}

// MarkStored notes which numbers exist. No row that a query can see holds a later one.
func (v *Values) MarkStored() {
	v.ints.stored, v.floats.stored = uint32(len(v.ints.bits)), uint32(len(v.floats.bits))
}

// StoredInt returns the word of an i64 that existed at the last MarkStored. It is for
// a number that is only looked for in a table, and so need not be interned.
func (v *Values) StoredInt(n int64) (uint32, bool) {
	if uint64(n) < firstLargeInt {
		return uint32(n), true
	}
	entry, ok := v.ints.find(uint64(n), 0)
	return firstLargeInt + entry, ok && entry < v.ints.stored
}

// StoredFloat is StoredInt for an f64.
func (v *Values) StoredFloat(f float64) (uint32, bool) {
	entry, ok := v.floats.find(floatKey(f))
	return entry, ok && entry < v.floats.stored
}

// Reset forgets everything but the literals. Strings and big numbers that were
// handed out stay valid.
func (v *Values) Reset() {
	v.ints.truncate(v.literals.ints)
	v.floats.truncate(v.literals.floats)
	v.strings = slices.Delete(v.strings, v.literals.strings, len(v.strings))
	v.stringIndex.truncate(v.literals.strings)
	v.bigInts = slices.Delete(v.bigInts, 0, len(v.bigInts))
	v.bigIntIndex.truncate(0)
	v.bigRats = slices.Delete(v.bigRats, 0, len(v.bigRats))
	v.bigRatIndex.truncate(0)
	v.heapedBytes = 0
}

// Clone returns an independent copy.
func (v *Values) Clone() *Values {
	return &Values{
		ints:        v.ints.clone(),
		floats:      v.floats.clone(),
		strings:     slices.Clone(v.strings),
		stringIndex: v.stringIndex.clone(),
		bigInts:     slices.Clone(v.bigInts),
		bigIntIndex: v.bigIntIndex.clone(),
		bigRats:     slices.Clone(v.bigRats),
		bigRatIndex: v.bigRatIndex.clone(),
		literals:    v.literals,
		heapedBytes: v.heapedBytes,
	}
}

// Bytes returns the memory in use.
func (v *Values) Bytes() int64 {
	const stringHeader, pointer = 16, 8
	return v.ints.bytes() + v.floats.bytes() + v.heapedBytes +
		v.stringIndex.bytes() + stringHeader*int64(len(v.strings)) +
		v.bigIntIndex.bytes() + v.bigRatIndex.bytes() + pointer*int64(len(v.bigInts)+len(v.bigRats))
}

func missIf(frozen bool) {
	if frozen {
		panic(Miss{})
	}
}
