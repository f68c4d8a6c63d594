package opt

import (
	"math/rand/v2"
	"slices"

	"github.com/joingen/joingen/examples/ssaopt/ssa"
)

// maker makes random functions. Purely random code has little to optimise, so it favours
// recent values, the constants that rules look for, and the idioms that programs have.
type maker struct {
	*rand.Rand
	*ssa.Func
}

const numArgs = 4

// randomFunc returns a function of so many instructions, which returns each value that none of them uses.
func randomFunc(random *rand.Rand, size int) *ssa.Func {
	m := maker{random, new(ssa.Func)}
	for i := range numArgs {
		m.Append(ssa.Instr{Op: ssa.Arg, Width: 32 << (i % 2), Imm: uint64(i)})
	}
	for len(m.Code) < size {
		m.step(32 << m.IntN(2))
	}
	m.Code = m.Code[:size]
	used := make([]bool, size)
	for _, in := range m.Code {
		for _, v := range in.Operands() {
			used[v] = true
		}
	}
	for v := range used {
		if !used[v] {
			m.Results = append(m.Results, ssa.Value(v))
		}
	}
	return m.Func
}

func (m maker) step(w Width) {
	apply := func(op ssa.Op, args ...ssa.Value) ssa.Value {
		in := ssa.Instr{Op: op, Width: w}
		copy(in.Args[:], args)
		return m.Append(in)
	}
	constant := func(n uint64) ssa.Value { return m.Append(ssa.Instr{Op: ssa.Const, Width: w, Imm: n & w.Mask()}) }
	a, b, op := m.value(w), m.value(w), ssa.Add+ssa.Op(m.IntN(int(ssa.Less-ssa.Add+1)))
	switch m.IntN(24) {
	case 0:
		apply(ssa.Select, m.value(w), a, b)
	case 1, 2:
		apply(map[Width]ssa.Op{32: ssa.Trunc, 64: ssa.Zext}[w], m.value(96-w))
	case 3:
		n := m.Uint64N(uint64(w) + 2)
		apply(ssa.Or, apply(ssa.Shl, a, constant(n)), apply(ssa.Shr, a, constant(uint64(w)-n+m.Uint64N(4)/3)))
	case 4:
		apply(ssa.And, a, apply(ssa.Xor, b, constant(^(m.Uint64N(4)/3))))
	case 5:
		apply(ssa.Add, apply(ssa.Mul, a, constant(randomNumber(m.Rand))), b)
	case 6:
		apply(op, apply(op, a, constant(randomNumber(m.Rand))), constant(randomNumber(m.Rand)))
	case 7:
		pair := [][2]ssa.Op{{ssa.Add, ssa.Sub}, {ssa.Sub, ssa.Add}, {ssa.Xor, ssa.Xor}, {ssa.Shl, ssa.Shr}}[m.IntN(4)]
		apply(pair[1], apply(pair[0], a, b), b)
	case 8:
		apply(ssa.Add, apply(ssa.Mul, a, b), apply(ssa.Mul, a, m.value(w)))
	case 9, 10, 11, 12, 13, 14:
		apply(op, a, constant(randomNumber(m.Rand)))
	default:
		apply(op, a, b)
	}
}

// value picks a value of a width, more often a recent one, and seldom a constant.
func (m maker) value(w Width) (picked ssa.Value) {
	for v, in := range slices.Backward(m.Code) {
		if in.Width == w && (in.Op != ssa.Const || m.IntN(4) == 0) {
			if picked = ssa.Value(v); m.IntN(4) == 0 {
				break
			}
		}
	}
	return picked
}

func randomNumber(random *rand.Rand) uint64 {
	switch random.IntN(4) {
	case 0:
		return random.Uint64N(10)
	case 1:
		return 1<<random.UintN(8) + random.Uint64N(3) - 1
	case 2:
		return 1<<random.UintN(65) - random.Uint64N(2)
	}
	return random.Uint64() >> random.UintN(64)
}
