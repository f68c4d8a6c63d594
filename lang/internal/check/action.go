package check

import (
	"maps"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

var actionNames = []string{"let", "set", "union", "delete", "subsume", "panic"}

// action is an action with its names resolved. A let or a plain call has the
// op OpCall: it only evaluates value.
type action struct {
	node     *syntax.Node
	op       ir.Op
	target   *expr // the row of set, delete or subsume, or the left side of union
	value    *expr
	variable *variable // of a let
	first    []action  // what a macro does before it
}

func (p *problem) action(n *syntax.Node) action {
	if !p.isCall(n, "an action") {
		return action{}
	}
	switch head := n.Head(); head {
	case "let":
		if p.shape(n, 2, 2, "(let NAME EXPR)") {
			return p.let(n)
		}
	case "set":
		if p.shape(n, 2, 2, "(set (FUNCTION EXPR...) EXPR)") {
			return p.set(n)
		}
	case "union":
		if p.shape(n, 2, 2, "(union EXPR EXPR)") {
			left, right := p.expr(n.Items[1]), p.expr(n.Items[2])
			p.equate(head, left, right)
			return p.union(n, left, right)
		}
	case "delete":
		if p.shape(n, 1, 1, "(delete (TABLE EXPR...))") {
			return p.rowAction(ir.OpDelete, n, n.Items[1], head)
		}
	case "subsume":
		if p.shape(n, 1, 1, "(subsume (CONSTRUCTOR EXPR...))") {
			return p.rowAction(ir.OpSubsume, n, n.Items[1], head)
		}
	case "panic":
		if p.shape(n, 1, 1, `(panic "MESSAGE")`) && p.is(n.Items[1], syntax.String, "a message in quotes") {
			return action{node: n, op: ir.OpPanic}
		}
	default:
		if head == setCost && !p.isOwn(head) {
			return p.setCost(n)
		}
		return action{node: n, op: ir.OpCall, value: p.expr(n)}
	}
	return action{}
}

func (p *problem) let(n *syntax.Node) action {
	name, value := n.Items[1], p.expr(n.Items[2])
	if !p.isVariableName(name) {
		return action{}
	}
	v := &variable{name: name.Text, node: name}
	if earlier := p.variables[name.Text]; earlier == nil {
		p.shadows(name)
	} else if !earlier.root().broken {
		p.errorf(name, "let cannot bind %s again", name.Text).Relate(earlier.node.Pos(), "%s is bound here", name.Text)
		v.broken = true
	}
	p.unify(&v.cell, value.cell)
	p.variables[name.Text] = v
	return action{node: n, op: ir.OpCall, value: value, variable: v}
}

func (p *problem) set(n *syntax.Node) action {
	a := p.rowAction(ir.OpSet, n, n.Items[1], "set")
	a.value = p.expr(n.Items[2])
	switch table := a.target.table; {
	case table == nil:
	case table.Kind == ir.Constructor:
		declaredAs(p.errorf(a.target.node, "set needs a function, but %s is a constructor", table.Name), table).
			WithHint("union makes two terms equal")
	case table.Kind == ir.Relation:
		declaredAs(p.errorf(a.target.node, "set needs a function, but %s is a relation", table.Name), table).
			WithHint("%s alone adds the row", a.target.node.Brief())
	case !p.require(a.value, table.Output):
		declaredAs(p.mismatch(a.value, table.Output, "the value set for "+table.Name), table)
	}
	return a
}

// rowAction checks the row that the action verb names by its key.
func (p *problem) rowAction(op ir.Op, n, row *syntax.Node, verb string) action {
	a := action{node: n, op: op, target: invalid(row)}
	if !p.isCall(row, "a call of a table to "+verb) {
		return a
	}
	switch head := row.Head(); {
	case p.isBroken(head):
	case p.tables[head] != nil:
		a.target = p.tableCall(row, p.tables[head])
	case p.isCallable(head):
		p.errorf(row, "%s needs a table, but %s is a primitive", verb, head)
	default:
		p.report(p.unknown(row.Items[0], "table", maps.Keys(p.tables)))
	}
	return a
}

func (p *problem) union(n *syntax.Node, left, right *expr) action {
	a := action{node: n, op: ir.OpUnion, target: left, value: right}
	p.unions = append(p.unions, a)
	return a
}

// checkUnion runs once sorts are known.
func (p *problem) checkUnion(a action) {
	switch sort, verb := a.target.sort(), a.node.Head(); {
	case sort == nil || a.target.cell.root().broken || a.value.cell.root().broken:
	case sort.Relation != nil:
		p.errorf(a.node, "%s cannot merge rows of the relation %s", verb, sort.Relation.Name)
	case sort.Kind != ir.Eq:
		d := p.errorf(a.node, "%s cannot merge values of sort %s, only of a sort made by sort or datatype", verb, sort.Name)
		if table := a.target.table; table != nil && !table.Global {
			d.WithHint("set gives the function %s a value", table.Name)
		}
	}
}

// refusal returns the error in a well-sorted action that fail can catch, or nil.
func (a action) refusal() *diag.Diagnostic {
	if a.op != ir.OpSubsume || a.target.table.Kind != ir.Function {
		return nil
	}
	table := a.target.table
	return declaredAs(diag.New(a.target.node.Pos(), "subsume needs a constructor or relation, but %s is a function", table.Name), table)
}
