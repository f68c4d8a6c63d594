package prims

import "github.com/joingen/joingen/internal/ir"

// integerRows are the primitives of each sort that is a Go integer type, for which self stands.
var integerRows = []row{
	{"+", in(self, self), self, total, pure("integers.Add")},
	{"-", in(self, self), self, total, pure("integers.Sub")},
	{"*", in(self, self), self, total, pure("integers.Mul")},
	{"/", in(self, self), self, fails, pure("integers.Div")},
	{"%", in(self, self), self, fails, pure("integers.Rem")},
	{"<<", in(self, self), self, fails, pure("integers.ShiftLeft")},
	{">>", in(self, self), self, fails, pure("integers.ShiftRight")},
	{"&", in(self, self), self, idempotent, pure("integers.And")},
	{"|", in(self, self), self, idempotent, pure("integers.Or")},
	{"^", in(self, self), self, total, pure("integers.Xor")},
	{"min", in(self, self), self, idempotent, pure("integers.Min")},
	{"max", in(self, self), self, idempotent, pure("integers.Max")},
	{"<", in(self, self), unit, fails, pure("integers.Less")},
	{">", in(self, self), unit, fails, pure("integers.Less").swap()},
	{"<=", in(self, self), unit, fails, pure("integers.AtMost")},
	{">=", in(self, self), unit, fails, pure("integers.AtMost").swap()},
	{"to-i64", in(self), i64, fails, generic("integers.Convert")},
}

// generic is pure for a function whose type argument is the type of its result.
func generic(function string) implementation {
	code := pure(function)
	code.Generic = true
	return code
}

// OnIntegers returns the overloads of name for a sort that is a Go integer type.
func (c *Catalog) OnIntegers(name string, sort *ir.Sort) (list []*Signature) {
	for _, r := range integerRows {
		if r.name == name {
			s := c.instantiate(r, sort)
			s.code = r.code
			list = append(list, &s)
		}
	}
	return list
}

// Conversions returns the overloads of the primitive that is named after such a sort:
// from i64, from a String, and from each of the other such sorts.
func (c *Catalog) Conversions(to *ir.Sort, others []*ir.Sort) []*Signature {
	from := func(sort *ir.Sort, function string) *Signature {
		return &Signature{Inputs: []*ir.Sort{sort}, Output: to, Fails: true, code: generic(function)}
	}
	list := []*Signature{from(c.base[ir.I64], "integers.Convert"), from(c.base[ir.String], "integers.Parse")}
	for _, sort := range others {
		list = append(list, from(sort, "integers.Convert"))
	}
	return list
}
