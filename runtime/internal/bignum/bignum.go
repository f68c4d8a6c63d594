// Package bignum interns BigInt and BigRat values, on the terms of package base.
package bignum

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/internal/base"
)

// Store holds one graph's big numbers.
type Store struct {
	bigInts     []*big.Int
	bigIntIndex base.Index
	bigRats     []fraction
	bigRatIndex base.Index
	heapedBytes int64
	values      *base.Values // that Of was last given
}

// fraction is a BigRat or a Rational.
type fraction struct {
	num, denom int64    // 0 unless both fit
	rat        *big.Rat // nil if it was made as a Rational, whose primitives need none
}

// Of returns the big numbers that go with values.
func Of(values *base.Values) *Store {
	v, _ := values.Big.(*Store)
	if v != nil && v.values == values {
		return v
	}
	return attach(values, v)
}

// In is Of for those who intern nothing, and so may work at the same time.
func In(values *base.Values) *Store {
	if v, ok := values.Big.(*Store); ok {
		return v
	}
	return new(Store)
}

// attach serves values that are new, cloned or moved. While they are frozen, it writes nothing.
func attach(values *base.Values, v *Store) *Store {
	own := &Store{}
	if v != nil {
		*own = *v
	}
	if own.values = values; !values.Frozen {
		values.Big = own
	}
	return own
}

func (v *Store) missIfFrozen() {
	if v.values.Frozen {
		panic(base.Miss{})
	}
}

// Clone returns an independent copy.
func (v *Store) Clone() base.Big {
	return &Store{slices.Clone(v.bigInts), v.bigIntIndex.Clone(), slices.Clone(v.bigRats), v.bigRatIndex.Clone(), v.heapedBytes, nil}
}

// Bytes returns about how much memory is in use.
func (v *Store) Bytes() int64 {
	return v.heapedBytes + base.EntryWeight*int64(len(v.bigInts)+len(v.bigRats))
}

// Mark says how many numbers there are.
type Mark struct {
	Ints, Rats  int
	heapedBytes int64
}

// Mark returns a point that Rewind can go back to.
func (v *Store) Mark() Mark { return Mark{len(v.bigInts), len(v.bigRats), v.heapedBytes} }

// Rewind forgets the numbers since a mark. Those that were handed out stay valid.
func (v *Store) Rewind(m Mark) {
	v.bigInts = slices.Delete(v.bigInts, m.Ints, len(v.bigInts))
	v.bigIntIndex.Truncate(m.Ints)
	v.bigRats = slices.Delete(v.bigRats, m.Rats, len(v.bigRats))
	v.bigRatIndex.Truncate(m.Rats)
	v.heapedBytes = m.heapedBytes
}

// BigInt returns the number that word stands for, which must not be modified.
func (v *Store) BigInt(word uint32) *big.Int { return v.bigInts[word] }

// BigIntWord interns a copy of n.
func (v *Store) BigIntWord(n *big.Int) uint32 {
	hash := uint32(hashBig(n))
	if word, ok := v.findBigInt(n, hash); ok {
		return word
	}
	v.missIfFrozen()
	v.bigInts = append(v.bigInts, new(big.Int).Set(n))
	v.heapedBytes += sizeOfBig(n)
	return v.bigIntIndex.Add(hash)
}

// FindBigInt returns the word of a BigInt, if it has one.
func (v *Store) FindBigInt(n *big.Int) (uint32, bool) { return v.findBigInt(n, uint32(hashBig(n))) }

func (v *Store) findBigInt(n *big.Int, hash uint32) (uint32, bool) {
	for word, at, ok := v.bigIntIndex.Next(hash, hash); ok; word, at, ok = v.bigIntIndex.Next(hash, at) {
		if v.bigInts[word].Cmp(n) == 0 {
			return word, true
		}
	}
	return 0, false
}

