package oracle

import (
	"math/big"

	"github.com/joingen/joingen/internal/ir"
)

// Calculator applies primitives apart from any graph, for package replay.
type Calculator struct{ m *machine }

// Value is one of a Calculator. Equal values are the same pointer.
type Value = value

// NewCalculator returns one for the primitives of a program.
func NewCalculator(p *ir.Program) *Calculator {
	return &Calculator{&machine{state: newState(), program: p, values: newValues(p)}}
}

// Literal returns the value of a base sort, or nil for any other Go value.
func (c *Calculator) Literal(literal any) Value {
	switch v := literal.(type) {
	case struct{}:
		return c.m.values.unit()
	case bool:
		return c.m.values.boolean(v)
	case int64:
		return c.m.values.integer(v)
	case float64:
		return c.m.values.float(v)
	case string:
		return c.m.values.text(v)
	case *big.Int:
		return c.m.values.bigInt(v)
	case *big.Rat:
		return c.m.values.bigRat(v)
	}
	return nil
}

// Opaque returns a value that equals no other.
func (c *Calculator) Opaque(sort *ir.Sort) Value { return c.m.values.fresh(datum{sort: sort}) }

// Container returns one with some items. A map alternates keys and values, and a multiset repeats them.
func (c *Calculator) Container(sort *ir.Sort, items []Value) Value {
	return c.m.values.container(sort, items)
}

// Inspect returns a value's sort, and its literal or its items. For a function value it also returns what made it.
func (c *Calculator) Inspect(v Value) (sort *ir.Sort, literal any, items []Value, maker *ir.Primitive) {
	literals := map[ir.SortKind]any{ir.Unit: struct{}{}, ir.Bool: v.n != 0, ir.I64: v.n, ir.F64: v.f, ir.String: v.s, ir.BigInt: v.z, ir.BigRat: v.q}
	return v.sort, literals[v.sort.Kind], v.items, v.target
}

// Call returns nil if the primitive fails. The result is not known if that would take tables, or Go code.
func (c *Calculator) Call(p *ir.Primitive, args []Value) (result Value, known bool) {
	result, err := c.m.call(p, args, access{})
	return result, err == nil
}
