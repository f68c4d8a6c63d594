package randprog

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// datalog writes a program of :derived tables, absent, aggregates and named queries. It prints only
// when its rules have saturated, and nothing that it keeps depends on how many iterations a rule waits.
//
// Package history relies on its names: the tables that start with "in" may be changed, a class is a Leaf,
// and the rulesets run in the order default, late, report. Beside each query is a table with its answers.
type datalog struct {
	*generator
	key, number, set *sort
	inputs           []*table
	readable         []*table // the inputs, and the tables that are complete before those still to be declared
	plain            []*table // those among them that are relations, and that hold no row for a while only
	nodes            *table   // an input with one key column
	option           string   // puts a rule in the ruleset of the tables that are being declared
	interrupts       bool     // some runs stop early
	wavers           bool     // the derived tables to come may hold a row for only part of a run
	variables        int
}

const (
	setSchema   = "(sort Numbers (Set i64))\n(ruleset late)\n(ruleset report)"
	tickSchema  = "(function ticks () i64 :merge (+ old new))\n(ruleset tick)\n(rule () ((set (ticks) 1)) :ruleset tick :naive)\n(set (ticks) 0)"
	lateOption  = " :ruleset late"
	saturateAll = "(run-schedule (saturate (run)) (saturate (run late)) (saturate (run report)))"
)

// NewDatalog returns a program whose :derived tables must follow a history of inserts, deletes and unions.
func NewDatalog(seed uint64) *Program {
	g := newDatalog(seed)
	g.history()
	return &Program{Source: strings.Join(g.lines, "\n") + "\n", files: g.files, mixes: plainMixes}
}

// DatalogRules returns the declarations and rules of NewDatalog, for Go code to supply the history.
func DatalogRules(seed uint64) string { return strings.Join(newDatalog(seed).lines, "\n") + "\n" }

func newDatalog(seed uint64) *datalog {
	g := &datalog{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 4))}}
	g.number, g.set = &sort{name: "i64", kind: ir.I64}, &sort{name: "Numbers", kind: ir.Set}
	g.base = map[ir.SortKind]*sort{ir.I64: g.number}
	g.key = []*sort{g.number, {name: "Node", kind: ir.Eq}, {name: "String", kind: ir.String}, {name: "Node", kind: ir.Eq}}[seed%4]
	g.classes, g.interrupts, g.subsumes = g.key.kind == ir.Eq, g.chance(60), g.chance(30)
	g.emit("%s", setSchema)
	g.declareInputs()
	for range g.between(3, 6) {
		if g.chance(12) {
			g.option = lateOption
		}
		// What such a rule keeps depends on when it runs, so it needs runs that go to the end.
		if g.option == "" && !g.interrupts && g.chance(50) {
			g.keepingRule("")
		}
		pick(g.generator, g.relations, g.relations, g.relations, g.lattice, g.lattice, g.total, g.aggregateTable)()
	}
	g.keepingRule(" :ruleset report")
	for range 2 {
		g.namedQuery()
	}
	return g
}

func (g *datalog) declare(name string, inputs []*sort, output *sort, options string) *table {
	t := &table{name: name, kind: ir.Relation, inputs: inputs, output: output}
	if output == nil {
		g.emit("(relation %s (%s)%s)", name, sortNames(inputs), options)
	} else {
		t.kind, g.wavers = ir.Function, g.wavers || strings.Contains(options, "merge (") && strings.Contains(options, ":derived")
		g.emit("(function %s (%s) %s%s)", name, sortNames(inputs), output.name, options)
	}
	g.observed = append(g.observed, t)
	return t
}

