package randprog

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// A body is a query under construction. Its scope holds the variables bound so far.
type body struct {
	scope
	usable  []*table
	facts   []string
	atoms   []atom
	example map[string]string // a ground term for each variable of an atom
	plan    []string          // actions that make the example a match
	novelty int               // the chance that a column takes a new variable when an old one would do
	rowIDs  map[*table]string // a variable for the id of a relation's latest atom
	literal bool              // arguments are constants where they can be
	strict  bool              // every variable has a name
	serial  int
}

type atom struct {
	table *table
	args  []string
}

func (a atom) text() string { return call(a.table.name, a.args...) }

// flat reports whether an action can repeat a without building anything.
func (a atom) flat() bool {
	return !slices.ContainsFunc(a.args, func(arg string) bool { return arg[0] == '(' })
}

// newBody starts a query. A plain one reads nothing that a union can change.
func (g *generator) newBody(plain bool, r risk) *body {
	b := &body{scope: scope{generator: g, risk: r}, example: map[string]string{}, literal: g.chance(4)}
	if g.chance(10) {
		b.rowIDs = map[*table]string{}
	}
	b.usable = filter(g.tables, func(t *table) bool { return !plain || !t.holdsIDs() })
	if v := pick(g, g.globals...); v.sort != nil && (!plain || !v.sort.holdsIDs()) && g.chance(40) {
		b.vars = append(b.vars, v)
	}
	return b
}

func (g *generator) bodySize() int {
	if g.chance(22) {
		return pick(g, 5, 5, 6, 6, 7, 8, 10, 13, 20)
	}
	if g.chance(2) {
		return 0
	}
	return pick(g, 1, 1, 2, 2, 2, 3, 3, 4, 4)
}

// grow adds about size atoms, and then primitives.
func (b *body) grow(size int) {
	b.novelty = max(15, 50-4*size)
	if size > 1 && b.chance(35) {
		b.addGraph(size)
	}
	for len(b.atoms) < size {
		b.addAtom(pick(b.generator, b.usable...))
	}
	for range pick(b.generator, 0, 0, 0, 1, 1, 2) {
		b.addPrimitive()
	}
	if v := b.variable(b.integer()); v != "" && b.chance(1) { // more calls than one condition takes
		for i := range 40 {
			b.facts = append(b.facts, call("!=", v, fmt.Sprint(3*i+5)))
		}
	}
}

func (b *body) fresh(of *sort) string {
	b.serial++
	name := fmt.Sprint("v", b.serial)
	b.vars = append(b.vars, variable{name: name, sort: of})
	if of == b.integer() {
		b.example[name] = fmt.Sprint(b.IntN(6))
	} else {
		b.example[name] = b.ground().expr(of, 0)
	}
	return name
}

var variableName = regexp.MustCompile(`\bv\d+\b`)

func (b *body) instance(text string) string {
	return variableName.ReplaceAllStringFunc(text, func(name string) string { return b.example[name] })
}

// addGraph joins variables in a cycle, a clique, a star or a path, through two
// columns of each of some tables.
func (b *body) addGraph(size int) {
	node := b.integer()
	if other := b.column(); slices.ContainsFunc(b.usable, func(t *table) bool { return len(columnsOf(t, other)) > 1 }) {
		node = other
	}
	links := filter(b.usable, func(t *table) bool { return len(columnsOf(t, node)) > 1 })
	if len(links) == 0 {
		return
	}
	var edges [][2]int
	switch shape := b.IntN(5); {
	case shape == 0 || size > 8:
		for to := 1; len(edges) < size; to++ {
			for from := 0; from < to && len(edges) < size; from++ {
				edges = append(edges, [2]int{from, to})
			}
		}
	case shape == 1:
		for i := range min(size, 4) {
			edges = append(edges, [2]int{0, i + 1})
		}
	default:
		for i := range size {
			edges = append(edges, [2]int{i, (i + 1) % (size + shape/4)})
		}
	}
	var nodes []string
	for _, edge := range edges {
		for len(nodes) <= max(edge[0], edge[1]) {
			nodes = append(nodes, b.fresh(node))
		}
		t := pick(b.generator, links...)
		ends := columnsOf(t, node)
		shuffle(b.generator, ends)
		given := make([]string, len(t.inputs))
		given[ends[0]], given[ends[1]] = nodes[edge[0]], nodes[edge[1]]
		b.finishAtom(b.pattern(t, given, 0))
	}
}

func columnsOf(t *table, of *sort) []int {
	var columns []int
	for i, s := range t.inputs {
		if s == of {
			columns = append(columns, i)
		}
	}
	return columns
}

