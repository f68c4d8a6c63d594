package check

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/prims"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// call is a primitive call whose overload is being chosen.
type call struct {
	expr       *expr
	name       string
	target     string       // of unstable-fn
	offered    []*candidate // every overload, fitting or not
	candidates []*candidate // those still possible; just one once it is settled without error
	queued     bool
	settled    bool
}

const choosing = "choosing overloads"

type candidate struct {
	*prims.Signature
	table  *ir.Table        // called instead of a primitive of its name, or the target of unstable-fn
	target *prims.Signature // of unstable-fn
}

func (p *problem) primitiveCall(n *syntax.Node) *expr {
	e := &expr{node: n, cell: &cell{}}
	c := &call{expr: e, name: n.Head()}
	e.call = c
	nodes := n.Items[1:]
	if c.name == prims.MakeFn {
		if !p.shape(n, 1, unbounded, `(unstable-fn "NAME" EXPR...)`) || !p.isTarget(nodes[0]) {
			p.skip(nodes[min(1, len(nodes)):])
			return invalid(n)
		}
		c.target, nodes = nodes[0].Text, nodes[1:]
		c.offered = p.functionValues(n, c.target, len(nodes))
	} else {
		c.offered = p.overloads(c.name)
	}
	e.args = make([]*expr, len(nodes))
	for i, item := range nodes {
		e.args[i] = p.expr(item)
	}
	p.convertLiteral(e)
	p.noteSized(e)
	if len(c.offered) > limits.Overloads {
		p.errorf(n, "the declared sorts give %s more than %d overloads", c.name, limits.Overloads)
		return invalid(n)
	}
	c.candidates = c.offered
	p.calls = append(p.calls, c)
	if p.narrow(c); !c.settled {
		for _, operand := range append(slices.Clip(e.args), e) {
			if root := operand.cell.root(); root.sort == nil {
				root.waiting = append(root.waiting, c)
			}
		}
	}
	return e
}

func (where context) allows(s *prims.Signature) bool {
	return (where.reads || !s.Reads) && (where.writes || !s.Writes)
}

// overloads returns whatever can be called as name. The result must not be changed.
func (c *checker) overloads(name string) []*candidate {
	list, cached := c.offered[name]
	if cached {
		return list
	}
	for _, signature := range c.catalog.Overloads(name) {
		list = append(list, &candidate{Signature: signature})
	}
	for _, signature := range c.goOverloads(name) {
		list = append(list, &candidate{Signature: signature})
	}
	if table := c.tables[name]; table != nil {
		list = append(list, &candidate{Signature: &prims.Signature{Inputs: table.Inputs, Output: table.Output}, table: table})
	}
	c.offered[name] = list
	return list
}

func (p *problem) isTarget(name *syntax.Node) bool {
	switch {
	case !p.is(name, syntax.String, "the name of a table or primitive, in quotes"), p.isBroken(name.Text):
	case name.Text == prims.MakeFn:
		p.errorf(name, "%s cannot be the target of a function value", name.Text)
	case !p.isCallable(name.Text):
		p.report(p.unknownCallee(name))
	default:
		return p.guardTarget(name)
	}
	return false
}

// functionValues returns the overloads of unstable-fn: one for each function
// sort and each overload of name that has that shape after the captured arguments.
func (c *checker) functionValues(n *syntax.Node, name string, captured int) []*candidate {
	var list []*candidate
	targets := c.overloads(name)
	for fn := range c.catalog.Sorts(ir.Fn) {
		if !c.spend(len(targets)*(8+captured), n.Pos(), choosing) {
			break
		}
		for _, target := range targets {
			if inputs, fits := capturedSorts(target.Signature, captured, fn); fits {
				list = append(list, &candidate{prims.FunctionValue(inputs, fn), target.table, target.Signature})
			}
		}
		if len(list) > limits.Overloads {
			break
		}
	}
	return list
}

func capturedSorts(target *prims.Signature, captured int, fn *ir.Sort) ([]*ir.Sort, bool) {
	last := len(fn.Args) - 1
	if !target.Takes(captured + last) {
		return nil, false
	}
	var generic *ir.Sort
	for i, sort := range fn.Args {
		want := target.Output
		if i < last {
			want = target.Input(captured + i)
		}
		if !agrees(want, sort, &generic) {
			return nil, false
		}
	}
	inputs := make([]*ir.Sort, captured)
	for i := range inputs {
		if inputs[i] = target.Input(i); inputs[i] == nil {
			inputs[i] = generic
		}
	}
	return inputs, true
}

// agrees reports whether got, which is nil if unknown, can be the sort want of a
// signature. generic is what the signature's nil sorts have stood for so far.
func agrees(want, got *ir.Sort, generic **ir.Sort) bool {
	switch {
	case got == nil:
		return true
	case want != nil:
		return want == got
	case *generic == nil:
		*generic = got
	}
	return *generic == got
}

// fits tests a signature against what is known of e's arguments and result.
func fits(s *prims.Signature, e *expr) bool {
	var generic *ir.Sort
	for i, arg := range e.args {
		if !agrees(s.Input(i), arg.sort(), &generic) || !arg.cell.root().admits(s.Input(i)) {
			return false
		}
	}
	return agrees(s.Output, e.sort(), &generic) && e.cell.root().admits(s.Output)
}

// narrow drops the candidates that no longer fit, and settles c if at most one is left.
func (p *problem) narrow(c *call) {
	e := c.expr
	if c.settled || !p.spend(len(c.candidates)*(1+len(e.args)/8), e.node.Pos(), choosing) {
		return
	}
	var left []*candidate
	for _, k := range c.candidates {
		if k.Takes(len(e.args)) && p.where.allows(k.Signature) && fits(k.Signature, e) {
			left = append(left, k)
		}
	}
	c.candidates = left
	switch len(c.candidates) {
	case 0:
		c.settled = true
		p.giveUp(e)
		p.noOverload(c)
	case 1:
		c.settled = true
		p.commit(c)
	default:
		output := c.candidates[0].Output
		if (c.name == prims.MakeFn || len(p.integers) > 0 && output != nil) && !slices.ContainsFunc(c.candidates, func(k *candidate) bool { return k.Output != output }) {
			p.require(e, output)
		}
	}
}

// commit imposes the sorts of the one candidate left. That can still fail, where
// one variable stands in two places.
func (p *problem) commit(c *call) {
	e, chosen := c.expr, c.candidates[0]
	var generic *cell
	impose := func(operand *expr, sort *ir.Sort) bool {
		if sort != nil {
			return p.require(operand, sort)
		}
		if generic == nil {
			generic = operand.cell
		}
		return p.unify(generic, operand.cell)
	}
	ok := true
	for i, arg := range e.args {
		ok = ok && impose(arg, chosen.Input(i))
	}
	if !ok || !impose(e, chosen.Output) {
		p.giveUp(e)
		p.noOverload(c)
	} else if chosen.table != nil && c.name != prims.MakeFn {
		e.call, e.table = nil, chosen.table
		p.lookup(e)
	}
}
