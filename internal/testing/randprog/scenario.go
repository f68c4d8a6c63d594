package randprog

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// scenario declares rules of a shape that chance rarely finds, and returns what
// writes a command to run them.
func (g *generator) scenario() func() {
	edge := g.files[0].table
	options := []func(edge *table) (finite bool, rules []string){g.walk, g.layers, g.distances, g.closure, g.queue, g.snapshot}
	if g.classes {
		options = append(options, g.towers, g.drip, g.drip, g.algebra, g.algebra)
	}
	if g.classes && g.containers {
		options = append(options, g.containerUnions, g.containerUnions, g.multisetIndex)
	}
	finite, rules := pick(g, options...)(edge)
	set := g.declareRuleset(finite)
	for _, rule := range rules {
		g.emit("%s%s)", strings.TrimSuffix(rule, ")"), set.option())
	}
	return func() {
		if finite {
			g.emit("(run-schedule (repeat %d %s))", pick(g, 3, 12, 40, 40), set.name)
		} else {
			g.emit("(run %s %d)", set.name, g.between(1, 2))
		}
	}
}

// private declares a table that is printed, but that no other rule or command uses.
func (g *generator) private(kind ir.TableKind, inputs []*sort, output *sort, options string) string {
	t := &table{name: g.name("p"), kind: kind, inputs: inputs, output: output}
	switch kind {
	case ir.Relation:
		g.emit("(relation %s (%s))", t.name, sortNames(inputs))
	case ir.Constructor:
		g.emit("(constructor %s (%s) %s)", t.name, sortNames(inputs), output.name)
	default:
		g.emit("(function %s (%s) %s %s)", t.name, sortNames(inputs), output.name, options)
	}
	g.observed = append(g.observed, t)
	return t.name
}

// substitute replaces each capital word of rules, given in pairs with its value.
func substitute(rules []string, pairs ...string) []string {
	rules = slices.Clone(rules)
	for i, rule := range rules {
		rules[i] = strings.NewReplacer(pairs...).Replace(rule)
	}
	return rules
}

// walk probes one table by the same two columns for many iterations.
func (g *generator) walk(edge *table) (bool, []string) {
	step := g.declareRelation(g.integers(3))
	g.addFile(step, false)
	return true, substitute([]string{
		"(rule ((EDGE a b) (< a 2)) ((WALK a b)))",
		pick(g, "(rule ((WALK a b) (STEP a b c)) ((WALK b c)))", "(rule ((WALK a b) (STEP a b c) (EDGE b c)) ((WALK b c)))",
			"(rule ((WALK b c) (STEP a b c)) ((WALK a b) (WALK c a)))"),
	}, "EDGE", edge.name, "STEP", step.name, "WALK", g.private(ir.Relation, g.integers(2), nil, ""))
}

// layers counts the matches of a two-column probe into a table that grows in every iteration.
func (g *generator) layers(edge *table) (bool, []string) {
	round := g.private(ir.Relation, g.integers(1), nil, "")
	g.emit("(%s 0)", round)
	return true, substitute([]string{
		"(rule ((ROUND r) (< r 11)) ((ROUND (+ r 1))))",
		"(rule ((ROUND r) (EDGE a b)) ((CELL (& a 1) (& b 7) r)))",
		"(rule ((CELL a b c) (CELL a b d)" + pick(g, "", " (CELL a d b)", " (ROUND c) (ROUND d) (CELL 0 b d)") + ") ((set (PAIRS a b) (+ 1 (* c d)))))",
	}, "EDGE", edge.name, "ROUND", round, "CELL", g.private(ir.Relation, g.integers(3), nil, ""),
		"PAIRS", g.private(ir.Function, g.integers(2), g.integer(), ":merge (+ old new)"))
}

