package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

var (
	variantOptions     = map[string]optionKind{":cost": countOption, ":unextractable": flagOption}
	constructorOptions = map[string]optionKind{
		":cost": countOption, ":unextractable": flagOption, ":internal-hidden": flagOption, ":internal-let": flagOption,
	}
	relationOptions = map[string]optionKind{":derived": flagOption}
	functionOptions = map[string]optionKind{
		":merge": exprOption, ":no-merge": choiceOption, ":unextractable": flagOption, ":derived": flagOption,
		":internal-hidden": flagOption, ":internal-let": flagOption, ":internal-term-constructor": proofOption,
	}
)

func kindName(t *ir.Table) string {
	if t.Global {
		return "global"
	}
	return [...]string{ir.Constructor: "constructor", ir.Relation: "relation", ir.Function: "function"}[t.Kind]
}

func newTable(kind ir.TableKind, inputs []*ir.Sort, output *ir.Sort, opts options) *ir.Table {
	table := &ir.Table{
		Kind: kind, Inputs: inputs, Output: output, Cost: 1,
		Unextractable: opts.has(":unextractable"), Hidden: opts.has(":internal-hidden"), Global: opts.has(":internal-let"),
	}
	if cost := opts.value(":cost"); cost != nil {
		table.Cost = uint64(cost.Int())
	}
	return table
}

// declareTable declares the table that build returns, unless build reports an error.
func (c *checker) declareTable(form, name *syntax.Node, build func() *ir.Table) *ir.Table {
	before := c.failures
	switch {
	case !c.is(name, syntax.Symbol, "a name"), c.isBaseSort(name):
	case c.catalog.Reserves(name.Text):
		c.errorf(name, "%s is the name of a primitive", name.Text)
	case c.hosts[name.Text] != nil:
		host := c.hosts[name.Text][0]
		c.errorf(name, "%s is the name of a Go primitive", name.Text).Relate(host.Pos, "%s is declared here", host.Func)
	}
	table := build()
	if c.failures > before {
		c.poison(name)
		return nil
	}
	return c.addTable(form, name, table)
}

func (c *checker) addTable(form, name *syntax.Node, table *ir.Table) *ir.Table {
	decl, free := c.claim(form, name, kindName(table))
	if !free {
		c.poison(name)
		return nil
	}
	table.Decl = decl
	table.Index = len(c.program.Tables)
	c.program.Tables = append(c.program.Tables, table)
	bind(&c.scope, c.tables, table.Name, table)
	c.onPop(c.catalog.Yield(table.Name))
	delete(c.offered, table.Name)
	c.adoptLeaders(table)
	c.emit(&ir.DeclareTable{At: at(form), Table: table})
	return table
}

// declares is shape for a form whose first item is the name that it declares.
func (c *checker) declares(n *syntax.Node, least, most int, usage string) bool {
	ok := c.shape(n, least, most, usage)
	if !ok && len(n.Items) > 1 {
		c.poison(n.Items[1])
	}
	return ok
}

func (c *checker) constructor(n *syntax.Node) {
	if !c.declares(n, 3, unbounded, "(constructor NAME (SORT...) SORT OPTION...)") {
		return
	}
	c.declareTable(n, n.Items[1], func() *ir.Table {
		inputs, output := c.inputList(n.Items[2]), c.sortNamed(n.Items[3])
		if output != nil && output.Kind != ir.Eq {
			c.errorf(n.Items[3], "constructor %s returns %s, want a sort made by sort or datatype", n.Items[1].Brief(), output.Name).
				WithHint("a function can return any sort")
		}
		return newTable(ir.Constructor, inputs, output, c.options("constructor", n.Items[4:], constructorOptions))
	})
}

func (c *checker) relation(n *syntax.Node) {
	if !c.declares(n, 2, 3, "(relation NAME (SORT...)), or with :derived") {
		return
	}
	private := &ir.Sort{Kind: ir.Eq}
	table := c.declareTable(n, n.Items[1], func() *ir.Table {
		table := newTable(ir.Relation, c.inputList(n.Items[2]), private, nil)
		c.markDerived(table, c.options("relation", n.Items[3:], relationOptions))
		return table
	})
	if table == nil {
		return
	}
	name := "@" + strings.ReplaceAll(table.Name, "-", "") + "Sort"
	private.Decl = ir.Decl{Name: name, Pos: table.Pos, Scoped: table.Scoped}
	if clashes := c.relationSorts[name]; clashes > 0 {
		private.Name += strconv.Itoa(clashes)
	}
	c.relationSorts[name]++
	private.Relation = table
	c.addSort(private)
}

