package randprog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

type sort struct {
	name string
	kind ir.SortKind
	args []*sort // for a function sort, the inputs and then the output
	leaf *table  // of an eq-sort: a constructor of one i64 that is always extractable
}

func (s *sort) holdsIDs() bool {
	return s.kind == ir.Eq || slices.ContainsFunc(s.args, (*sort).holdsIDs)
}

// mergeKind says why the order of a function's writes does not matter.
type mergeKind uint8

const (
	lattice    mergeKind = iota // the merge is idempotent, commutative and associative
	counting                    // the merge is commutative and associative only
	determined                  // every write gives a key the same value
	sequential                  // only top-level commands write it, and its keys never collide
)

type table struct {
	name          string
	kind          ir.TableKind
	inputs        []*sort
	output        *sort // nil for a relation
	merge         mergeKind
	deletable     bool
	subsumable    bool
	unextractable bool
	hidden        bool
}

func (t *table) volatile() bool {
	return t.deletable || t.kind == ir.Function && t.merge == counting
}

func (t *table) keyHoldsIDs() bool { return slices.ContainsFunc(t.inputs, (*sort).holdsIDs) }
func (t *table) holdsIDs() bool    { return t.keyHoldsIDs() || t.output != nil && t.output.holdsIDs() }

func sortNames(sorts []*sort) string {
	names := make([]string, len(sorts))
	for i, s := range sorts {
		names[i] = s.name
	}
	return strings.Join(names, " ")
}

func (g *generator) integer() *sort { return g.base[ir.I64] }

func (g *generator) integers(n int) []*sort { return slices.Repeat([]*sort{g.integer()}, n) }

func (g *generator) declareSchema() {
	g.base = map[ir.SortKind]*sort{ir.Unit: {name: "Unit", kind: ir.Unit}}
	for _, b := range []struct {
		kind    ir.SortKind
		name    string
		percent int
	}{{ir.I64, "i64", 100}, {ir.Bool, "bool", 30}, {ir.String, "String", 35}, {ir.F64, "f64", 20}, {ir.BigInt, "BigInt", 12}, {ir.BigRat, "BigRat", 10}} {
		if g.chance(b.percent) {
			g.base[b.kind] = &sort{name: b.name, kind: b.kind}
			g.sorts = append(g.sorts, g.base[b.kind])
		}
	}
	if g.classes {
		for range pick(g, 1, 1, 2) {
			g.declareEqSort()
		}
	}
	if g.functions {
		g.declareFunctionSorts()
	}
	if g.containers {
		for range g.between(1, 3) {
			g.declareContainer()
		}
	}
	for _, s := range g.eqSorts() {
		g.declareConstructor(s, []*sort{s, pick(g, s, s, g.integer())})
		for range g.between(0, 2) {
			g.declareConstructor(s, g.columns())
		}
	}
	for range g.between(2, 3) {
		g.declareTable()
	}
}

func (g *generator) eqSorts() []*sort {
	return filter(g.sorts, func(s *sort) bool { return s.kind == ir.Eq })
}

func (g *generator) declareEqSort() {
	s := &sort{name: g.name("S"), kind: ir.Eq}
	s.leaf = &table{name: g.name("Leaf"), kind: ir.Constructor, inputs: g.integers(1), output: s}
	g.emit("(datatype %s (%s i64 :cost %d))", s.name, s.leaf.name, g.between(0, 3))
	g.sorts, g.tables = append(g.sorts, s), append(g.tables, s.leaf)
}

func (g *generator) findSort(kind ir.SortKind, args ...*sort) *sort {
	return pick(g, filter(slices.Concat(g.sorts, g.helpers), func(s *sort) bool { return s.kind == kind && slices.Equal(s.args, args) })...)
}

// containerSort declares each shape once, which keeps type inference unambiguous.
func (g *generator) containerSort(kind ir.SortKind, args ...*sort) *sort {
	if s := g.findSort(kind, args...); s != nil {
		return s
	}
	head := map[ir.SortKind]string{ir.Vec: "Vec", ir.Set: "Set", ir.MultiSet: "MultiSet", ir.Map: "Map", ir.Pair: "Pair", ir.Fn: "UnstableFn"}[kind]
	s := &sort{name: g.name(head), kind: kind, args: args}
	if last := len(args) - 1; kind == ir.Fn {
		g.emit("(sort %s (%s (%s) %s))", s.name, head, sortNames(args[:last]), args[last].name)
	} else {
		g.emit("(sort %s (%s %s))", s.name, head, sortNames(args))
	}
	g.helpers = append(g.helpers, s)
	return s
}

func (g *generator) declareContainer() {
	kind := pick(g, ir.Vec, ir.Vec, ir.Set, ir.Set, ir.MultiSet, ir.Map, ir.Pair)
	args := []*sort{g.column()}
	if kind == ir.Map || kind == ir.Pair {
		args = append(args, g.column())
	}
	g.sorts = append(g.sorts, g.containerSort(kind, args...))
}

func (g *generator) declareFunctionSorts() {
	i64 := g.integer()
	g.containerSort(ir.Fn, i64, g.base[ir.Unit])
	g.containerSort(ir.Fn, i64, i64, i64)
	g.sorts = append(g.sorts, g.containerSort(ir.Fn, i64, i64), g.containerSort(pick(g, ir.Vec, ir.MultiSet), i64))
	if s := pick(g, g.eqSorts()...); s != nil {
		g.sorts = append(g.sorts, g.containerSort(ir.Fn, i64, s))
	}
}

