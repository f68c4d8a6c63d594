package check

import (
	"math/big"
	"slices"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// A numeral is a whole number in a program that has Go integer sorts. It takes the one
// that its place asks for, and otherwise has the sort that it would have in egglog.

// numeral returns a literal whose sort is still open, or nil if n is not a numeral.
func (p *problem) numeral(n *syntax.Node) *expr {
	if len(p.integers) == 0 || n.Kind != syntax.Int && n.Kind != syntax.Float {
		return nil
	}
	if _, whole := new(big.Int).SetString(n.Text, 10); !whole {
		return nil
	}
	e := &expr{node: n, cell: &cell{fallback: p.base(ir.I64)}}
	if n.Kind == syntax.Float { // too large for an i64
		e.cell.fallback = p.base(ir.F64)
	}
	p.numerals = append(p.numerals, e)
	return e
}

// convertLarge lets a conversion take a numeral that is too large for an i64.
func (p *problem) convertLarge(call *expr) {
	if len(call.args) == 1 && call.args[0].node.Kind == syntax.Float && p.converts(call.call.name) {
		p.require(call.args[0], p.goSort(call.call.name))
	}
}

// admits reports whether a cell of unknown sort can take the given one.
func (c *cell) admits(sort *ir.Sort) bool {
	return c.fallback == nil || sort == nil || sort == c.fallback || sort.IsGoInteger()
}

// fallBack settles the first numeral whose sort is still open, and reports whether there was one.
func (p *problem) fallBack() bool {
	for ; p.fallen < len(p.numerals); p.fallen++ {
		if e := p.numerals[p.fallen]; e.sort() == nil && !e.cell.root().broken {
			p.require(e, e.cell.root().fallback)
			return true
		}
	}
	return false
}

// settleNumerals gives each numeral its value.
func (p *problem) settleNumerals() {
	for _, e := range p.numerals {
		sort := e.sort()
		if sort == nil || !sort.IsGoInteger() {
			if e.literal = p.literal(e.node); sort != nil && sort != e.literal.Sort && !e.cell.root().broken {
				p.errorf(e.node, "%s has sort %s, want %s", e.node.Text, e.literal.Sort.Name, sort.Name)
			}
			continue
		}
		n, _ := new(big.Int).SetString(e.node.Text, 10)
		if least, most := sort.Go.Range(); n.Cmp(least) < 0 || n.Cmp(most) > 0 {
			p.errorf(e.node, "%s does not fit in %s, which goes from %s to %s", e.node.Brief(), sort.Name, least, most)
			continue
		}
		key := literalKey{kind: ir.Go, bits: uint64(sort.Index), text: n.String()}
		if p.literals[key] == nil {
			p.literals[key] = &ir.Literal{Index: len(p.program.Literals), Sort: sort, Text: key.text}
			p.program.Literals = append(p.program.Literals, p.literals[key])
		}
		e.literal = p.literals[key]
	}
	p.numerals, p.fallen = nil, 0
}

// giveUp settles the numerals of a call that no overload fits, so that the error can name their sorts.
func (p *problem) giveUp(call *expr) {
	for _, operand := range append(slices.Clip(call.args), call) {
		if fallback := operand.cell.root().fallback; fallback != nil {
			p.require(operand, fallback)
		}
	}
}
