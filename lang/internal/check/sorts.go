package check

import (
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

type containerKind struct {
	kind  ir.SortKind
	args  int
	usage string
}

var containerKinds = map[string]containerKind{
	"Vec":        {ir.Vec, 1, "(Vec SORT)"},
	"Set":        {ir.Set, 1, "(Set SORT)"},
	"MultiSet":   {ir.MultiSet, 1, "(MultiSet SORT)"},
	"Map":        {ir.Map, 2, "(Map KEY VALUE)"},
	"Pair":       {ir.Pair, 2, "(Pair SORT SORT)"},
	"UnstableFn": {ir.Fn, 2, "(UnstableFn (SORT...) SORT)"},
}

var sortOptions = map[string]optionKind{
	":internal-uf":                symbolOption,
	":internal-proof-func":        proofOption,
	":internal-proof-names":       proofOption,
	":internal-container-rebuild": proofOption,
}

// sortShape measures a container sort with its arguments written out. Bounding
// it lets every later pass walk a sort as a tree.
type sortShape struct{ depth, size int }

func (c *checker) sortCommand(n *syntax.Node) {
	if !c.shape(n, 1, unbounded, "(sort NAME) or (sort NAME (CONTAINER SORT...))") {
		return
	}
	if len(n.Items) > 2 && n.Items[2].Kind == syntax.List {
		c.options("sort", n.Items[3:], map[string]optionKind{":internal-container-rebuild": proofOption, ":internal-proof-func": proofOption})
		c.declareContainer(n, n.Items[1], n.Items[2])
		return
	}
	leaders := c.options("sort", n.Items[2:], sortOptions).text(":internal-uf")
	sort := c.declareSort(n, n.Items[1], ir.Eq, nil)
	if sort == nil || leaders == "" {
		return
	}
	// A table that exists already cannot have columns of the new sort.
	bind(&c.scope, c.leaders, leaders, append(c.leaders[leaders], sort))
}

// adoptLeaders gives table to the sorts that named it in :internal-uf.
func (c *checker) adoptLeaders(table *ir.Table) {
	for _, sort := range c.leaders[table.Name] {
		columns := append(slices.Clone(table.Inputs), table.Output)
		if len(columns) < 2 || columns[0] != sort || columns[1] != sort {
			c.report(diag.New(table.Pos, "the first two columns of %s must have sort %s", table.Name, sort.Name)).
				Relate(sort.Pos, "%s names it in :internal-uf", sort.Name)
			continue
		}
		sort.Leaders = table
	}
}

func (c *checker) declareSort(form, name *syntax.Node, kind ir.SortKind, args []*ir.Sort) *ir.Sort {
	if !c.is(name, syntax.Symbol, "a name for the sort") || c.isBaseSort(name) || c.isMarked(name) {
		return nil
	}
	decl, free := c.claim(form, name, "sort")
	if !free {
		c.poison(name)
		return nil
	}
	sort := c.addSort(&ir.Sort{Decl: decl, Kind: kind, Args: args})
	bind(&c.scope, c.sorts, sort.Name, sort)
	clear(c.offered)
	return sort
}

// isBaseSort reports an error if name is that of a built-in sort.
func (c *checker) isBaseSort(name *syntax.Node) bool {
	sort := c.sorts[name.Text]
	if sort == nil || sort.Kind >= ir.Eq {
		return false
	}
	c.errorf(name, "%s is a built-in sort", name.Text)
	return true
}

func (c *checker) declareContainer(form, name, spec *syntax.Node) {
	before := c.failures
	kind, args := c.container(spec)
	shape := sortShape{1, 1}
	for _, arg := range args {
		inner := c.shapes[arg]
		shape = sortShape{max(shape.depth, inner.depth+1), shape.size + max(inner.size, 1)}
	}
	switch {
	case shape.depth > limits.SortDepth:
		c.errorf(spec, "container sorts are nested more than %d deep", limits.SortDepth)
	case shape.size > limits.SortSize:
		c.errorf(spec, "written out in full, this sort has more than %d parts", limits.SortSize)
	case c.catalog.Len() == limits.ContainerSorts:
		c.errorf(spec, "there are more than %d container sorts", limits.ContainerSorts)
		c.stopped = true
	}
	if c.failures > before {
		c.poison(name)
		bind(&c.scope, c.broken, brokenContainer, true)
		return
	}
	if sort := c.declareSort(form, name, kind, args); sort != nil {
		c.shapes[sort] = shape
		c.catalog.Add(sort)
		c.onPop(c.catalog.RemoveLast)
	}
}

// brokenContainer is poisoned once a container sort, and so its overloads, could not be declared.
const brokenContainer = "(container)"

func (c *checker) container(spec *syntax.Node) (ir.SortKind, []*ir.Sort) {
	if !c.isCall(spec, "a container such as (Vec i64)") {
		return 0, nil
	}
	k, known := containerKinds[spec.Head()]
	if !known {
		name := spec.Items[0]
		c.report(foreignSort(name, c.suggest(diag.New(name.Pos(), "unknown container %s", name.Text), name.Text, maps.Keys(containerKinds))))
	}
	switch {
	case !known || !c.shape(spec, k.args, k.args, k.usage):
		return 0, nil
	case k.kind == ir.Fn:
		return k.kind, append(c.inputList(spec.Items[1]), c.sortNamed(spec.Items[2]))
	}
	return k.kind, c.inputs(spec.Items[1:])
}

func (c *checker) inputList(n *syntax.Node) []*ir.Sort {
	if !c.is(n, syntax.List, "a list of sorts") {
		return nil
	}
	return c.inputs(n.Items)
}

func (c *checker) inputs(names []*syntax.Node) []*ir.Sort {
	if len(names) > limits.Arity {
		c.errorf(names[limits.Arity], "%d inputs are more than the limit of %d", len(names), limits.Arity)
		return nil
	}
	sorts := make([]*ir.Sort, len(names))
	for i, name := range names {
		sorts[i] = c.sortNamed(name)
	}
	return sorts
}