// BigRat returns the number that word stands for, which must not be modified.
func (v *Store) BigRat(word uint32) *big.Rat {
	f := &v.bigRats[word]
	if f.rat == nil {
		return big.NewRat(f.num, f.denom)
	}
	return f.rat
}

// SmallFraction returns the parts of a number, which must fit.
func (v *Store) SmallFraction(word uint32) (num, denom int64) {
	return v.bigRats[word].num, v.bigRats[word].denom
}

// BigRatWord interns a copy of q.
func (v *Store) BigRatWord(q *big.Rat) uint32 { return v.FractionWord(q.Num(), q.Denom()) }

// FractionWord interns num/denom, which must be in lowest terms with denom positive.
func (v *Store) FractionWord(num, denom *big.Int) uint32 {
	hash := hashFraction(num, denom)
	if word, ok := v.findFraction(num, denom, hash); ok {
		return word
	}
	v.missIfFrozen()
	q := new(big.Rat).SetInt(num)
	q.Denom().Set(denom) // unlike SetFrac, this does not reduce again
	f := fraction{rat: q}
	if num.IsInt64() && denom.IsInt64() {
		f.num, f.denom = num.Int64(), denom.Int64()
	}
	v.bigRats = append(v.bigRats, f)
	v.heapedBytes += sizeOfBig(num) + sizeOfBig(denom)
	return v.bigRatIndex.Add(hash)
}

// SmallFractionWord is FractionWord for parts that fit an int64.
func (v *Store) SmallFractionWord(num, denom int64) uint32 {
	hash := hashSmall(num, denom)
	if word, ok := v.findSmall(num, denom, hash); ok {
		return word
	}
	v.missIfFrozen()
	v.bigRats = append(v.bigRats, fraction{num: num, denom: denom})
	return v.bigRatIndex.Add(hash)
}

// FindBigRat returns the word of a BigRat, if it has one.
func (v *Store) FindBigRat(q *big.Rat) (uint32, bool) {
	return v.findFraction(q.Num(), q.Denom(), hashFraction(q.Num(), q.Denom()))
}

func (v *Store) findFraction(num, denom *big.Int, hash uint32) (uint32, bool) {
	if num.IsInt64() && denom.IsInt64() {
		return v.findSmall(num.Int64(), denom.Int64(), hash)
	}
	for word, at, ok := v.bigRatIndex.Next(hash, hash); ok; word, at, ok = v.bigRatIndex.Next(hash, at) {
		// Both are in lowest terms, which spares the multiplications of Rat.Cmp.
		if known := v.bigRats[word].rat; known != nil && known.Num().Cmp(num) == 0 && known.Denom().Cmp(denom) == 0 {
			return word, true
		}
	}
	return 0, false
}

func (v *Store) findSmall(num, denom int64, hash uint32) (uint32, bool) {
	for word, at, ok := v.bigRatIndex.Next(hash, hash); ok; word, at, ok = v.bigRatIndex.Next(hash, at) {
		if known := &v.bigRats[word]; known.num == num && known.denom == denom {
			return word, true
		}
	}
	return 0, false
}

func hashSmall(num, denom int64) uint32 {
	var parts [16]byte
	binary.LittleEndian.PutUint64(parts[:], uint64(num))
	binary.LittleEndian.PutUint64(parts[8:], uint64(denom))
	return uint32(xxhash.Sum64(parts[:]))
}

func hashFraction(num, denom *big.Int) uint32 {
	if num.IsInt64() && denom.IsInt64() {
		return hashSmall(num.Int64(), denom.Int64())
	}
	return uint32(hashBig(num) ^ bits.RotateLeft64(hashBig(denom), 32))
}

func hashBig(n *big.Int) uint64 { return xxhash.Sum64(magnitude(n)) + uint64(n.Sign()) }

func sizeOfBig(n *big.Int) int64 { return int64(unsafe.Sizeof(*n)) + int64(len(magnitude(n))) }

func magnitude(n *big.Int) []byte {
	words := n.Bits()
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*bits.UintSize/8)
}
