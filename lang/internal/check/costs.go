package check

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

const (
	setCost         = "set-cost"
	costTablePrefix = "cost_table_"
)

// withDynamicCost makes declarations, and then a cost table for each of their constructors.
func (c *checker) withDynamicCost(n *syntax.Node) {
	if !c.outsideFail(n) {
		return
	}
	for _, declaration := range n.Items[1:] {
		head, first := declaration.Head(), len(c.program.Tables)
		if head != "datatype" && head != "datatype*" && head != "constructor" {
			c.errorf(declaration, "with-dynamic-cost takes datatype, datatype* and constructor, found %s", declaration.Brief())
			continue
		}
		c.command(declaration)
		for _, table := range c.program.Tables[first:] {
			if head == "constructor" && table.Unextractable {
				continue
			}
			costs := newTable(ir.Function, table.Inputs, c.base(ir.I64), nil)
			if c.addTable(declaration, declaration.Symbol(costTablePrefix+table.Name), costs) != nil {
				costs.Pos, costs.Doc = table.Pos, "It holds the costs of the rows of "+table.Name+" that have their own."
			}
		}
	}
}

func (c *checker) topLevelSetCost(n *syntax.Node) {
	if c.outsideFail(n) {
		c.topLevelAction(n)
	}
}

// setCost inserts a row, and sets its entry in the cost table.
func (p *problem) setCost(n *syntax.Node) action {
	p.extended = true
	if !p.shape(n, 2, 2, "(set-cost (CONSTRUCTOR EXPR...) COST)") {
		return action{}
	}
	row, cost := p.rowAction(ir.OpCall, n, n.Items[1], "give a cost").target, p.expr(n.Items[2])
	if row.table == nil {
		return action{}
	}
	name := costTablePrefix + row.table.Name
	costs := p.tables[name]
	switch {
	case p.isBroken(name):
		return action{}
	case costs == nil && row.table.Unextractable:
		declaredAs(p.errorf(row.node, "%s is :unextractable, so it has no cost to set", row.table.Name), row.table)
		return action{}
	case costs == nil:
		declaredAs(p.errorf(row.node, "%s has no cost table, so its costs cannot be set", row.table.Name), row.table).
			WithHint("declare it inside (with-dynamic-cost ...)")
		return action{}
	case !canPrice(costs, row.table):
		declaredAs(p.errorf(row.node, "%s must be a function from the inputs of %s to i64", name, row.table.Name), costs)
		return action{}
	case !p.require(cost, costs.Output):
		p.mismatch(cost, costs.Output, "the cost")
	}
	set := action{node: n, op: ir.OpSet, target: &expr{node: row.node, table: costs}, value: cost}
	for i, arg := range row.args {
		v := &variable{node: arg.node}
		set.first = append(set.first, action{node: n, op: ir.OpCall, value: arg, variable: v})
		row.args[i] = &expr{node: arg.node, cell: arg.cell, variable: v}
	}
	set.target.args, set.first = row.args, append(set.first, action{node: n, op: ir.OpCall, value: p.lookup(row)})
	return set
}

func canPrice(costs, table *ir.Table) bool {
	return costs.Kind == ir.Function && costs.Output.Kind == ir.I64 && slices.Equal(costs.Inputs, table.Inputs)
}

// findPrices pairs cost tables with constructors, by name alone. In a plain program such a name means nothing.
func (c *checker) findPrices() {
	if !c.extended {
		return
	}
	named := map[string][]*ir.Table{}
	for _, table := range c.program.Tables {
		if table.Kind != ir.Function {
			named[table.Name] = append(named[table.Name], table)
		}
	}
	for _, costs := range c.program.Tables {
		name, isCosts := strings.CutPrefix(costs.Name, costTablePrefix)
		if !isCosts || !c.spend(len(named[name]), costs.Pos, "finding cost tables") {
			continue
		}
		for _, table := range named[name] {
			if canPrice(costs, table) {
				c.program.Prices = append(c.program.Prices, ir.Price{Constructor: table, Costs: costs})
			}
		}
	}
}
