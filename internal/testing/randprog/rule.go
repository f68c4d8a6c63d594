package randprog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

type ruleset struct {
	name   string // empty for the default ruleset
	finite bool   // its rules reach a fixed point, so it may be saturated
}

func (r *ruleset) option() string {
	if r.name == "" {
		return ""
	}
	return " :ruleset " + r.name
}

// firing says why a rule fires the same matches whichever class wins a union.
type firing uint8

const (
	loose firing = iota // it need not, and so writes no volatile table
	plain               // its body holds no ids
	naive               // it fires every match on every run
	once                // it runs only once
)

func (g *generator) declareRuleset(finite bool) *ruleset {
	r := &ruleset{name: g.name("rules"), finite: finite}
	g.emit("(ruleset %s)", r.name)
	return r
}

func (g *generator) randomRule(set *ruleset) {
	if g.classes && !set.finite && g.chance(25) {
		g.rewrite(set)
		return
	}
	f, r := pick(g, loose, loose, loose, loose, plain, plain, plain, naive), partial
	if set.finite {
		r = safe
	}
	b := g.newBody(f == plain, r)
	b.strict = g.portable && f != loose
	b.grow(g.bodySize())
	g.declareRule(b, set, f, nil)
}

// declareRule gives b actions that write targets, or else random tables.
func (g *generator) declareRule(b *body, set *ruleset, f firing, targets []*table) {
	s := scope{generator: g, vars: slices.Clone(b.vars), risk: grows, constructs: true, volatile: f != loose && !set.finite}
	if set.finite {
		s.risk = safe
	}
	options := set.option() + fmt.Sprintf(` :name "%s"`, g.name("rule"))
	var actions []string
	if f == naive {
		options += " :naive"
		actions = s.readTables(b)
	}
	if g.subsumes && g.chance(6) {
		options += " :internal-include-subsumed"
	}
	if g.chance(12) {
		v := variable{name: "local", sort: g.column()}
		v.made = v.sort.holdsIDs()
		actions, s.vars = append(actions, call("let", v.name, s.expr(v.sort, 2))), append(s.vars, v)
	}
	for _, t := range targets {
		actions = append(actions, s.write(t))
	}
	if targets == nil {
		actions = append(actions, s.record(b, f)...)
		more := pick(g, 0, 1, 1, 2)
		if g.chance(1) {
			more = 80 // so many that they are emitted as data
		}
		for range more {
			actions = append(actions, s.action(b.atoms))
		}
	}
	facts := b.conjunction()
	if b.strict { // egglog may fire once for matches that differ only in unused variables
		for _, v := range b.vars {
			facts = append(facts, call("value-eq", v.name, v.name))
		}
	}
	g.emit("(rule (%s) (%s)%s)", strings.Join(facts, " "), strings.Join(actions, " "), options)
	g.witnesses = append(g.witnesses, b.plan...)
}

// readTables looks up a function row that the body has matched.
func (s *scope) readTables(b *body) []string {
	a := pick(s.generator, filter(b.atoms, func(a atom) bool { return a.table.kind == ir.Function && a.flat() })...)
	if a.table == nil {
		return nil
	}
	lookup := a.text()
	if last := len(a.args) - 1; s.functions && last >= 0 && a.table.inputs[last] == s.integer() && a.table.output == s.integer() {
		lookup = call("unstable-app", call(`unstable-fn "`+a.table.name+`"`, a.args[:last]...), a.args[last])
	}
	s.vars = append(s.vars, variable{name: "found", sort: a.table.output})
	return []string{call("let", "found", lookup)}
}

// record copies some variables to a new table, where no other rule hides a missed match.
func (s scope) record(b *body, f firing) []string {
	if s.chance(45) {
		return []string{s.action(b.atoms)}
	}
	vars := slices.Clone(b.vars)
	shuffle(s.generator, vars)
	var names []string
	var sorts []*sort
	for _, v := range vars[:min(len(vars), s.between(1, 3))] {
		names, sorts = append(names, v.name), append(sorts, v.sort)
	}
	if f != loose && s.volatile && s.chance(70) {
		t := s.declareFunction(sorts, s.integer(), counting)
		return []string{s.set(atom{t, names}, s.expr(s.integer(), 1))}
	}
	t := s.declareRelation(sorts)
	t.deletable = t.deletable && s.volatile
	return []string{call(t.name, names...)}
}