func (g *datalog) declareInputs() {
	k, n := g.key, g.number
	if g.classes {
		g.emit("(datatype Node (Leaf i64) (Next Node))")
	}
	for i, columns := range [][]*sort{{k}, {k, k}, {k, k}, {k, n}, {k, k, n}, {n}} {
		g.inputs = append(g.inputs, g.declare(fmt.Sprint("in", i), columns, nil, ""))
	}
	g.nodes, g.plain = g.inputs[0], slices.Clone(g.inputs)
	g.inputs = append(g.inputs, g.declare("inweight", []*sort{k}, n, pick(g.generator, " :merge (min old new)", " :merge (max old new)")))
	g.readable = slices.Clone(g.inputs)
	if g.chance(40) { // a table that grows while the others are derived
		kept := g.declare("closure", []*sort{k, k}, nil, "")
		g.emit("(rule ((in0 a) (in1 a b)) ((closure a b)))\n(rule ((closure a b) (in2 b c)) ((closure a c)))")
		g.readable, g.plain = append(g.readable, kept), append(g.plain, kept)
	}
	if g.classes && g.chance(50) { // and classes that do
		g.wavers = true
		g.emit("(rule ((in1 a b) (in2 b a) (in0 a)) ((union a b)))")
	}
}

func (g *datalog) columns(counts ...int) (sorts []*sort) {
	for range pick(g.generator, counts...) {
		sorts = append(sorts, pick(g.generator, g.key, g.key, g.key, g.number))
	}
	return sorts
}

func (g *datalog) rule(b *datalogBody, option string, actions ...string) {
	shuffle(g.generator, b.facts)
	g.emit("(rule (%s) (%s)%s)", strings.Join(b.facts, " "), strings.Join(actions, " "), option)
}

// relations declares one or two, which may be recursive.
func (g *datalog) relations() {
	var group []*table
	for range pick(g.generator, 1, 1, 2) {
		group = append(group, g.declare(g.plainName("derived"), g.columns(0, 1, 1, 2, 2, 2, 2, 2, 3), nil, " :derived"))
	}
	for _, t := range group {
		for i := range g.between(1, 3) {
			b := g.newBody(g.readable)
			for range min(i, pick(g.generator, 0, 1, 1, 1, 2)) {
				b.atom(pick(g.generator, group...))
			}
			b.fill(g.readable, g.between(1, 2))
			actions := []string{b.row(t)}
			if g.chance(10) {
				actions = append(actions, b.row(pick(g.generator, group...)))
			}
			g.rule(b, g.option, actions...)
		}
	}
	if g.readable = append(g.readable, group...); !g.wavers {
		g.plain = append(g.plain, group...)
	}
}

// lattice declares a function whose recursive rule gives more for more.
func (g *datalog) lattice() {
	kind := pick(g.generator, []struct{ merge, step string }{
		{"min", "(+ %s (& %s 3))"}, {"min", "(max %s (& %s 15))"}, {"max", "(min (+ %s (& %s 3)) 20)"},
		{"|", "(| %s (& %s 5))"}, {"set-union", "(set-insert %s (& %s 3))"},
	}...)
	output, start := g.number, "(& %s 15)"
	if kind.merge == "set-union" {
		output, start = g.set, "(set-of (& %s 7))"
	}
	t := g.declare(g.plainName("best"), pick(g.generator, []*sort{g.key}, []*sort{g.key}, g.columns(0, 2, 2)), output, " :merge ("+kind.merge+" old new) :derived")
	for i := range g.between(1, 3) {
		b, before := g.newBody(g.readable), ""
		if i > 0 && g.chance(80) {
			before = g.variableName()
			b.facts = append(b.facts, call("=", before, b.pattern(t)))
		}
		b.fill(g.readable, g.between(1, 2))
		result := fmt.Sprintf(start, b.value(g.number))
		if before != "" {
			result = fmt.Sprintf(kind.step, before, b.value(g.number))
		}
		g.rule(b, g.option, call("set", b.row(t), result))
	}
	g.readable = append(g.readable, t)
}

