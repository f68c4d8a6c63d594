package opt

import (
	"math/bits"

	"github.com/joingen/joingen/examples/ssaopt/ssa"
)

// Width is a sort of its own, so no rule can take one for a constant.
//
//joingen:sort
type Width = ssa.Width

// Op names an operation for the analysis.
//
//joingen:sort
type Op = ssa.Op

//joingen:primitive op
func opNamed(name string) (Op, bool) { return ssa.OpNamed(name) }

// Known is what is known of a value's bits. Those beyond its width are known to be 0.
//
//joingen:sort
type Known struct {
	Zero, One uint64
	Width     Width
}

// with returns what is known of a value of k's width, from masks that may reach beyond it.
func (k Known) with(zero, one uint64) Known {
	return Known{zero | ^k.Width.Mask(), one & k.Width.Mask(), k.Width}
}

func (k Known) least() uint64 { return k.One }

func (k Known) most() uint64 { return ^k.Zero }

// atMost knows the leading zeros of a value that is no more than n.
func (k Known) atMost(n uint64) Known { return k.with(^uint64(0)<<bits.Len64(n), 0) }

//joingen:primitive unknown
func unknown(w Width) Known { return Known{Width: w}.with(0, 0) }

//joingen:primitive exactly
func exactly(w Width, n uint64) Known { return Known{Width: w}.with(^n, n) }

//joingen:primitive width
func (k Known) width() Width { return k.Width }

//joingen:primitive constant
func (k Known) constant() (uint64, bool) { return k.One, k.least() == k.most() }

// meet combines what is known of two terms that are equal.
//
//joingen:primitive meet
func (k Known) meet(other Known) Known { return k.with(k.Zero|other.Zero, k.One|other.One) }

// either is what two values have in common.
//
//joingen:primitive known-either
func (k Known) either(other Known) Known { return k.with(k.Zero&other.Zero, k.One&other.One) }

//joingen:primitive known-resize
func (k Known) resize(w Width) Known { return Known{Width: w}.with(k.Zero, k.One) }

var binaryTransfers = [ssa.NumOps]func(a, b Known) Known{
	ssa.Add: Known.add, ssa.Sub: Known.sub, ssa.Mul: Known.mul, ssa.Div: Known.div, ssa.Rem: Known.rem,
	ssa.And: Known.and, ssa.Or: Known.or, ssa.Xor: Known.xor, ssa.Shl: Known.shl, ssa.Shr: Known.shr,
	ssa.Eq: Known.eq, ssa.Less: Known.less, ssa.AndNot: Known.andNot, ssa.Rotl: Known.rotl,
}

//joingen:primitive known-binary
func knownBinary(op Op, a, b Known) Known { return binaryTransfers[op](a, b) }

func (k Known) and(other Known) Known { return k.with(k.Zero|other.Zero, k.One&other.One) }

func (k Known) or(other Known) Known { return k.with(k.Zero&other.Zero, k.One|other.One) }

func (k Known) xor(other Known) Known {
	return k.with(k.Zero&other.Zero|k.One&other.One, k.Zero&other.One|k.One&other.Zero)
}

func (k Known) not() Known { return k.with(k.One, k.Zero) }

func (k Known) andNot(other Known) Known { return k.and(other.not()) }

func (k Known) add(other Known) Known { return k.sum(other, 0) }

func (k Known) sub(other Known) Known { return k.sum(other.not(), 1) }

// sum knows a bit if it knows both operands' there, and the least and the greatest sum have the same carry into it.
func (k Known) sum(other Known, carry uint64) Known {
	least, most := k.least()+other.least()+carry, k.most()+other.most()+carry
	known := (k.Zero | k.One) & (other.Zero | other.One) &^ (least ^ most)
	return k.with(^least&known, least&known)
}

// mul knows as many low bits as it does of both operands, and their trailing zeros together.
func (k Known) mul(other Known) Known {
	low := uint64(1)<<bits.TrailingZeros64(^((k.Zero|k.One)&(other.Zero|other.One))) - 1
	zeros := uint64(1)<<(bits.TrailingZeros64(k.most())+bits.TrailingZeros64(other.most())) - 1
	product := k.One * other.One
	return k.with(^product&low|zeros, product&low)
}

func (k Known) div(by Known) Known {
	switch {
	case by.most() == 0:
		return exactly(k.Width, ^uint64(0))
	case by.least() == 0:
		return unknown(k.Width)
	case k.least()/by.most() == k.most()/by.least():
		return exactly(k.Width, k.least()/by.most())
	}
	return k.atMost(k.most() / by.least())
}

func (k Known) rem(by Known) Known {
	switch {
	case by.most() == 0:
		return k
	case by.least() == 0:
		return k.atMost(k.most())
	case k.least() == k.most() && by.least() == by.most():
		return exactly(k.Width, k.One%by.One)
	}
	return k.atMost(min(k.most(), by.most()-1))
}

// places returns the least count that k can stand for, and whether it can stand for no other.
func (k Known) places() (n uint64, exact bool) {
	used := uint64(k.Width) - 1
	return k.least() & used, (k.least()^k.most())&used == 0
}

func (k Known) shl(by Known) Known {
	n, exact := by.places()
	if !exact {
		return k.with(1<<(n+uint64(bits.TrailingZeros64(k.most())))-1, 0)
	}
	return k.with(^(k.most() << n), k.One<<n)
}

func (k Known) shr(by Known) Known {
	n, exact := by.places()
	if !exact {
		return k.atMost(k.most() >> n)
	}
	return k.with(^(k.most() >> n), k.One>>n)
}

//joingen:primitive known-shl-add
func (k Known) shlAdd(other Known, n uint64) Known { return k.shl(exactly(k.Width, n)).add(other) }

func (k Known) rotl(by Known) Known {
	n, exact := by.places()
	if !exact {
		return unknown(k.Width)
	}
	return k.shl(by).or(k.shr(exactly(k.Width, -n)))
}

func (k Known) eq(other Known) Known {
	differ := k.xor(other)
	return k.truth(differ.most() == 0, differ.least() != 0)
}

func (k Known) less(other Known) Known {
	return k.truth(k.most() < other.least(), k.least() >= other.most())
}

func (k Known) truth(always, never bool) Known {
	switch {
	case always:
		return exactly(k.Width, 1)
	case never:
		return exactly(k.Width, 0)
	}
	return k.atMost(1)
}

//joingen:test is-nonzero
func (k Known) isNonzero() bool { return k.One != 0 }

// within reports whether every bit that may be set in k is set in the other.
//
//joingen:test within
func (k Known) within(other Known) bool { return k.most()&^other.One == 0 }

//joingen:test disjoint
func (k Known) disjoint(other Known) bool { return k.most()&other.most() == 0 }

//joingen:primitive all-ones
func allOnes(w Width) uint64 { return w.Mask() }

//joingen:primitive wrap
func wrap(w Width, n uint64) uint64 { return n & w.Mask() }

//joingen:primitive exact-log2
func exactLog2(n uint64) (uint64, bool) {
	return uint64(bits.TrailingZeros64(n)), bits.OnesCount64(n) == 1
}
