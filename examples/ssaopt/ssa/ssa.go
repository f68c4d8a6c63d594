// Package ssa is a small SSA form for straight-line integer code, with its text and
// its interpreter. It knows nothing of the optimiser.
package ssa

import "math/bits"

// Width is the number of bits in a value: 32 or 64.
type Width uint8

// Mask has all the bits of the width set.
func (w Width) Mask() uint64 { return ^uint64(0) >> (64 - w) }

// Op is an operation. Its operands have the width of its result, except in Zext and Trunc.
type Op uint8

// The operations. Arithmetic wraps around, and a count of places is taken modulo the width.
const (
	Arg   Op = iota // argument number Imm
	Const           // Imm
	Add
	Sub
	Mul
	Div // unsigned; by zero it gives all ones
	Rem // unsigned; by zero it gives the dividend
	And
	Or
	Xor
	Shl
	Shr
	Eq     // 1 or 0
	Less   // unsigned; 1 or 0
	Select // the second operand if the first is not 0, and else the third
	Zext   // from 32 bits to 64
	Trunc  // from 64 bits to 32

	// Only some targets have these.
	ShlAdd // (a << Imm) + b
	AndNot // a &^ b
	Rotl

	NumOps = iota
)

var ops = [NumOps]struct {
	name     string
	operands int
}{
	Arg: {"arg", 0}, Const: {"const", 0}, Add: {"add", 2}, Sub: {"sub", 2}, Mul: {"mul", 2}, Div: {"div", 2}, Rem: {"rem", 2},
	And: {"and", 2}, Or: {"or", 2}, Xor: {"xor", 2}, Shl: {"shl", 2}, Shr: {"shr", 2}, Eq: {"eq", 2}, Less: {"less", 2},
	Select: {"select", 3}, Zext: {"zext", 1}, Trunc: {"trunc", 1}, ShlAdd: {"shladd", 2}, AndNot: {"andnot", 2}, Rotl: {"rotl", 2},
}

func (op Op) String() string { return ops[op].name }

// OpNamed undoes String.
func OpNamed(name string) (op Op, ok bool) {
	for op < NumOps && ops[op].name != name {
		op++
	}
	return op, op < NumOps
}

// Operands returns how many values the operation takes.
func (op Op) Operands() int { return ops[op].operands }

// HasImm reports whether the operation has a number too.
func (op Op) HasImm() bool { return op == Arg || op == Const || op == ShlAdd }

// Value is the place of the instruction that computes it.
type Value int32

// Instr computes a value from earlier ones.
type Instr struct {
	Op    Op
	Width Width
	Args  [3]Value
	Imm   uint64
}

// Operands returns the Args that are in use.
func (in *Instr) Operands() []Value { return in.Args[:in.Op.Operands()] }

// OperandWidth returns the width that the operands must have.
func (in *Instr) OperandWidth() Width {
	switch in.Op {
	case Zext:
		return 32
	case Trunc:
		return 64
	}
	return in.Width
}

// Func is a function without branches.
type Func struct {
	Code    []Instr
	Results []Value
}

// Append adds an instruction, and returns its value.
func (f *Func) Append(in Instr) Value {
	f.Code = append(f.Code, in)
	return Value(len(f.Code) - 1)
}

// Run interprets the function. There must be an argument for each Arg, which takes its low bits.
func (f *Func) Run(args ...uint64) (results []uint64) {
	values := make([]uint64, len(f.Code))
	for i, in := range f.Code {
		if in.Op == Arg {
			in.Imm = args[in.Imm]
		}
		values[i] = in.apply(values[in.Args[0]], values[in.Args[1]], values[in.Args[2]]) & in.Width.Mask()
	}
	for _, v := range f.Results {
		results = append(results, values[v])
	}
	return results
}

func (in *Instr) apply(a, b, c uint64) uint64 {
	width := uint64(in.Width)
	switch in.Op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return choose(b == 0, ^uint64(0), a/max(b, 1))
	case Rem:
		return choose(b == 0, a, a%max(b, 1))
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << (b % width)
	case Shr:
		return a >> (b % width)
	case Eq:
		return choose(a == b, 1, 0)
	case Less:
		return choose(a < b, 1, 0)
	case Select:
		return choose(a != 0, b, c)
	case Zext, Trunc:
		return a
	case ShlAdd:
		return a<<(in.Imm%width) + b
	case AndNot:
		return a &^ b
	case Rotl:
		return choose(width == 32, uint64(bits.RotateLeft32(uint32(a), int(b%32))), bits.RotateLeft64(a, int(b%64)))
	}
	return in.Imm
}

func choose(condition bool, yes, no uint64) uint64 {
	if condition {
		return yes
	}
	return no
}