func (g *generator) column() *sort {
	switch {
	case g.classes && g.chance(35):
		return pick(g, g.eqSorts()...)
	case g.chance(45):
		return g.integer()
	case g.chance(30):
		return g.sorts[len(g.sorts)-1] // the newest sort is the most deeply nested
	}
	return pick(g, g.sorts...)
}

func (g *generator) columns() []*sort {
	arity := pick(g, 0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4)
	if g.chance(3) {
		arity = pick(g, 5, 6, 8, 9, 17, 33, 70)
	}
	columns := make([]*sort, arity)
	for i := range columns {
		columns[i] = g.column()
	}
	return columns
}

func (g *generator) add(t *table) *table {
	t.deletable = g.deletes && g.chance(35)
	t.subsumable = g.subsumes && t.kind != ir.Function && g.chance(50)
	g.tables = append(g.tables, t)
	return t
}

func (g *generator) declareConstructor(s *sort, inputs []*sort) *table {
	t := &table{name: g.name("C"), kind: ir.Constructor, inputs: inputs, output: s}
	option := ""
	switch n := g.IntN(100); {
	case n < 3:
		t.unextractable, option = true, " :unextractable"
	case n < 4:
		t.unextractable, t.hidden, option = true, true, " :internal-hidden"
	case n < 40:
		option = fmt.Sprint(" :cost ", pick(g, 0, 2, 3, 10))
	}
	g.emit("(constructor %s (%s) %s%s)", t.name, sortNames(inputs), s.name, option)
	return g.add(t)
}

func (g *generator) declareRelation(inputs []*sort) *table {
	t := &table{name: g.name("r"), kind: ir.Relation, inputs: inputs}
	g.emit("(relation %s (%s))", t.name, sortNames(inputs))
	return g.add(t)
}

func (g *generator) declareTable() {
	if g.chance(55) {
		g.declareRelation(g.columns())
		return
	}
	inputs, output := g.columns(), g.column()
	if g.chance(3) {
		output = g.base[ir.Unit]
	}
	if len(latticeMerges(output)) == 0 && slices.ContainsFunc(inputs, (*sort).holdsIDs) {
		output = g.integer()
	}
	kinds := []mergeKind{lattice, lattice, lattice, counting, counting, determined, sequential}
	g.declareFunction(inputs, output, pick(g, filter(kinds, func(kind mergeKind) bool {
		return len(g.merges(inputs, output, kind)) > 0
	})...))
}

func (g *generator) declareFunction(inputs []*sort, output *sort, kind mergeKind) *table {
	t := &table{name: g.name("f"), kind: ir.Function, inputs: inputs, output: output, merge: kind}
	option := ":no-merge"
	if merge := pick(g, g.merges(inputs, output, kind)...); merge != "" {
		option = ":merge " + merge
	}
	g.emit("(function %s (%s) %s %s)", t.name, sortNames(inputs), output.name, option)
	return g.add(t)
}

// merges lists the expressions of a kind that fit a signature. The empty one is :no-merge.
func (g *generator) merges(inputs []*sort, output *sort, kind mergeKind) []string {
	switch {
	case kind == lattice:
		return latticeMerges(output)
	case kind == counting:
		return countingMerges[output.kind]
	case slices.ContainsFunc(inputs, (*sort).holdsIDs):
		return nil
	case kind == determined && output.holdsIDs():
		return []string{"old", "new"}
	case kind == determined:
		return []string{"", "", "old", "new"}
	case output.kind == ir.I64:
		return []string{"new", "(- (% old 100) (% new 7))"}
	case output.kind == ir.Vec:
		return []string{"(vec-append old new)"}
	}
	merges := []string{"old", "new"}
	for _, t := range g.tables {
		if t.kind == ir.Constructor && t.output == output && slices.Equal(t.inputs, []*sort{output, output}) {
			merges = append(merges, call(t.name, "old", "new"))
		}
	}
	return merges
}

func latticeMerges(s *sort) []string {
	switch {
	case s.kind == ir.Unit:
		return []string{""}
	case s.kind == ir.Bool:
		return []string{"(or old new)", "(and old new)"}
	case s.kind == ir.I64:
		return []string{"(min old new)", "(max old new)", "(min new old)", "(max new old)", "(| old new)", "(& old new)"}
	case s.kind == ir.F64 || s.kind == ir.BigInt || s.kind == ir.BigRat:
		return []string{"(min old new)", "(max old new)"}
	case s.kind == ir.Set && s.holdsIDs():
		return []string{"(set-union old new)"}
	case s.kind == ir.Set:
		return []string{"(set-union old new)", "(set-intersect old new)"}
	case s.kind == ir.MultiSet && !s.holdsIDs():
		return []string{"(multiset-intersection old new)"}
	}
	return nil
}

// Counting merges only ever grow, so no order of writes brings a row back to its old value.
var countingMerges = map[ir.SortKind][]string{
	ir.I64:      {"(+ old new)", "(+ new old)", "(+ (+ old new) 1)", "(max (max old new) 6)"},
	ir.BigInt:   {"(+ old new)"},
	ir.MultiSet: {"(multiset-sum old new)"},
}
