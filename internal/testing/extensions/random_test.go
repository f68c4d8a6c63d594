package extensions

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
)

var (
	count     = flag.Int("programs", 40, "how many random programs to compare with egglog-experimental")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first")
)

// TestRandomSchedules compares sizes after each step of schedules with small limits. The programs
// have no unions and at most two atoms in a query, so that egglog's sizes do not depend on order.
func TestRandomSchedules(t *testing.T) {
	if *peer == "" {
		t.Skip("needs -egglog-experimental PATH")
	}
	var programs []program
	for seed := *firstSeed; seed < *firstSeed+uint64(*count); seed++ {
		path := filepath.Join(t.TempDir(), fmt.Sprint("seed", seed, ".egg"))
		expect.NoError(t, os.WriteFile(path, []byte(randomProgram(seed)), 0o600))
		programs = append(programs, program{path, output(t, *peer, path)})
		if *count == 1 {
			t.Log("\n" + randomProgram(seed))
		}
	}
	runAll(t, programs)
}

type generator struct {
	*rand.Rand
	bound []string // the variables of the query so far
}

func randomProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	lines := []string{
		"(relation a (i64)) (relation b (i64 i64)) (relation c (i64 i64 i64))",
		"(function best (i64 i64) i64 :merge (max old new)) (function tally () i64 :merge (+ old new)) (set (tally) 0)",
		"(primitive mix (i64 i64) i64 (% (+ (* 3 _0) (+ _1 1)) 7))",
		"(ruleset p) (ruleset q) (ruleset sums) (unstable-combined-ruleset both p q sums)",
		// How often run applies such a rule depends on egglog's plan, so only run-with runs it.
		"(rule (" + g.queryWithoutEquality() + ") ((set (tally) (+ 1 " + g.value() + "))) :ruleset sums)",
		"(let-scheduler top " + g.backOff() + ")",
	}
	for i := range 3 + g.IntN(4) {
		lines = append(lines, fmt.Sprintf(`(with-ruleset %s (rule %s :name "%d"))`, g.pick("p", "q"), g.rule(), i))
	}
	for range 4 {
		for range 6 {
			g.bound = nil
			lines = append(lines, g.write())
		}
		if g.IntN(4) == 0 {
			lines = append(lines, "(for "+g.rule()+")")
		}
		lines = append(lines, "(run-schedule (let-scheduler local "+g.backOff()+") "+g.step(2)+" "+g.step(2)+")")
	}
	return strings.Join(lines, "\n") + "\n"
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) backOff() string {
	return fmt.Sprintf("(back-off :match-limit %d :ban-length %d)", 1+g.IntN(8), g.IntN(4))
}

func (g *generator) step(depth int) string {
	ruleset := g.pick("p", "q", "both", "both")
	switch choice := g.IntN(8); {
	case depth > 0 && choice < 4:
		return fmt.Sprintf("(repeat %d %s %s)", 1+g.IntN(4), g.step(depth-1), g.step(depth-1))
	case choice == 4:
		return "(saturate (run-with " + g.pick("top", "local") + " " + ruleset + ") (print-size))"
	case choice == 5:
		return "(seq " + g.pick("p", "q") + " (print-size))"
	}
	until := g.pick("", "", "", ` :until (< 30 (get-size! "b" "c"))`)
	return "(seq (run-with " + g.pick("top", "local") + " " + ruleset + until + ") (print-size) (extract (tally)))"
}

func (g *generator) rule() string { return "(" + g.query() + ") (" + g.write() + ")" }

// queryWithoutEquality avoids the variables that egglog adds to an entry, which it then applies once for each of their values.
func (g *generator) queryWithoutEquality() string {
	for {
		query := g.query()
		first, _, _ := strings.Cut(query, ")")
		if !strings.Contains(query, "(= ") && strings.Count(query, first) == 1 { // a repeated atom is an equality too
			return query
		}
	}
}

func (g *generator) query() string {
	g.bound = nil
	facts := []string{g.atom()}
	if g.IntN(4) > 0 {
		facts = append(facts, g.atom())
	}
	if g.IntN(4) == 0 {
		facts = append(facts, "(<= "+g.value()+" "+g.value()+")")
	}
	return strings.Join(facts, " ")
}

func (g *generator) atom() string {
	return g.row(g.variable, "(= %s (best %s %s))")
}

func (g *generator) write() string {
	return g.row(g.value, "(set (best %s %s) %s)")
}

// row returns a call of a relation, or the given form for the function.
func (g *generator) row(argument func() string, function string) string {
	form := g.pick("(a %s)", "(b %s %s)", "(b %s %s)", "(c %s %s %s)", function)
	args := make([]any, strings.Count(form, "%"))
	for i := range args {
		args[i] = argument()
	}
	return fmt.Sprintf(form, args...)
}

func (g *generator) variable() string {
	if g.IntN(12) == 0 {
		return g.pick("1", "_")
	}
	name := g.pick("u", "v", "w", "x", "y", "z")
	if !slices.Contains(g.bound, name) {
		g.bound = append(g.bound, name)
	}
	return name
}

func (g *generator) value() string {
	switch {
	case len(g.bound) == 0 || g.IntN(8) == 0:
		return fmt.Sprint(g.IntN(7))
	case g.IntN(3) == 0:
		return "(mix " + g.pick(g.bound...) + " " + g.pick(g.bound...) + ")"
	}
	return g.pick(g.bound...)
}