func (c *checker) function(n *syntax.Node) {
	if !c.declares(n, 3, unbounded, "(function NAME (SORT...) SORT :merge EXPR), or with :no-merge") {
		return
	}
	name := n.Items[1]
	c.declareTable(n, name, func() *ir.Table {
		inputs, output := c.inputList(n.Items[2]), c.sortNamed(n.Items[3])
		before := c.failures
		opts := c.options("function", n.Items[4:], functionOptions)
		table := newTable(ir.Function, inputs, output, opts)
		switch merge := opts.value(":merge"); {
		case c.failures > before:
		case merge == nil && !opts.has(":no-merge"):
			c.lacksMerge(n, output != nil && output.Kind == ir.Eq)
		case merge != nil && opts.has(":no-merge"):
			c.errorf(opts[":no-merge"].name, "function %s has both :merge and :no-merge", name.Brief())
		case merge != nil && output != nil:
			table.Merge = c.merge(name.Text, merge, output)
		}
		c.markDerived(table, opts)
		return table
	})
}

func (c *checker) merge(function string, n *syntax.Node, output *ir.Sort) *ir.Merge {
	p := c.newProblem(mergeContext)
	p.merging = function
	s := c.newSteps()
	for _, name := range []string{"old", "new"} {
		v := &variable{name: name, term: s.newVar(name, output)}
		v.sort = output
		p.variables[name] = v
	}
	root := p.expr(n)
	if !p.require(root, output) {
		p.mismatch(root, output, "the :merge of "+function)
	}
	if !p.solve() {
		return nil
	}
	return &ir.Merge{Expr: s.finish(root), Text: n.String()}
}

func (c *checker) datatype(n *syntax.Node) {
	if c.shape(n, 1, unbounded, "(datatype NAME (CONSTRUCTOR SORT...)...)") {
		c.variants(c.declareSort(n, n.Items[1], ir.Eq, nil), n.Items[2:], true)
	}
}

// datatypes declares sorts that may refer to each other.
func (c *checker) datatypes(n *syntax.Node) {
	var datatypes, containers []*syntax.Node
	var sorts []*ir.Sort
	for _, item := range n.Items[1:] {
		switch {
		case !c.isCall(item, "(NAME VARIANT...) or (sort NAME (CONTAINER SORT...))"):
		case item.Head() == "sort":
			containers = append(containers, item)
		default:
			datatypes = append(datatypes, item)
			sorts = append(sorts, c.declareSort(item, item.Items[0], ir.Eq, nil))
		}
	}
	for _, item := range containers {
		if c.declares(item, 2, 2, "(sort NAME (CONTAINER SORT...))") {
			c.declareContainer(item, item.Items[1], item.Items[2])
		}
	}
	for i, item := range datatypes {
		c.variants(sorts[i], item.Items[1:], false) // egglog ignores :unextractable here
	}
}

// variants declares the constructors of sort, which is nil after an error.
func (c *checker) variants(sort *ir.Sort, variants []*syntax.Node, honourUnextractable bool) {
	for _, variant := range variants {
		if !c.isCall(variant, "a variant such as (Name i64)") {
			c.poison(variant)
			continue
		}
		if sort == nil {
			c.poison(variant.Items[0])
			continue
		}
		c.declareTable(variant, variant.Items[0], func() *ir.Table {
			inputs, rest := beforeOptions(variant.Items[1:])
			opts := c.options("a variant", rest, variantOptions)
			if len(opts) > 0 && slices.ContainsFunc(rest[1:], isOption) {
				c.errorf(rest[0], "a variant takes only one option").WithHint("constructor takes both :cost and :unextractable")
			}
			table := newTable(ir.Constructor, c.inputs(inputs), sort, opts)
			table.Unextractable = table.Unextractable && honourUnextractable
			return table
		})
	}
}

// global checks a top-level let.
func (c *checker) global(n *syntax.Node) {
	if !c.declares(n, 2, 2, "(let NAME EXPR)") {
		return
	}
	name := n.Items[1]
	p := c.newProblem(topLevelContext)
	c.isVariableName(name)
	value := p.expr(n.Items[2])
	if !p.solve() {
		c.poison(name)
		return
	}
	table := c.addTable(n, name, &ir.Table{Kind: ir.Function, Output: value.sort(), Cost: 1, Global: true})
	if table == nil {
		return
	}
	s := c.newSteps()
	s.effect(ir.Step{Op: ir.OpSet, Table: table, Args: []ir.Term{s.eval(value)}, Pos: n.Pos()})
	c.emit(&ir.Do{At: at(n), Vars: s.vars, Steps: s.list})
}
