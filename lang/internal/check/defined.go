package check

import (
	"strconv"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/prims"
	"github.com/joingen/joingen/lang/internal/syntax"
)

var bodyContext = context{name: "the body of a primitive", reads: true, writes: true}

// definePrimitive checks (primitive NAME INPUTS SORT BODY).
func (c *checker) definePrimitive(n *syntax.Node) {
	if !c.shape(n, 4, 4, "(primitive NAME (SORT...) SORT EXPR)") || !c.is(n.Items[1], syntax.Symbol, "a name for the primitive") {
		return
	}
	name, inputs, before := n.Items[1], n.Items[2], c.failures
	if !c.isFreeForPrimitive(name) {
		return
	}
	if inputs.Kind == syntax.Symbol {
		inputs = inputs.List(inputs)
	}
	signature := prims.Signature{Inputs: c.inputList(inputs), Output: c.sortNamed(n.Items[3])}
	if c.failures == before {
		c.define(&signature, n)
	}
	if c.failures > before {
		if c.failDepth == 0 {
			c.poison(name)
		}
		return
	}
	undo := c.catalog.Define(name.Text, signature)
	c.onPop(undo)
	delete(c.offered, name.Text)
}

func (c *checker) isFreeForPrimitive(name *syntax.Node) bool {
	switch text := name.Text; {
	case c.isBaseSort(name):
	case c.sorts[text] != nil || c.tables[text] != nil:
		earlier := c.declared[text]
		c.errorf(name, "%s is already declared as a %s", text, earlier.what).Relate(earlier.pos, "%s is declared here", text)
	case c.hosts[text] != nil, c.catalog.Reserves(text) && len(c.catalog.Overloads(text)) > 0, text == prims.MakeFn:
		c.errorf(name, "%s is already a primitive, and primitive cannot overload or replace one", text)
	default:
		return true
	}
	return false
}

// define gives a signature the body of a form, and the properties that follow from it.
func (c *checker) define(signature *prims.Signature, form *syntax.Node) {
	p, s := c.newProblem(bodyContext), c.newSteps()
	for i, sort := range signature.Inputs {
		name := "_" + strconv.Itoa(i)
		p.variables[name] = &variable{cell: cell{sort: sort}, name: name, term: s.newVar(name, sort)}
	}
	root := p.expr(form.Items[4])
	if !p.require(root, signature.Output) {
		p.mismatch(root, signature.Output, "the body of "+form.Items[1].Text)
	}
	if !p.solve() {
		return
	}
	body := &ir.Definition{Expr: s.finish(root), Text: form.String()}
	if len(body.Steps) > limits.Calls {
		c.errorf(form, "the body has %d calls, more than the limit of %d", len(body.Steps), limits.Calls)
		return
	}
	used := map[*ir.Primitive]bool{}
	for _, step := range body.Steps {
		noteEffects(signature, step.Table, step.Primitive)
		if step.Primitive == nil {
			signature.Fails = signature.Fails || step.Op == ir.OpLookup
			continue
		}
		signature.Fails = signature.Fails || step.Primitive.Fails
		// A function value counts as a call of its target.
		noteEffects(signature, step.Primitive.TargetTable, step.Primitive.TargetPrimitive)
		c.noteUses(body, step, used)
	}
	signature.Body = body
}

// noteEffects adds what a call of a table or a primitive needs of its context. Either may be nil.
func noteEffects(s *prims.Signature, table *ir.Table, p *ir.Primitive) {
	s.Reads = s.Reads || table != nil && table.Kind == ir.Function || p != nil && p.Reads
	s.Writes = s.Writes || table != nil && table.Kind != ir.Function || p != nil && p.Writes
}

func (c *checker) noteUses(body *ir.Definition, step ir.Step, used map[*ir.Primitive]bool) {
	if used[step.Primitive] {
		return
	}
	reached := []*ir.Primitive{step.Primitive}
	if inner := step.Primitive.Body; inner != nil && c.spend(len(inner.Uses), step.Pos, "checking primitive") {
		reached = append(reached, inner.Uses...)
	}
	for _, p := range reached {
		if !used[p] {
			used[p], body.Uses = true, append(body.Uses, p)
		}
	}
}