// distances overwrites the same rows again and again, which leaves stale ones to compact.
func (g *generator) distances(edge *table) (bool, []string) {
	return true, substitute([]string{
		"(rule ((EDGE a b)) ((set (LABEL a) (% a 5000)) (set (LABEL b) (% b 5000))))",
		"(rule ((EDGE a b) (= d (LABEL a))) ((set (LABEL b) d)))",
		"(rule ((= d (LABEL a))) ((set (CHANGES (& a 7)) 1)))",
	}, "EDGE", edge.name, "LABEL", g.private(ir.Function, g.integers(1), g.integer(), pick(g, ":merge (min old new)", ":merge (max old new)")),
		"CHANGES", g.private(ir.Function, g.integers(1), g.integer(), ":merge (+ old new)"))
}

func (g *generator) closure(edge *table) (bool, []string) {
	return true, substitute([]string{
		"(rule ((EDGE a b) (< a 12)) ((PATH a b)))",
		pick(g, "(rule ((PATH a b) (EDGE b c)) ((PATH a c)))", "(rule ((PATH a b) (PATH b c)) ((PATH a c)))"),
	}, "EDGE", edge.name, "PATH", g.private(ir.Relation, g.integers(2), nil, ""))
}

// queue deletes every row of a table in each iteration, and writes others.
func (g *generator) queue(edge *table) (bool, []string) {
	return true, substitute([]string{
		"(rule ((EDGE a b)) ((TOKEN a (& b 1))))",
		"(rule ((TOKEN a k)) ((delete (TOKEN a k))))",
		"(rule ((TOKEN a k) (EDGE a b)) ((TOKEN b (- 1 k)) (set (VISITS b k) (+ (& a 3) 1))))",
	}, "EDGE", edge.name, "TOKEN", g.private(ir.Relation, g.integers(2), nil, ""),
		"VISITS", g.private(ir.Function, g.integers(2), g.integer(), ":merge (+ old new)"))
}

// snapshot reads a changing function in an action, and rewrites a row that it deletes.
func (g *generator) snapshot(edge *table) (bool, []string) {
	total := g.private(ir.Function, nil, g.integer(), ":merge (+ old new)")
	g.emit("(set (%s) 0)", total)
	return false, substitute([]string{
		"(rule () ((set (TOTAL) 1)) :naive)",
		"(rule () ((set (TOTAL) 100)))",
		"(rule ((EDGE a b)) ((set (SEEN a) (+ (TOTAL) (& b 1)))) :unsafe-seminaive)",
		"(rule ((= n (SEEN a)) (> n 0)) ((delete (SEEN a)) (set (SEEN a) (/ n 2))))",
	}, "EDGE", edge.name, "TOTAL", total, "SEEN", g.private(ir.Function, g.integers(1), g.integer(), ":merge (max old new)"))
}

// towers builds tall terms over leaves, so that one union climbs through many rebuild passes.
func (g *generator) towers(edge *table) (bool, []string) {
	s := pick(g, g.eqSorts()...)
	return true, substitute([]string{
		"(rule ((EDGE a b) (< b 40)) ((HEIGHT (LEAF a) 0)))",
		"(rule ((HEIGHT t n) (< n 9)) ((HEIGHT (WRAP t) (+ n 1))))",
	}, "EDGE", edge.name, "LEAF", s.leaf.name, "WRAP", g.private(ir.Constructor, []*sort{s}, s, ""),
		"HEIGHT", g.private(ir.Relation, []*sort{s, g.integer()}, nil, ""))
}

