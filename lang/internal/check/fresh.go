package check

import (
	"slices"
	"strconv"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

const freshForm = "unstable-fresh!"

// freshener turns each unstable-fresh! of a rule into a call of one new constructor.
type freshener struct {
	*ruleDraft
	table *ir.Table
	key   []*syntax.Node // the variables of the query
	uses  int
}

// expandFresh returns a rule's list of actions with no unstable-fresh! in it, or nil after an error.
func (r *ruleDraft) expandFresh(actions *syntax.Node) *syntax.Node {
	first := firstCall(actions, freshForm)
	if first == nil || r.isOwn(freshForm) {
		return actions
	}
	r.extended = true
	f := &freshener{ruleDraft: r}
	if !r.solve() || !f.declare(first) {
		return nil
	}
	return f.expand(actions)
}

func firstCall(n *syntax.Node, head string) *syntax.Node {
	if n.Head() == head {
		return n
	}
	for _, item := range n.Items {
		if call := firstCall(item, head); call != nil {
			return call
		}
	}
	return nil
}

// describe returns the constructor that a use asks for, without its inputs, or nil after an error.
func (f *freshener) describe(use *syntax.Node) *ir.Table {
	before := f.failures
	if !f.shape(use, 1, unbounded, "(unstable-fresh! SORT OPTION...)") {
		return nil
	}
	sort, opts := f.sortNamed(use.Items[1]), f.options(freshForm, use.Items[2:], variantOptions)
	if sort != nil && sort.Kind != ir.Eq {
		f.errorf(use.Items[1], "%s cannot make a value of sort %s, only of a sort made by sort or datatype", freshForm, sort.Name)
	}
	if f.failures > before {
		return nil
	}
	return newTable(ir.Constructor, nil, sort, opts)
}

// declare makes the constructor, whose sort and options the first use gives.
func (f *freshener) declare(first *syntax.Node) bool {
	table := f.describe(first)
	if table == nil {
		return false
	}
	for _, e := range variablesOf(f.query) {
		if e.sort().Relation == nil { // a relation's row follows from its arguments, and Go has no type for it
			f.key, table.Inputs = append(f.key, e.node), append(table.Inputs, e.sort())
		}
	}
	if table.Inputs = append(table.Inputs, f.base(ir.I64)); len(table.Inputs) > limits.Arity {
		f.errorf(first, "%s depends on all %d variables of the query, more than the limit of %d", freshForm, len(f.key), limits.Arity-1)
		return false
	}
	name := "@GeneratedFreshTable"
	if f.freshes > 0 {
		name += strconv.Itoa(f.freshes)
	}
	f.freshes++
	f.table = f.addTable(first, first.Symbol(name), table)
	return f.table != nil
}

// variablesOf returns the first mention of each variable and global of some facts.
func variablesOf(facts []fact) (mentions []*expr) {
	variables, globals := map[*variable]bool{}, map[*ir.Table]bool{}
	var visit func(exprs ...*expr)
	visit = func(exprs ...*expr) {
		for _, e := range exprs {
			switch {
			case e == nil:
			case e.variable != nil && !variables[e.variable]:
				variables[e.variable], mentions = true, append(mentions, e)
			case e.global && !globals[e.table]:
				globals[e.table], mentions = true, append(mentions, e)
			default:
				visit(e.args...)
			}
		}
	}
	for _, f := range facts {
		visit(f.left, f.right)
	}
	return mentions
}

func (f *freshener) expand(n *syntax.Node) *syntax.Node {
	if n.Head() == freshForm {
		if f.uses > 0 {
			f.describe(n)
		}
		f.uses++
		f.spend(len(f.key), n.Pos(), "expanding "+freshForm)
		return n.List(slices.Concat([]*syntax.Node{n.Symbol(f.table.Name)}, f.key, []*syntax.Node{n.Number(f.uses - 1)})...)
	}
	if len(n.Items) == 0 || f.saturated() {
		return n
	}
	items := make([]*syntax.Node, len(n.Items))
	for i, item := range n.Items {
		items[i] = f.expand(item)
	}
	return n.List(items...)
}
