package ir

import "math/big"

// GoType is a Go type that is a sort: one marked //joingen:sort, or a predeclared integer type.
type GoType struct {
	Name    string // both in Go and in egglog
	Pos     Pos    // zero if it is predeclared
	Aliases string // the predeclared integer type that it is another name for, if any
	Bits    int    // 0 unless it is an integer type
	Signed  bool
	// Checked means that it can hold a NaN or, in an interface, what == cannot compare.
	Checked bool
}

// Predeclared reports whether the type is Go's own.
func (t *GoType) Predeclared() bool { return t.Pos == Pos{} }

// Range returns the least and the greatest value of an integer type.
func (t *GoType) Range() (least, most *big.Int) {
	one := big.NewInt(1)
	least, most = new(big.Int), new(big.Int).Lsh(one, uint(t.Bits))
	if t.Signed {
		least.Neg(most.Rsh(most, 1))
	}
	return least, most.Sub(most, one)
}

// integerTypes lacks int64, which is i64.
var integerTypes = []*GoType{
	{Name: "int", Bits: 64, Signed: true}, {Name: "int8", Bits: 8, Signed: true}, {Name: "int16", Bits: 16, Signed: true},
	{Name: "int32", Bits: 32, Signed: true}, {Name: "uint", Bits: 64}, {Name: "uint8", Bits: 8}, {Name: "uint16", Bits: 16},
	{Name: "uint32", Bits: 32}, {Name: "uint64", Bits: 64}, {Name: "uintptr", Bits: 64},
}

// IntegerType returns the predeclared integer type that is a sort of this name, or nil.
func IntegerType(name string) *GoType {
	for _, t := range integerTypes {
		if t.Name == name {
			return t
		}
	}
	return nil
}