func (b *body) addAtom(t *table) {
	given := make([]string, len(t.inputs))
	if len(given) > 0 && b.chance(90) { // the rest may be independent of all before them
		i := b.IntN(len(given))
		given[i] = b.variable(t.inputs[i])
	}
	b.finishAtom(b.pattern(t, given, 1))
}

// pattern chooses the arguments of t that are not given.
func (b *body) pattern(t *table, given []string, depth int) atom {
	earlier := b.scope
	for i, of := range t.inputs {
		if given[i] == "" {
			given[i] = b.argument(of, earlier, depth, len(given))
		}
	}
	b.atoms = append(b.atoms, atom{t, given})
	return atom{t, given}
}

// argument mostly joins with an earlier atom; a repeat within one atom is rarer.
func (b *body) argument(of *sort, earlier scope, depth, arity int) string {
	var text string
	earlier.risk = safe
	switch n := b.IntN(100); {
	case arity > 4 && b.chance(90):
	case n < 5 || b.literal && n < 90:
		text = earlier.simple(of)
	case n < 11 && len(earlier.vars) > 0:
		text = earlier.compound(of, 1)
	case n < 16:
		text = b.variable(of)
	case n < 40 && of.kind == ir.Eq && depth > 0:
		t := pick(b.generator, filter(b.usable, func(t *table) bool { return t.kind == ir.Constructor && t.output == of })...)
		text = b.pattern(t, make([]string, len(t.inputs)), depth-b.IntN(2)).text()
	case !b.chance(b.novelty):
		text = earlier.variable(of)
	}
	if text == "" {
		text = b.fresh(of)
		if b.chance(12) && !b.strict { // leave it unused
			b.vars = b.vars[:len(b.vars)-1]
		}
	}
	return text
}

// finishAtom writes a as a fact, with its output.
func (b *body) finishAtom(a atom) {
	t := a.table
	example := atom{t, slices.Clone(a.args)}
	for i, arg := range a.args {
		example.args[i] = b.instance(arg)
	}
	if t.kind == ir.Relation && b.rowIDs != nil {
		b.compareRows(a)
		b.plan = append(b.plan, example.text())
		return
	}
	if t.output == nil || t.kind == ir.Constructor && b.chance(15) {
		b.facts, b.plan = append(b.facts, a.text()), append(b.plan, example.text())
		return
	}
	out := b.variable(t.output)
	isNew := out == "" || b.chance(70)
	if isNew {
		out = b.fresh(t.output)
	} else if t.output.kind < ir.Eq && b.chance(25) {
		out = b.simple(t.output)
	}
	b.facts = append(b.facts, call("=", out, a.text()))
	switch {
	case t.kind == ir.Function:
		b.plan = append(b.plan, b.set(example, b.instance(out)))
	case isNew:
		b.example[out] = example.text()
		b.plan = append(b.plan, example.text())
	default:
		b.plan = append(b.plan, call("union", b.instance(out), example.text()))
	}
}

// compareRows names the id of a relation's row, and compares it with that of an earlier atom.
func (b *body) compareRows(a atom) {
	id := fmt.Sprint("row", len(b.facts))
	b.facts = append(b.facts, call("=", id, a.text()))
	if earlier := b.rowIDs[a.table]; earlier != "" {
		b.facts = append(b.facts, call(pick(b.generator, "!=", "!=", "="), earlier, id))
	}
	b.rowIDs[a.table] = id
}

// addPrimitive adds a test, or binds a variable that no atom uses.
func (b *body) addPrimitive() {
	v := pick(b.generator, b.vars...)
	if v.sort == nil {
		return
	}
	tests := b.scope
	tests.risk = partial
	switch n := b.IntN(100); {
	case n < 15:
		if other := b.variable(v.sort); other != v.name {
			b.facts = append(b.facts, call(pick(b.generator, "!=", "!=", "!=", "!=", "=", "value-eq"), v.name, other))
		}
	case n < 55:
		if test := tests.compound(b.base[ir.Unit], 1); test != "" {
			b.facts = append(b.facts, test)
		}
	case n < 62:
		if text := tests.compound(v.sort, 1); text != "" {
			b.facts = append(b.facts, call("=", v.name, text))
		}
	default:
		of := b.column()
		if text := b.compound(of, 2); text != "" {
			b.facts = append(b.facts, call("=", b.fresh(of), text))
		}
	}
}

// conjunction lists the facts, in any order where egglog need not follow.
func (b *body) conjunction() []string {
	facts := slices.Clone(b.facts)
	if !b.portable {
		shuffle(b.generator, facts)
	}
	return facts
}
