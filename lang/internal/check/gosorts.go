package check

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/prims"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// goSorts holds the sorts that are Go types. A type becomes a sort of the program when
// it is first needed, so that one which the rules do not use costs nothing. No pop undoes that.
type goSorts struct {
	sortOfType map[*ir.GoType]*ir.Sort
	integers   []*ir.Sort
}

// goType returns the marked or predeclared type of a name, or nil.
func (c *checker) goType(name string) *ir.GoType {
	for _, t := range c.Types {
		if t.Name == name || t.Aliases == name {
			return t
		}
	}
	return ir.IntegerType(name)
}

// goSort returns the sort of that type, or nil.
func (c *checker) goSort(name string) *ir.Sort {
	t := c.goType(name)
	if t == nil || c.sortOfType[t] != nil {
		return c.sortOfType[t]
	}
	if c.sortOfType == nil {
		c.sortOfType = map[*ir.GoType]*ir.Sort{}
	}
	sort := c.addSort(&ir.Sort{Decl: ir.Decl{Name: t.Name, Pos: t.Pos}, Kind: ir.Go, Go: t, Slot: len(c.sortOfType)})
	if c.sortOfType[t] = sort; sort.IsGoInteger() {
		c.integers = append(c.integers, sort)
		clear(c.offered)
	}
	return sort
}

func (c *checker) markedNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, t := range c.Types {
			if !yield(t.Name) {
				return
			}
		}
	}
}

// isMarked reports an error if name is that of a marked type. A predeclared one gives way to the program's own sort.
func (c *checker) isMarked(name *syntax.Node) bool {
	t := c.goType(name.Text)
	if t == nil || t.Name != name.Text || t.Predeclared() {
		return false
	}
	c.errorf(name, "%s is already a sort, since its Go type is marked //joingen:sort", name.Text).
		Relate(t.Pos, "%s is declared here", t.Name).WithHint("use it without declaring it")
	return true
}

// hostSorts returns the sorts that a type in a Go primitive's signature can stand for. For a slice there may be any number.
func (c *checker) hostSorts(name string) (sorts []*ir.Sort) {
	element, isSlice := strings.CutPrefix(name, ir.SliceOf)
	if !isSlice {
		if sort := cmp.Or(c.goSort(name), c.sorts[name]); sort != nil {
			sorts = append(sorts, sort)
		}
		return sorts
	}
	elements := c.hostSorts(element)
	for vec := range c.catalog.Sorts(ir.Vec) {
		if slices.Contains(elements, vec.Args[0]) {
			sorts = append(sorts, vec)
		}
	}
	return sorts
}

// mostHostOverloads bounds the ways to choose among Vec sorts that have the same elements.
const mostHostOverloads = 1 << 10

// hostSignatures returns the overloads that a Go primitive stands for, or names a sort that is not declared.
func (c *checker) hostSignatures(host *ir.Host) (list []*prims.Signature, missing string) {
	choices := [][]*ir.Sort{nil}
	for _, name := range append(slices.Clip(host.Inputs), host.Output) {
		var longer [][]*ir.Sort
		for _, sort := range c.hostSorts(name) {
			for _, chosen := range choices {
				longer = append(longer, append(slices.Clip(chosen), sort))
			}
		}
		if choices = longer[:min(len(longer), mostHostOverloads)]; len(choices) == 0 {
			depth := strings.Count(name, ir.SliceOf)
			return nil, "sort " + strings.ReplaceAll(name, ir.SliceOf, "(Vec ") + strings.Repeat(")", depth)
		}
	}
	last := len(host.Inputs)
	for _, sorts := range choices {
		list = append(list, &prims.Signature{Inputs: sorts[:last], Output: sorts[last], Fails: host.Fails(), Host: host})
	}
	return list, ""
}

// converts reports whether name, when it is called, converts to the Go integer type of that name.
func (c *checker) converts(name string) bool {
	t := c.goType(name)
	return t != nil && t.Bits > 0 && c.tables[name] == nil && c.hosts[name] == nil && !c.catalog.Has(name) && c.declared[name].what == ""
}

// goOverloads returns the user's primitives of a name, and the built-in ones on Go integers that those do not replace.
func (c *checker) goOverloads(name string) (list []*prims.Signature) {
	for _, host := range c.hosts[name] {
		signatures, _ := c.hostSignatures(host)
		list = append(list, signatures...)
	}
	if c.converts(name) {
		to := c.goSort(name)
		return c.catalog.Conversions(to, c.integers)
	}
	for _, sort := range c.integers {
		for _, builtin := range c.catalog.OnIntegers(name, sort) {
			if !slices.ContainsFunc(list, func(s *prims.Signature) bool { return slices.Equal(s.Inputs, builtin.Inputs) }) {
				list = append(list, builtin)
			}
		}
	}
	return list
}

// meetGoSorts makes the Go sorts that the calls in a command bring in, before any of its literals or operators is looked at.
func (c *checker) meetGoSorts(command *syntax.Node) {
	// In these, what looks like a call declares something, or is a command that comes here in its turn.
	if !slices.Contains([]string{"sort", "datatype", "datatype*", "constructor", "relation", "fail", "with-dynamic-cost"}, command.Head()) {
		c.meetCalls(command)
	}
}

func (c *checker) meetCalls(n *syntax.Node) {
	if head := n.Head(); c.hosts[head] != nil || c.converts(head) {
		c.overloads(head)
	}
	for _, item := range n.Items {
		if len(item.Items) > 0 {
			c.meetCalls(item)
		}
	}
}

// guardMany refuses an action that calls a primitive with several results.
func (s *steps) guardMany(step ir.Step) {
	for p := step.Primitive; p != nil; p = p.TargetPrimitive {
		s.checker.refuseMany(p, step.Pos)
	}
}

func (c *checker) refuseMany(p *ir.Primitive, pos ir.Pos) {
	if p != nil && p.HasMany() {
		c.report(diag.New(pos, "%s has several results, so it can only be called in a query", p.Name)).
			Relate(p.Host.Pos, "the Go function %s is declared here", p.Host.Func)
	}
}
