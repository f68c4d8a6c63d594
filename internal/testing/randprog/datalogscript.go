package randprog

import (
	"fmt"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// history loads the inputs and changes them in steps, and prints the tables after each.
func (g *datalog) history() {
	g.emit("%s", tickSchema)
	g.countFirings()
	for _, t := range g.inputs {
		g.load(t, false)
	}
	depth := 0
	for step := range 9 {
		for range min(step, g.between(1, 3)) {
			g.change()
			if g.interrupts && g.chance(40) {
				g.emit("(run%s %d)", pick(g.generator, "", "", " late"), g.between(1, 3))
			}
		}
		switch {
		case g.chance(20):
			g.emit("(push)")
			depth++
		case depth > 0 && g.chance(45):
			g.emit("(pop)")
			depth--
		}
		g.emit("%s", saturateAll)
		for _, t := range g.observed[len(g.inputs):] {
			g.emit("(print-function %s)", t.name)
		}
		if g.chance(20) { // the count of ticks shows whether the facts hold
			b := g.newBody(g.readable)
			b.atoms(g.readable, g.IntN(2))
			b.form(0)
			g.emit("(run tick 1 :until %s)\n(extract (ticks))", strings.Join(b.facts, " "))
		}
	}
}

// countFirings shows whether a rule fires just once for each match that comes to hold. After a union, either answer is right.
func (g *datalog) countFirings() {
	if !g.classes {
		b := g.newBody(g.readable)
		b.atoms(g.readable, 1)
		b.form(0)
		g.rule(b, " :ruleset report", call("set", b.row(g.declare("firings", g.columns(0, 1), g.number, " :merge (+ old new)")), "1"))
	}
}

func (g *datalog) change() {
	t := pick(g.generator, g.inputs...)
	switch choice := g.IntN(100); {
	case choice < 15:
		g.load(t, true)
	case choice < 35 && g.classes:
		g.emit("(union %s %s)", g.literal(g.key), pick(g.generator, g.literal(g.key), call("Next", g.literal(g.key))))
	case choice < 50:
		for range g.between(1, 3) {
			var args []string
			for _, of := range t.inputs {
				args = append(args, g.literal(of))
			}
			g.emit("%s", g.write(t, args, g.literal(g.number)))
		}
	default:
		g.remove(t)
	}
}

func (g *datalog) write(t *table, args []string, output string) string {
	if t.kind == ir.Function {
		return call("set", call(t.name, args...), output)
	}
	return call(t.name, args...)
}

// once runs a rule that no other run has.
func (g *datalog) once(facts, action string) {
	set := g.declareRuleset(false)
	g.emit("(rule (%s) (%s)%s)\n(run %s 1)", facts, action, set.option(), set.name)
}

// load adds the rows of a file. Classes come through a table of their numbers.
func (g *datalog) load(t *table, sparse bool) {
	if !g.classes {
		g.emit(`(input %s "%s")`, t.name, g.addFile(t, sparse))
		return
	}
	var numbers, args []string
	for i, of := range t.inputs {
		numbers, args = append(numbers, fmt.Sprint("x", i)), append(args, fmt.Sprint("x", i))
		if of == g.key {
			args[i] = call("Leaf", args[i])
		}
	}
	raw := &table{name: g.name("raw"), kind: ir.Relation, inputs: g.integers(len(args))}
	g.emit("(relation %s (%s))\n(input %[1]s \"%[3]s\")", raw.name, sortNames(raw.inputs), g.addFile(raw, sparse))
	g.once(call(raw.name, numbers...), g.write(t, args, "(& x0 7)"))
}

// remove takes away the rows with one value in a column, or with any node there, or all of them.
func (g *datalog) remove(t *table) {
	var args []string
	for i := range t.inputs {
		args = append(args, fmt.Sprint("x", i))
	}
	row, column := call(t.name, args...), g.IntN(len(args))
	facts := row + " " + call("=", args[column], g.literal(t.inputs[column]))
	if g.chance(20) {
		facts = row + pick(g.generator, "", map[bool]string{true: " (in0 x0)", false: " (> x0 3)"}[t.inputs[0] == g.key])
	}
	action := "delete"
	if g.subsumes && t.kind == ir.Relation && g.chance(40) {
		action = "subsume"
	}
	g.once(facts, call(action, row))
}
