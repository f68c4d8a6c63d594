package prims

import "github.com/joingen/joingen/internal/ir"

// This file has the primitives of egglog-experimental, which a catalog has only once they are added.

// The names that egglog-experimental adds.
const (
	RationalSort = "Rational"
	MakeRational = "rational"
	GetSize      = "get-size!"
)

// In these rows, self is the sort Rational.
var rationalRows = []row{
	{"numer", in(self), i64, total, interning("rationals.RationalNumer")},
	{"denom", in(self), i64, total, interning("rationals.RationalDenom")},
	{"+", in(self, self), self, fails, interning("rationals.RationalAdd")},
	{"-", in(self, self), self, fails, interning("rationals.RationalSub")},
	{"*", in(self, self), self, fails, interning("rationals.RationalMul")},
	{"/", in(self, self), self, fails, interning("rationals.RationalDiv")},
	{"pow", in(self, self), self, fails, interning("rationals.RationalPow")},
	{"min", in(self, self), self, idempotent, interning("rationals.RationalMin")},
	{"max", in(self, self), self, idempotent, interning("rationals.RationalMax")},
	{"neg", in(self), self, total, interning("rationals.RationalNeg")},
	{"abs", in(self), self, total, interning("rationals.RationalAbs")},
	{"floor", in(self), self, total, interning("rationals.RationalFloor")},
	{"ceil", in(self), self, total, interning("rationals.RationalCeil")},
	{"round", in(self), self, total, interning("rationals.RationalRound")},
	{"sqrt", in(self), self, fails, interning("rationals.RationalSqrt")},
	{"log", in(self), self, fails, interning("rationals.RationalLog")},
	{"cbrt", in(self), self, fails, interning("rationals.RationalCbrt")},
	{"<", in(self, self), unit, fails, interning("rationals.RationalLess")},
	{">", in(self, self), unit, fails, interning("rationals.RationalGreater")},
	{"<=", in(self, self), unit, fails, interning("rationals.RationalAtMost")},
	{">=", in(self, self), unit, fails, interning("rationals.RationalAtLeast")},
	{"to-f64", in(self), f64, total, interning("rationals.RationalToFloat")},
}

// AddRational adds the overloads that take values of the sort Rational.
func (c *Catalog) AddRational(sort *ir.Sort) {
	for _, r := range rationalRows {
		c.addRow(r, sort)
	}
}

// AddMakeRational adds the primitive that makes values of the sort Rational.
func (c *Catalog) AddMakeRational(sort *ir.Sort) {
	c.addRow(row{MakeRational, in(i64, i64), self, fails, interning("rationals.Rational")}, sort)
}

// AddGetSize adds the primitive that counts rows.
func (c *Catalog) AddGetSize() {
	c.addRow(row{GetSize, in(str), i64, variadic | reads, interning("sizes.GetSize")}, nil)
}

func (c *Catalog) addRow(r row, self *ir.Sort) {
	c.define(r.name, ir.Unit, r.code, func(add func(Signature) bool) { add(c.instantiate(r, self)) })
}

// Define makes a signature the only overload of a name, and returns what undoes that.
func (c *Catalog) Define(name string, s Signature) (undo func()) {
	hidden, had := c.families[name]
	c.families[name] = nil
	c.define(name, ir.Unit, implementation{}, func(add func(Signature) bool) { add(s) })
	delete(c.cache, name)
	return func() {
		delete(c.cache, name)
		if c.families[name] = hidden; !had {
			delete(c.families, name)
		}
	}
}
