package randprog

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// joins writes a program of long bodies over a few large graphs.
type joins struct {
	*generator
	edges []*table // two or more i64 columns, of which the first two are an edge
	gate  *table   // a few nodes
	sums  bool     // some rules count their matches
	later []string // rules that count matches on classes, and so may run only once
	marks int
}

// The tables of every such program. Op and Fork repeat the edges between classes:
// each edge is a node of the class that it leaves, so a hub is a fat class.
const joinSchema = `(function least (i64) i64 :merge (min old new))
(relation mark (i64 i64))
(function ticks () i64 :merge (+ old new))
(ruleset tick)
(rule () ((set (ticks) 1)) :ruleset tick :naive)
(set (ticks) 0)
(ruleset seed)
(ruleset last)`

const classSchema = `(datatype Node (Leaf i64) (Op Node i64) (Fork Node Node i64))
(rule ((edge0 a b)) ((union (Leaf a) (Op (Leaf b) a))) :ruleset seed)
(rule ((edge2 a b c)) ((union (Leaf a) (Fork (Leaf b) (Leaf c) a))) :ruleset seed)
(rule ((gate a) (edge1 a b)) ((union (Leaf a) (Leaf b))) :ruleset seed)`

// NewJoins returns a program that is hard on joins alone. Its bodies have up to 20 atoms,
// most of whose variables the actions ignore, and its facts are full of dead ends.
func NewJoins(seed uint64) *Program {
	g := &joins{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 3))}}
	g.base = map[ir.SortKind]*sort{ir.I64: {name: "i64", kind: ir.I64}}
	g.classes, g.sums = g.chance(50), g.chance(65)
	g.declareGraphs()
	for range 3 {
		g.joinRule()
	}
	for _, t := range g.edges {
		g.input(t, false)
	}
	g.input(g.gate, true)
	for phase := range 3 {
		if phase > 0 {
			g.change()
		}
		g.emit("(run seed 1)\n(run 1)\n(print-size)")
		if phase != 1 {
			g.question()
		}
	}
	g.lines = append(g.lines, g.later...)
	g.emit("(run last 1)\n(run 1)")
	for _, t := range g.observed {
		g.emit("(print-function %s)", t.name)
	}
	// egglog may fire once for matches that differ only in unused variables, which a sum shows.
	return &Program{Source: strings.Join(g.lines, "\n") + "\n", Portable: !g.sums, files: g.files, mixes: joinMixes}
}

func (g *joins) declareGraphs() {
	relation := func(name string, columns int) *table {
		g.emit("(relation %s (%s))", name, sortNames(g.integers(columns)))
		return &table{name: name, kind: ir.Relation, inputs: g.integers(columns)}
	}
	for i, columns := range []int{2, 2, 3, pick(g.generator, 2, 4, 6)} {
		g.edges = append(g.edges, relation(fmt.Sprint("edge", i), columns))
	}
	g.gate = relation("gate", 1)
	g.emit("%s", joinSchema)
	g.emit("(rule ((edge1 a b)) ((set (least a) b)) :ruleset seed)")
	if g.classes {
		g.emit("%s", classSchema)
	}
}

func (g *joins) input(t *table, sparse bool) {
	g.emit(`(input %s "%s")`, t.name, g.addFile(t, sparse))
}

// change adds a small or a large batch of rows, and may take some away.
func (g *joins) change() {
	for range g.between(1, 2) {
		g.input(pick(g.generator, g.edges...), g.chance(75))
	}
	if g.chance(30) {
		g.input(g.gate, true)
	}
	if g.chance(30) {
		set := g.declareRuleset(false)
		g.emit("(rule ((gate a) (edge0 a b)) ((%s (edge0 a b)))%s)", pick(g.generator, "delete", "subsume"), set.option())
		g.emit("(run %s 1)", set.name)
	}
}

// joinRule writes a few variables of a body, mostly its far ends, to a table of their own.
func (g *joins) joinRule() {
	counted := g.sums && g.chance(50)
	b := g.newJoinBody(counted)
	var names, sorts []string
	for _, node := range b.ends(pick(g.generator, 0, 1, 1, 2, 2, 2, 3)) {
		name, of := b.nodes[node], "Node"
		if !b.onClasses || g.chance(50) {
			name, of = b.number(node), "i64"
		}
		names, sorts = append(names, name), append(sorts, of)
	}
	found := &table{name: g.name("found")}
	g.observed = append(g.observed, found)
	action := call(found.name, names...)
	if counted {
		g.emit("(function %s (%s) i64 :merge (+ old new))", found.name, strings.Join(sorts, " "))
		amount := "1"
		if g.chance(50) {
			amount = fmt.Sprintf("(+ (& %s 7) 1)", b.number(g.IntN(len(b.nodes))))
		}
		action = call("set", action, amount)
	} else {
		g.emit("(relation %s (%s))", found.name, strings.Join(sorts, " "))
	}
	if counted && b.onClasses {
		g.later = append(g.later, fmt.Sprintf("(rule (%s) (%s) :ruleset last)", b.text(), action))
	} else {
		g.emit("(rule (%s) (%s))", b.text(), action)
	}
}

// question asks whether a long body has a match.
func (g *joins) question() {
	b := g.newJoinBody(false)
	if g.chance(50) { // the facts decide, and the count of ticks shows the answer
		g.emit("(run tick 1 :until %s)\n(extract (ticks))", b.text())
		return
	}
	// One end must be a node that no file holds, until a match is planted there.
	g.marks++
	end, absent := b.ends(1)[0], fmt.Sprint(777000777+g.marks)
	b.facts = append(b.facts, call("mark", fmt.Sprint(g.marks), b.number(end)))
	g.emit("(mark %d %s)", g.marks, absent)
	g.emit("(fail (check %s))", b.text())
	g.lines = append(g.lines, b.witness(end, absent, g.marks)...)
	g.emit("(check %s)", b.text())
}
