package check

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

type literalKey struct {
	kind ir.SortKind
	bits uint64
	text string
}

// literal returns the value of an atom that is not a symbol, or of ().
func (c *checker) literal(n *syntax.Node) *ir.Literal {
	var value ir.Literal
	key := literalKey{kind: ir.Unit}
	switch n.Kind {
	case syntax.Bool:
		if n.Text == "true" {
			value.Int = 1
		}
		key = literalKey{kind: ir.Bool, bits: uint64(value.Int)}
	case syntax.Int:
		value.Int = n.Int()
		key = literalKey{kind: ir.I64, bits: uint64(value.Int)}
	case syntax.Float:
		key.kind, value.Float = ir.F64, n.Float()
		if value.Float != 0 { // the two zeros are one value
			key.bits = math.Float64bits(value.Float)
		}
	case syntax.String:
		value.Text = n.Text
		key = literalKey{kind: ir.String, text: n.Text}
	}
	if known := c.literals[key]; known != nil {
		return known
	}
	literal := &ir.Literal{Index: len(c.program.Literals), Sort: c.base(key.kind), Int: value.Int, Float: value.Float, Text: value.Text}
	c.literals[key] = literal
	if key.kind == ir.F64 && value.Float == 0 {
		c.program.BeforeZero = len(c.program.Commands)
	}
	c.program.Literals = append(c.program.Literals, literal)
	return literal
}

type primitiveKey struct {
	name, sorts     string
	host            *ir.Host
	body            *ir.Definition
	targetTable     *ir.Table
	targetPrimitive *ir.Primitive
}

// primitive returns the overload that a solved call has chosen.
func (c *checker) primitive(e *expr) *ir.Primitive {
	chosen := e.call.candidates[0]
	inputs := make([]*ir.Sort, len(e.args))
	for i, arg := range e.args {
		inputs[i] = arg.sort()
	}
	p := chosen.Instance(e.call.name, inputs, e.sort())
	c.checkPattern(p, e.args)
	if p.TargetTable = chosen.table; p.TargetTable == nil && chosen.target != nil {
		rest := p.Output.Args
		last := len(rest) - 1
		p.TargetPrimitive = c.internPrimitive(chosen.target.Instance(e.call.target, slices.Concat(inputs, rest[:last]), rest[last]))
	}
	return c.internPrimitive(p)
}

func (c *checker) internPrimitive(p *ir.Primitive) *ir.Primitive {
	sorts := binary.AppendUvarint(nil, uint64(p.Output.Index))
	for _, sort := range p.Inputs {
		sorts = binary.AppendUvarint(sorts, uint64(sort.Index))
	}
	key := primitiveKey{p.Name, string(sorts), p.Host, p.Body, p.TargetTable, p.TargetPrimitive}
	if known := c.primitives[key]; known != nil {
		return known
	}
	p.Index = len(c.program.Primitives)
	c.primitives[key] = p
	c.program.Primitives = append(c.program.Primitives, p)
	return p
}

// rowKey identifies a table and the arguments it is called with.
type rowKey struct {
	table *ir.Table
	args  string
}

func keyOf(table *ir.Table, args []ir.Term) rowKey {
	encoded := make([]byte, 0, 64)
	for _, arg := range args {
		if arg.Lit != nil {
			encoded = binary.AppendVarint(encoded, int64(^arg.Lit.Index))
		} else {
			encoded = binary.AppendVarint(encoded, int64(arg.Var))
		}
	}
	return rowKey{table, string(encoded)}
}
