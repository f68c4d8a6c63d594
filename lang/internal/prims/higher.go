package prims

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// defineHigherOrder defines the primitives that involve two container sorts or more.
func (c *Catalog) defineHigherOrder() {
	unitSort, count := c.base[ir.Unit], c.base[ir.I64]
	c.define(MakeFn, ir.Fn, makeFnCode, func(func(Signature) bool) {})
	c.defineEach("unstable-app", ir.Fn, giving("Apply", 0), func(fn *ir.Sort) (Signature, bool) {
		last := len(fn.Args) - 1
		return signature(fails, fn.Args[last], append([]*ir.Sort{fn}, fn.Args[:last]...)...), true
	})
	c.defineEach("multiset-sum-multisets", ir.MultiSet, giving("MultiSetFlatten", 0, output), func(outer *ir.Sort) (Signature, bool) {
		return signature(bounded, outer.Args[0], outer), outer.Args[0].Kind == ir.MultiSet
	})
	c.defineMap("unstable-vec-map", ir.Vec, giving("VecMap", 0, 1, output))
	c.defineMap("unstable-multiset-map", ir.MultiSet, giving("MultiSetMap", 0, 1, output))
	test := func(set, element *ir.Sort) []*ir.Sort { return []*ir.Sort{element, unitSort} }
	transform := func(set, fn *ir.Sort) Signature { return signature(fails, set, fn, set) }
	c.defineWithFn("unstable-multiset-filter", giving("MultiSetFilter", 0, 1), test, transform)
	c.defineWithFn("unstable-multiset-filter-not", giving("MultiSetFilterNot", 0, 1), test, transform)
	c.defineWithFn("unstable-multiset-flat-map", giving("MultiSetFlatMap", 0, 1),
		func(set, element *ir.Sort) []*ir.Sort { return []*ir.Sort{element, set} }, transform)
	c.defineWithFn("unstable-multiset-reduce", giving("MultiSetReduce", 0, 2),
		func(set, element *ir.Sort) []*ir.Sort { return []*ir.Sort{element, element, element} },
		func(set, fn *ir.Sort) Signature { return signature(fails, set.Args[0], fn, set.Args[0], set) })
	index := func(set, element *ir.Sort) []*ir.Sort { return []*ir.Sort{set, element, count} }
	c.defineWithFn("unstable-multiset-fill-index", asking("MultiSetFillIndex", 0, 1), index,
		func(set, fn *ir.Sort) Signature { return signature(fails|reads|writes, unitSort, set, fn) })
	c.defineWithFn("unstable-multiset-clear-index", asking("MultiSetClearIndex", 0, 1), index,
		func(set, fn *ir.Sort) Signature { return signature(fails|writes|deletes, unitSort, set, fn) })
}

// defineWithFn defines an overload for each multiset sort and each function sort of the right shape.
func (c *Catalog) defineWithFn(name string, code implementation, shape func(set, element *ir.Sort) []*ir.Sort, overload func(set, fn *ir.Sort) Signature) {
	c.define(name, ir.MultiSet, code, func(add func(Signature) bool) {
		for set := range c.Sorts(ir.MultiSet) {
			want := shape(set, set.Args[0])
			for fn := range c.Sorts(ir.Fn) {
				if slices.Equal(fn.Args, want) && !add(overload(set, fn)) {
					return
				}
			}
		}
	})
}

func (c *Catalog) defineMap(name string, kind ir.SortKind, code implementation) {
	c.define(name, kind, code, func(add func(Signature) bool) {
		holding := map[*ir.Sort][]*ir.Sort{}
		for sort := range c.Sorts(kind) {
			holding[sort.Args[0]] = append(holding[sort.Args[0]], sort)
		}
		for fn := range c.Sorts(ir.Fn) {
			if len(fn.Args) != 2 {
				continue
			}
			for _, from := range holding[fn.Args[0]] {
				for _, to := range holding[fn.Args[1]] {
					if !add(signature(fails, to, fn, from)) {
						return
					}
				}
			}
		}
	})
}
