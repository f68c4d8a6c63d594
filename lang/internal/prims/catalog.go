package prims

import (
	"iter"
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
)

// MakeFn is the primitive that makes function values. Its overloads depend on
// the name that it is given, so the catalog has none for it.
const MakeFn = "unstable-fn"

var makeFnCode = giving("Sequence", output)

// FunctionValue returns the overload of MakeFn that captures some arguments and gives a fn.
func FunctionValue(captured []*ir.Sort, fn *ir.Sort) *Signature {
	return &Signature{Inputs: captured, Output: fn, code: makeFnCode}
}

// Catalog knows the overloads that the container sorts in scope give rise to.
type Catalog struct {
	base       []*ir.Sort // by kind
	containers []*ir.Sort
	families   map[string][]family
	cache      map[string][]*Signature
}

// family adds the overloads of a name that belong together.
type family struct {
	needs  ir.SortKind // a container kind, or Unit if it needs none
	code   implementation
	list   func(add func(Signature) bool)
	yields bool
}

// NewCatalog returns a catalog with no container sorts. base holds each base
// sort at the index of its kind.
func NewCatalog(base []*ir.Sort) *Catalog {
	c := &Catalog{base: base, families: map[string][]family{}, cache: map[string][]*Signature{}}
	for _, r := range baseRows {
		c.define(r.name, ir.Unit, r.code, func(add func(Signature) bool) { add(c.instantiate(r, nil)) })
		c.families[r.name][0].yields = r.flags&yields != 0
	}
	for kind, rows := range containerRows {
		for _, r := range rows {
			c.defineEach(r.name, kind, r.code, func(s *ir.Sort) (Signature, bool) {
				element := s.Args[0].Kind
				return c.instantiate(r, s), (r.flags&ofI64 == 0 || element == ir.I64) && (r.flags&ofIDs == 0 || element == ir.Eq)
			})
		}
	}
	c.defineHigherOrder()
	return c
}

func (c *Catalog) define(name string, needs ir.SortKind, code implementation, list func(add func(Signature) bool)) {
	c.families[name] = append(c.families[name], family{needs: needs, code: code, list: list})
}

// defineEach defines at most one overload for each sort of a kind.
func (c *Catalog) defineEach(name string, kind ir.SortKind, code implementation, overload func(*ir.Sort) (Signature, bool)) {
	c.define(name, kind, code, func(add func(Signature) bool) {
		for sort := range c.Sorts(kind) {
			if signature, exists := overload(sort); exists {
				add(signature)
			}
		}
	})
}

func (c *Catalog) instantiate(r row, container *ir.Sort) Signature {
	sortOf := func(s slot) *ir.Sort {
		switch s {
		case anySort:
			return nil
		case self:
			return container
		case first, second:
			return container.Args[s-first]
		}
		return c.base[s]
	}
	inputs := make([]*ir.Sort, len(r.inputs))
	for i, s := range r.inputs {
		inputs[i] = sortOf(s)
	}
	return signature(r.flags, sortOf(r.output), inputs...)
}

func signature(f flags, output *ir.Sort, inputs ...*ir.Sort) Signature {
	return Signature{
		Inputs: inputs, Output: output,
		Variadic: f&variadic != 0, Fails: f&fails != 0, Reads: f&reads != 0, Writes: f&writes != 0,
		deletes: f&deletes != 0, idempotent: f&idempotent != 0,
	}
}

// Add brings a container sort into scope.
func (c *Catalog) Add(container *ir.Sort) {
	c.containers = append(c.containers, container)
	clear(c.cache)
}

// RemoveLast undoes the latest Add.
func (c *Catalog) RemoveLast() {
	c.containers = c.containers[:len(c.containers)-1]
	clear(c.cache)
}

// Len returns the number of container sorts in scope.
func (c *Catalog) Len() int { return len(c.containers) }

// Sorts yields the container sorts of a kind, oldest first.
func (c *Catalog) Sorts(kind ir.SortKind) iter.Seq[*ir.Sort] {
	return func(yield func(*ir.Sort) bool) {
		for _, sort := range c.containers {
			if sort.Kind == kind && !yield(sort) {
				return
			}
		}
	}
}

// Overloads returns the overloads of name. It stops at one more than limits.Overloads.
func (c *Catalog) Overloads(name string) []*Signature {
	list, cached := c.cache[name]
	if cached || !c.Has(name) {
		return list
	}
	for _, f := range c.families[name] {
		f.list(func(s Signature) bool {
			s.code = f.code
			list = append(list, &s)
			return len(list) <= limits.Overloads
		})
	}
	c.cache[name] = list
	return list
}

// Has reports whether name is a primitive, given fitting container sorts.
func (c *Catalog) Has(name string) bool { return c.families[name] != nil }

// Needs returns the kind of container that the primitive name works on.
func (c *Catalog) Needs(name string) ir.SortKind { return c.families[name][0].needs }

// Reserves reports whether a table may not be called name.
func (c *Catalog) Reserves(name string) bool {
	if slices.Contains([]string{"multiset-pick", "multiset-union-values"}, name) {
		return len(c.Overloads(name)) > 0
	}
	return c.Has(name) && !c.families[name][0].yields
}

// Yield takes away a primitive that egglog lacks, when a program declares its name. It returns what undoes that.
func (c *Catalog) Yield(name string) (undo func()) {
	hidden := c.families[name]
	if len(hidden) == 0 || !hidden[0].yields {
		return func() {}
	}
	delete(c.families, name)
	delete(c.cache, name)
	return func() { c.families[name] = hidden }
}

// Names yields the name of every primitive, in no order.
func (c *Catalog) Names() iter.Seq[string] { return maps.Keys(c.families) }
