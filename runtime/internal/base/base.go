// Package base interns the values of the base sorts as 32-bit words, numbered
// in order of first appearance. It also says what is asked of a store of containers.
package base

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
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
	// ZeroUnseen means that the program has yet to reach its f64 literal of zero,
	// so the next zero to be interned still decides the sign.
	ZeroUnseen bool

	Big Big        // nil until package bignum interns a number
	Go  []GoValues // of each sort that is a Go type

	ints, floats scalars

	strings     []string
	stringIndex Index
	chunk       []byte // holds the newest strings in its length, and room for more
	otherChunk  []byte // see SwapChunk

	literals    Mark
	heapedBytes int64 // of the strings added since the literals
}

// FirstLargeInt is the word of the first i64 that is not its own word.
const FirstLargeInt = 1 << 31

// NewValues interns a program's literals, each list in order. The strings are distinct. The floats are bit patterns.
func NewValues(ints []int64, floats []uint64, strings []string) *Values {
	v := &Values{strings: slices.Clone(strings)}
	v.ints.index.reserve(len(ints))
	for _, n := range ints {
		v.IntWord(n)
	}
	v.floats.index.reserve(len(floats))
	for _, bits := range floats {
		v.FloatWord(math.Float64frombits(bits))
	}
	v.stringIndex.reserve(len(strings))
	for _, s := range strings {
		v.stringIndex.Add(uint32(xxhash.Sum64String(s)))
	}
	v.literals = v.Mark()
	return v
}

// Int returns the i64 that word stands for.
func (v *Values) Int(word uint32) int64 {
	if word < FirstLargeInt {
		return int64(word)
	}
	return int64(v.ints.bits[word-FirstLargeInt])
}

// IntWord interns an i64.
func (v *Values) IntWord(n int64) uint32 {
	if uint64(n) < FirstLargeInt {
		return uint32(n)
	}
	return v.largeIntWord(n)
}

//go:noinline
func (v *Values) largeIntWord(n int64) uint32 {
	return FirstLargeInt + v.ints.intern(uint64(n), 0, v.Frozen)
}

// FindInt returns the word of an i64, if it has one.
func (v *Values) FindInt(n int64) (uint32, bool) {
	if uint64(n) < FirstLargeInt {
		return uint32(n), true
	}
	entry, ok := v.ints.find(uint64(n), 0)
	return FirstLargeInt + entry, ok
}

// Float returns the f64 that word stands for.
func (v *Values) Float(word uint32) float64 { return math.Float64frombits(v.floats.bits[word]) }

// FloatWord interns an f64. All NaNs are one value. So are both zeros, which
// keep the sign that came first.
func (v *Values) FloatWord(f float64) uint32 {
	bits, ignored := floatKey(f)
	word := v.floats.intern(bits, ignored, v.Frozen)
	if v.ZeroUnseen && f == 0 {
		missIf(v.Frozen)
		v.floats.bits[word], v.ZeroUnseen = bits, false
	}
	return word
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
	for _, values := range v.Go {
		values.MarkStored()
	}
}

// StoredInt returns the word of an i64 that existed at the last MarkStored. It is for
// a number that is only looked for in a table, and so need not be interned.
func (v *Values) StoredInt(n int64) (word uint32, ok bool) {
	if word = uint32(n); uint64(n) >= FirstLargeInt {
		word = v.storedLargeInt(n)
	}
	return word, word != notStored
}

const notStored = math.MaxUint32

//go:noinline
func (v *Values) storedLargeInt(n int64) uint32 {
	if entry, ok := v.ints.find(uint64(n), 0); ok && entry < v.ints.stored {
		return FirstLargeInt + entry
	}
	return notStored
}

// StoredFloat is StoredInt for an f64.
func (v *Values) StoredFloat(f float64) (uint32, bool) {
	entry, ok := v.floats.find(floatKey(f))
	return entry, ok && entry < v.floats.stored
}

// Mark says how many values of each sort there are.
type Mark struct {
	Ints, Floats, Strings int
	heapedBytes           int64
}

// Mark returns a point that Rewind can go back to.
func (v *Values) Mark() Mark {
	return Mark{len(v.ints.bits), len(v.floats.bits), len(v.strings), v.heapedBytes}
}

// Rewind forgets the values since a mark, other than big numbers. Strings that were handed out stay valid.
func (v *Values) Rewind(m Mark) {
	v.ints.truncate(m.Ints)
	v.floats.truncate(m.Floats)
	v.strings = slices.Delete(v.strings, m.Strings, len(v.strings))
	v.stringIndex.Truncate(m.Strings)
	v.heapedBytes = m.heapedBytes
}

// Reset forgets everything but the literals.
func (v *Values) Reset() {
	v.Rewind(v.literals)
	v.Big = nil
	for _, values := range v.Go {
		values.Reset()
	}
}

// EntryWeight is about how many bytes it takes to intern a value, apart from its contents.
const EntryWeight = 32

// Weight returns about how many bytes the values take, without spare room.
func (v *Values) Weight() int64 {
	return v.pluggedBytes() + v.heapedBytes + EntryWeight*int64(len(v.ints.bits)+len(v.floats.bits)+len(v.strings))
}

// Clone returns an independent copy.
func (v *Values) Clone() *Values {
	clone := &Values{
		ints:        v.ints.clone(),
		floats:      v.floats.clone(),
		strings:     slices.Clone(v.strings),
		stringIndex: v.stringIndex.Clone(),
		literals:    v.literals,
		heapedBytes: v.heapedBytes,
	}
	if v.Big != nil {
		clone.Big = v.Big.Clone()
	}
	for _, values := range v.Go {
		clone.Go = append(clone.Go, values.Clone())
	}
	return clone
}

// Bytes returns the memory in use.
func (v *Values) Bytes() int64 {
	const stringHeader = 16
	return v.ints.bytes() + v.floats.bytes() + v.heapedBytes + v.pluggedBytes() + v.stringIndex.bytes() + stringHeader*int64(len(v.strings))
}

func (v *Values) pluggedBytes() (total int64) {
	if v.Big != nil {
		total = v.Big.Bytes()
	}
	for _, values := range v.Go {
		total += values.Bytes()
	}
	return total
}

func missIf(frozen bool) {
	if frozen {
		panic(Miss{})
	}
}