func (s scope) mayWrite(t *table) bool {
	if t.kind == ir.Constructor {
		return s.mayCall(t)
	}
	return (s.volatile || !t.volatile()) && t.merge != sequential
}

// action may delete or subsume one of the matched atoms, or any other row.
func (s scope) action(matched []atom) string {
	switch n := s.IntN(100); {
	case n < 30 && s.deletes && s.volatile:
		if a := s.victim(matched, false, func(t *table) bool { return t.deletable }); a.table != nil {
			return call("delete", a.text())
		}
	case n >= 30 && n < 50 && s.subsumes:
		if a := s.victim(matched, s.portable, func(t *table) bool { return t.subsumable && s.mayWrite(t) }); a.table != nil {
			return call("subsume", a.text())
		}
	case n >= 85 && s.classes:
		of := pick(s.generator, s.eqSorts()...)
		return call("union", s.expr(of, 1), s.expr(of, 2))
	}
	return s.write(pick(s.generator, filter(s.tables, s.mayWrite)...))
}

func (s scope) victim(matched []atom, mustMatch bool, allowed func(*table) bool) atom {
	a := pick(s.generator, filter(matched, func(a atom) bool { return allowed(a.table) && a.flat() })...)
	if mustMatch || a.table != nil && s.chance(70) {
		return a
	}
	if t := pick(s.generator, filter(s.tables, allowed)...); t != nil {
		return atom{t, s.arguments(t.inputs, 1)}
	}
	return atom{}
}

func (s scope) write(t *table) string {
	a := atom{t, s.arguments(t.inputs, pick(s.generator, 1, 1, 2))}
	if t.kind == ir.Function {
		return s.set(a, s.expr(t.output, 1))
	}
	return a.text()
}

// set writes the value, or as much of it as the function's kind of merge allows.
func (s scope) set(a atom, value string) string {
	t := a.table
	switch {
	case t.merge == determined:
		number := "2"
		if i := slices.Index(t.inputs, s.integer()); i >= 0 {
			number = call("%", a.args[i], "3")
		}
		value = fixed(t.output, number)
	case t.merge == counting && t.output.kind == ir.I64:
		value = fmt.Sprintf("(+ (& %s 7) 1)", value)
	case t.merge == counting && t.output.kind == ir.BigInt:
		value = call("max", value, "(bigint 1)")
	case t.merge == counting:
		value = call("multiset-of", s.constant(t.output.args[0]))
	}
	return call("set", a.text(), value)
}

func (g *generator) rewrite(set *ruleset) {
	b := g.newBody(false, partial)
	b.novelty = 80
	t := pick(g, filter(g.tables, func(t *table) bool { return t.kind == ir.Constructor })...)
	left := b.pattern(t, make([]string, len(t.inputs)), 2)
	options := set.option() + fmt.Sprintf(` :name "%s"`, g.name("rewrite"))
	b.plan = append(b.plan, b.instance(left.text()))
	if t.subsumable && !slices.ContainsFunc(b.atoms, func(a atom) bool { return a.table.volatile() }) && g.chance(50) {
		options += " :subsume"
	}
	if g.chance(40) {
		b.grow(len(b.atoms) + g.IntN(2))
		options += " :when (" + strings.Join(b.conjunction(), " ") + ")"
	}
	s := scope{generator: g, vars: b.vars, risk: grows, constructs: true}
	right := s.construct(t.output, 2)
	if g.chance(15) {
		right = s.expr(t.output, 0)
	}
	g.emit("(rewrite %s %s%s)", left.text(), right, options)
	g.witnesses = append(g.witnesses, b.plan...)
}