// total declares a function whose merge must see each match once.
func (g *datalog) total() {
	t := g.declare(g.plainName("total"), g.columns(0, 1, 1, 2), g.number, " :merge (+ old new) :derived")
	for range g.between(1, 2) {
		b := g.newBody(g.readable)
		b.fill(g.readable, g.between(1, 2))
		g.rule(b, g.option, call("set", b.row(t), fmt.Sprintf("(+ (& %s 7) 1)", b.value(g.number))))
	}
	g.readable = append(g.readable, t)
}

// aggregateTable declares a function whose key decides its value, until the inputs change.
func (g *datalog) aggregateTable() {
	b, sorts := g.newBody(g.readable), g.columns(0, 1, 1, 1, 2)
	if len(sorts) > 0 {
		b.atom(pick(g.generator, g.readable...))
	}
	var keys []string
	for _, of := range sorts {
		keys = append(keys, b.value(of))
	}
	b.vars = filter(b.vars, func(v variable) bool { return slices.Contains(keys, v.name) })
	result := b.aggregate(0)
	t := g.declare(g.plainName("tally"), sorts, result.sort, " :no-merge :derived")
	g.rule(b, g.option, call("set", call(t.name, keys...), result.name))
	g.readable = append(g.readable, t)
}

// keepingRule writes a table that keeps what was concluded.
func (g *datalog) keepingRule(option string) {
	b, matched := g.newBody(g.readable), g.readable
	if b.compares = option != ""; option == "" {
		matched = g.plain
	}
	if b.fill(matched, g.between(1, 2)); g.chance(70) {
		b.form(0)
	}
	t := g.declare(g.plainName("kept"), g.columns(1, 2, 2), nil, "")
	if g.rule(b, option, b.row(t)); option == "" {
		g.readable, g.plain = append(g.readable, t), append(g.plain, t)
	}
}

// namedQuery also derives the query's answers, for each input that is a node or, for a number, a row of in5.
func (g *datalog) namedQuery() {
	b, name := g.newBody(g.readable), g.plainName("ask")
	var grounding []string
	for _, of := range g.columns(0, 1, 1, 1, 2) {
		grounding = append(grounding, call(map[bool]string{true: "in0", false: "in5"}[of == g.key], b.fresh(of).name))
	}
	b.fill(g.readable, g.between(1, 2))
	outputs := filter(b.vars[len(grounding):], func(variable) bool { return g.chance(60) })
	columns := slices.Concat(b.vars[:len(grounding)], outputs[:min(2, len(outputs))])
	var names []string
	var sorts []*sort
	for _, v := range columns {
		names, sorts = append(names, v.name), append(sorts, v.sort)
	}
	facts := strings.Join(b.facts, " ")
	for i, fact := range grounding {
		inTable := regexp.MustCompile(`\((in|derived)\d+( \w+)* ` + names[i] + `[ )]`)
		if !inTable.MatchString(facts) || g.chance(15) {
			facts += " " + fact // or nothing would give the input its sort
		}
	}
	g.emit("(query %s (%s) (%s) (%s))", name, strings.Join(names[:len(grounding)], " "), strings.Join(names[len(grounding):], " "), facts)
	answers := g.declare(name+"answers", sorts, nil, " :derived")
	b.facts = append(b.facts, grounding...)
	g.rule(b, lateOption, call(answers.name, names...))
}

// plainName returns one whose Go name is itself with a capital.
func (g *datalog) plainName(stem string) string {
	g.serial++
	return fmt.Sprint(stem, g.serial)
}

func (g *datalog) variableName() string {
	g.variables++
	return fmt.Sprint("v", g.variables)
}

func (g *datalog) literal(of *sort) string {
	n := g.IntN(6)
	switch of.kind {
	case ir.String:
		return fmt.Sprintf(`"s%d"`, n)
	case ir.Eq:
		return fmt.Sprintf("(Leaf %d)", n)
	case ir.Set:
		return fmt.Sprintf("(set-of %d)", n)
	}
	return fmt.Sprint(n)
}
