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

// convertLiteral holds a literal in a conversion to the sort's range. In a query, a failure would only keep the rule from matching.
func (p *problem) convertLiteral(call *expr) {
	if len(call.args) != 1 || !p.converts(call.call.name) {
		return
	}
	switch arg, sort := call.args[0], p.goSort(call.call.name); arg.node.Kind {
	case syntax.Int, syntax.Float:
		p.require(arg, sort)
	case syntax.String:
		if n, whole := new(big.Int).SetString(arg.node.Text, 0); whole {
			p.inRange(arg.node, n, sort)
		} else {
			p.errorf(arg.node, "%s is not an integer as Go spells one", arg.node.Brief())
		}
	}
}

// inRange reports an error unless the number of a node is a value of the sort.
func (p *problem) inRange(node *syntax.Node, n *big.Int, sort *ir.Sort) bool {
	least, most := sort.Go.Range()
	if n.Cmp(least) >= 0 && n.Cmp(most) <= 0 {
		return true
	}
	p.errorf(node, "%s does not fit in %s, which goes from %s to %s", node.Brief(), sort.Name, least, most)
	return false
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
		if !p.inRange(e.node, n, sort) {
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
