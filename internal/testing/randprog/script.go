package randprog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

func (g *generator) script() {
	g.rulesets = []*ruleset{{finite: g.chance(40)}}
	for range g.between(0, 2) {
		g.rulesets = append(g.rulesets, g.declareRuleset(g.chance(40)))
	}
	for range pick(g, 0, 1, 2) {
		g.declareGlobal()
	}
	seeding := g.declareInputs()
	for range g.between(2, 4) {
		g.randomRule(pick(g, g.rulesets...))
	}
	var steps []func()
	for range pick(g, 0, 1, 1) {
		steps = append(steps, g.scenario())
	}
	g.load(seeding)
	for range g.between(2, 4) {
		g.phase(seeding, steps)
	}
	g.plant(len(g.witnesses))
	for _, set := range g.rulesets {
		g.emit("(run-schedule %s)", g.iteration(set))
	}
	g.checksum()
	g.printTables(100)
}

// declareInputs adds the tables that fact files fill, and a ruleset that spreads their rows to the others.
func (g *generator) declareInputs() *ruleset {
	derived := slices.Clone(g.tables)
	readable := filter(g.sorts, func(s *sort) bool { return s.kind == ir.I64 || s.kind == ir.String || s.kind == ir.F64 })
	inputs := []*table{g.declareRelation(g.integers(2))}
	inputs[0].deletable = false // every rule needs something that it may write
	for range g.between(0, 2) {
		columns := g.integers(pick(g, 1, 2, 2, 3, 3, 4))
		columns[g.IntN(len(columns))] = pick(g, readable...)
		if g.chance(25) {
			inputs = append(inputs, g.declareFunction(columns, g.integer(), pick(g, lattice, counting)))
		} else {
			inputs = append(inputs, g.declareRelation(columns))
		}
	}
	seeding := g.declareRuleset(false)
	derived = filter(derived, g.ground().mayWrite)
	shuffle(g, derived)
	for i, t := range inputs {
		g.addFile(t, false)
		if targets := derived[i*len(derived)/len(inputs) : (i+1)*len(derived)/len(inputs)]; len(targets) > 0 {
			b := g.newBody(true, safe)
			b.strict = g.portable
			args := make([]string, len(t.inputs))
			for i, of := range t.inputs {
				args[i] = b.fresh(of)
			}
			b.finishAtom(atom{t, args})
			g.declareRule(b, seeding, plain, targets)
		}
	}
	if s := pick(g, g.eqSorts()...); s != nil {
		same := &table{name: g.name("same"), kind: ir.Relation, inputs: g.integers(2)}
		g.emit("(relation %s (i64 i64))", same.name)
		g.emit("(rule ((%s a b)) ((union (%s a) (%[2]s b)))%s)", same.name, s.leaf.name, seeding.option())
		g.addFile(same, true)
		if g.chance(20) {
			g.addFile(s.leaf, false)
		}
	}
	return seeding
}

// load reads a first batch into each input table.
func (g *generator) load(seeding *ruleset) {
	for _, f := range g.files {
		g.emit(`(input %s "%s")`, f.table.name, f.name)
	}
	g.emit("(run %s 1)", seeding.name)
}

// phase changes the database from outside, and runs rules on the result.
func (g *generator) phase(seeding *ruleset, steps []func()) {
	scoped := g.scopes && g.chance(50)
	if scoped {
		outer, witnesses := g.declarations, slices.Clone(g.witnesses)
		g.emit("(push)")
		defer func() {
			g.printTables(60)
			g.emit("(pop)")
			g.declarations, g.witnesses = outer, witnesses
		}()
		g.declareTable()
	}
	if g.chance(25) {
		g.randomRule(pick(g, g.rulesets...))
	}
	g.plant(len(g.witnesses) * g.between(30, 90) / 100)
	for range g.between(0, 3) {
		g.command()
	}
	if g.chance(60) {
		f := pick(g, g.files...)
		g.emit(`(input %s "%s")`, f.table.name, g.addFile(f.table, f.sparse || g.chance(40)))
		g.emit("(run %s 1)", seeding.name)
	}
	for _, step := range steps {
		step()
	}
	g.emit("(run-schedule %s)", g.schedule(2))
	if scoped && g.chance(25) {
		g.phase(seeding, steps)
	}
	if g.chance(50) {
		g.emit("(print-size)")
	}
	g.printTables(8)
}