// drip makes one union in each of many iterations, which is when an incremental rebuild pays.
func (g *generator) drip(edge *table) (bool, []string) {
	s := pick(g, g.eqSorts()...)
	clock := g.private(ir.Relation, g.integers(1), nil, "")
	g.emit("(%s 0)", clock)
	return true, substitute([]string{
		"(rule ((EDGE a b)) ((LINK (LEAF (% a 200)) (LEAF (% b 200)))))",
		"(rule ((CLOCK n) (< n 150)) ((CLOCK (+ n 1)) (union (LEAF n) (LINK (LEAF (+ n 1)) (LEAF 0)))))",
		"(rule ((CLOCK n)) ((union (LEAF " + pick(g, "(* 2 n)", "(+ n 3)", "(% (* n 7) 200)") + ") (LEAF " + pick(g, "(+ (* 2 n) 1)", "(- 200 n)") + "))))",
	}, "EDGE", edge.name, "LEAF", s.leaf.name, "CLOCK", clock, "LINK", g.private(ir.Constructor, []*sort{s, s}, s, ""))
}

func (g *generator) algebra(edge *table) (bool, []string) {
	s := pick(g, g.eqSorts()...)
	laws := []string{
		"(rewrite (ADD a b) (ADD b a))",
		"(birewrite (ADD (ADD a b) c) (ADD a (ADD b c)))",
		"(rewrite (ADD a (LEAF 0)) a)",
		"(rewrite (ADD a a) (LEAF 1))",
		"(rewrite (ADD (LEAF a) (LEAF b)) (LEAF (+ a b)) :when ((< a 9) (< b 9) (> a 0) (> b 0)))",
	}
	shuffle(g, laws)
	return false, substitute(append(laws[:3:3], "(rule ((EDGE a b)) ((ADD (ADD (LEAF a) (LEAF b)) (LEAF (% a 3)))))"),
		"EDGE", edge.name, "LEAF", s.leaf.name, "ADD", g.private(ir.Constructor, []*sort{s, s}, s, ""))
}

func (g *generator) containerUnions(edge *table) (bool, []string) {
	s := pick(g, g.eqSorts()...)
	kind, build, union := ir.Vec, "vec-of", "(vec-union x (vec-of (LEAF 1) (LEAF 2)))"
	if g.chance(50) {
		kind, build, union = ir.MultiSet, "multiset-of", "(multiset-union-values x)"
	}
	inner := g.containerSort(kind, s)
	return true, substitute([]string{
		"(rule ((EDGE a b)) ((HOLDS a (BUILD (LEAF a) (LEAF b))) (BOX (set-of (BUILD (LEAF b)) (BUILD (LEAF a))))))",
		"(rule ((HOLDS 1 x)) (" + union + "))",
		"(rule ((= e (BOX x)) (= (set-length x) 1)) ((HOLDS -1 (BUILD e))))",
	}, "EDGE", edge.name, "LEAF", s.leaf.name, "BUILD", build, "HOLDS", g.private(ir.Relation, []*sort{g.integer(), inner}, nil, ""),
		"BOX", g.private(ir.Constructor, []*sort{g.containerSort(ir.Set, inner)}, s, ""))
}

func (g *generator) multisetIndex(edge *table) (bool, []string) {
	i64 := g.integer()
	bag := g.containerSort(ir.MultiSet, i64)
	g.containerSort(ir.MultiSet, bag)
	g.containerSort(ir.Fn, bag, i64, i64)
	g.containerSort(ir.Fn, i64, bag)
	return false, substitute([]string{
		"(rule ((EDGE a b)) ((BAG (multiset-sum-multisets (multiset-of (multiset-of (& a 7) 1) (multiset-of (& b 3)))))))",
		`(rule ((BAG m)) ((unstable-multiset-fill-index m (unstable-fn "INDEX"))) :naive)`,
		`(rule ((= 2 (INDEX m 1))) ((unstable-multiset-clear-index m (unstable-fn "INDEX"))))`,
		`(rule ((= 2 (INDEX m 2))) ((BAG (unstable-multiset-flat-map (unstable-fn "multiset-single" 3) m))))`,
	}, "EDGE", edge.name, "BAG", g.private(ir.Relation, []*sort{bag}, nil, ""),
		"INDEX", g.private(ir.Function, []*sort{bag, i64}, i64, ":merge (max old new)"))
}
