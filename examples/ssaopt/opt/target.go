package opt

import "github.com/joingen/joingen/examples/ssaopt/ssa"

// Target describes a machine. Each graph is given one, so the rules need not be generated again for another.
type Target struct {
	MaxShlAdd        uint64 // the most places that a shladd can shift by, or 0 if there is none
	AndNot, Rotl     bool
	MulCost, DivCost uint64 // any other operation costs 1
}

//joingen:test can-shl-add
func (t Target) canShlAdd(places uint64) bool { return 0 < places && places <= t.MaxShlAdd }

//joingen:test has-and-not
func (t Target) hasAndNot() bool { return t.AndNot }

//joingen:test has-rotl
func (t Target) hasRotl() bool { return t.Rotl }

func (t Target) costOf(op ssa.Op) uint64 {
	switch op {
	case ssa.Arg:
		return 0
	case ssa.Mul:
		return t.MulCost
	case ssa.Div, ssa.Rem:
		return t.DivCost
	}
	return 1
}

// Cost returns the cost of all of a function's instructions.
func (t Target) Cost(f *ssa.Func) (cost uint64) {
	for _, in := range f.Code {
		cost += t.costOf(in.Op)
	}
	return cost
}