// plant inserts n of the rows that complete a match, so that any atom of a body may be the last to arrive.
func (g *generator) plant(n int) {
	shuffle(g, g.witnesses)
	g.lines, g.witnesses = append(g.lines, g.witnesses[:n]...), g.witnesses[n:]
}

func (g *generator) declareGlobal() {
	v := variable{name: g.name("$g"), sort: g.column()}
	g.emit("(let %s %s)", v.name, g.topLevel().expr(v.sort, 2))
	g.globals = append(g.globals, v)
}

func (g *generator) command() {
	s, t := g.topLevel(), pick(g, g.tables...)
	switch n := g.IntN(100); {
	case n < 40:
		g.emit("%s", s.action(nil))
	case n < 55:
		g.emit("%s", s.write(t))
	case n < 60:
		g.declareGlobal()
	case n < 75:
		s.vars, s.extractable = nil, true
		g.emit("(extract %s)", s.expr(g.column(), 2))
	case n < 82 && g.classes:
		g.emit("(extract %s %d)", s.expr(pick(g, g.eqSorts()...), 1), g.between(1, 5))
	case n < 94:
		g.check(t)
	default:
		g.emit("(fail %s)", pick(g, `(panic "stop")`, "(extract (/ 1 0))", "(check (= 1 2))", "(run undeclared 1)"))
	}
}

// check inserts a row and asks for it, after asking in vain for a key that no file holds.
func (g *generator) check(t *table) {
	if t.kind == ir.Function {
		return
	}
	args := make([]string, len(t.inputs))
	for i, of := range t.inputs {
		args[i] = fixed(of, fmt.Sprint(777000777+len(g.lines)))
	}
	if slices.Contains(t.inputs, g.integer()) {
		g.emit("(fail (check %s))", call(t.name, args...))
	}
	g.emit("%s", call(t.name, args...))
	if t.subsumable && g.chance(50) {
		g.emit("(subsume %s)", call(t.name, args...))
	}
	g.emit("(check %s)", call(t.name, args...))
}

func (g *generator) iteration(set *ruleset) string {
	return strings.ReplaceAll(call("run", set.name), " )", ")")
}

func (g *generator) schedule(depth int) string {
	set := pick(g, g.rulesets...)
	if others := filter(g.rulesets, func(r *ruleset) bool { return r.name != "" }); len(others) > 1 && g.chance(20) {
		set = &ruleset{name: g.name("both"), finite: others[0].finite && others[1].finite}
		g.emit("(unstable-combined-ruleset %s %s %s)", set.name, others[1].name, others[0].name)
	}
	run := g.iteration(set)
	if g.chance(12) {
		b := g.newBody(false, partial)
		b.grow(g.bodySize())
		run = strings.TrimSuffix(run, ")") + " :until " + strings.Join(b.conjunction(), " ") + ")"
	}
	switch n := g.IntN(100); {
	case n < 45 && depth > 0:
		return call(pick(g, "seq", "seq", "repeat 2"), g.schedule(depth-1), g.schedule(0))
	case set.finite && g.chance(60):
		return call("saturate", run)
	case n < 80:
		return call("repeat", fmt.Sprint(pick(g, 0, 2, 2, 2, 3)), run)
	}
	return run
}

// checksum counts the matches of a body that may hold ids.
func (g *generator) checksum() {
	if g.chance(50) {
		return
	}
	b := g.newBody(false, partial)
	b.strict = g.portable
	b.grow(g.bodySize())
	set := g.declareRuleset(false)
	g.declareRule(b, set, once, []*table{g.declareFunction(g.integers(g.IntN(2)), g.integer(), counting)})
	g.plant(len(g.witnesses))
	g.emit("(run %s 1)", set.name)
}

func (g *generator) printTables(percent int) {
	for _, t := range slices.Concat(g.tables, g.observed) {
		switch {
		case t.hidden || !g.chance(percent):
		case g.chance(4):
			g.emit("(print-function %s :mode csv)", t.name)
		case percent < 100 && g.chance(20):
			g.emit("(print-function %s %d)", t.name, g.between(1, 9))
		default:
			g.emit("(print-function %s)", t.name)
		}
	}
}
