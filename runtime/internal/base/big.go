package base

import (
	"math/big"
	"math/bits"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// BigInt returns the number that word stands for, which must not be modified.
func (v *Values) BigInt(word uint32) *big.Int { return v.bigInts[word] }

// BigIntWord interns a copy of n.
func (v *Values) BigIntWord(n *big.Int) uint32 {
	hash := uint32(hashBig(n))
	if word, ok := v.findBigInt(n, hash); ok {
		return word
	}
	missIf(v.Frozen)
	v.bigInts = append(v.bigInts, new(big.Int).Set(n))
	v.heapedBytes += sizeOfBig(n)
	return v.bigIntIndex.add(hash)
}

// FindBigInt returns the word of a BigInt, if it has one.
func (v *Values) FindBigInt(n *big.Int) (uint32, bool) { return v.findBigInt(n, uint32(hashBig(n))) }

func (v *Values) findBigInt(n *big.Int, hash uint32) (uint32, bool) {
	for word, at, ok := v.bigIntIndex.next(hash, hash); ok; word, at, ok = v.bigIntIndex.next(hash, at) {
		if v.bigInts[word].Cmp(n) == 0 {
			return word, true
		}
	}
	return 0, false
}

// BigRat returns the number that word stands for, which must not be modified.
func (v *Values) BigRat(word uint32) *big.Rat { return v.bigRats[word] }

// BigRatWord interns a copy of q.
func (v *Values) BigRatWord(q *big.Rat) uint32 { return v.FractionWord(q.Num(), q.Denom()) }

// FractionWord interns num/denom, which must be in lowest terms with denom positive.
func (v *Values) FractionWord(num, denom *big.Int) uint32 {
	hash := hashFraction(num, denom)
	if word, ok := v.findFraction(num, denom, hash); ok {
		return word
	}
	missIf(v.Frozen)
	q := new(big.Rat).SetInt(num)
	q.Denom().Set(denom) // unlike SetFrac, this does not reduce again
	v.bigRats = append(v.bigRats, q)
	v.heapedBytes += sizeOfBig(num) + sizeOfBig(denom)
	return v.bigRatIndex.add(hash)
}

// FindBigRat returns the word of a BigRat, if it has one.
func (v *Values) FindBigRat(q *big.Rat) (uint32, bool) {
	return v.findFraction(q.Num(), q.Denom(), hashFraction(q.Num(), q.Denom()))
}

func (v *Values) findFraction(num, denom *big.Int, hash uint32) (uint32, bool) {
	for word, at, ok := v.bigRatIndex.next(hash, hash); ok; word, at, ok = v.bigRatIndex.next(hash, at) {
		// Both are in lowest terms, which spares the multiplications of Rat.Cmp.
		if known := v.bigRats[word]; known.Num().Cmp(num) == 0 && known.Denom().Cmp(denom) == 0 {
			return word, true
		}
	}
	return 0, false
}

func hashFraction(num, denom *big.Int) uint32 {
	return uint32(hashBig(num) ^ bits.RotateLeft64(hashBig(denom), 32))
}

func hashBig(n *big.Int) uint64 { return xxhash.Sum64(magnitude(n)) + uint64(n.Sign()) }

func sizeOfBig(n *big.Int) int64 { return int64(unsafe.Sizeof(*n)) + int64(len(magnitude(n))) }

func magnitude(n *big.Int) []byte {
	words := n.Bits()
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*bits.UintSize/8)
}
