package randprog

import (
	"errors"
	"flag"
	"maps"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/testing/oracle"
	"github.com/joingen/joingen/lang"
)

var seeds = flag.Uint64("seeds", 150, "how many programs to try")

func load(t *testing.T, write func(seed uint64) *Program, seed uint64) (*Program, *ir.Program) {
	t.Helper()
	p := write(seed)
	checked, err := lang.Load([]string{"random.egg"}, lang.Options{ReadFile: func(string) ([]byte, error) { return []byte(p.Source), nil }})
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return p, checked
}

// evaluate returns nil if the run is too costly.
func evaluate(t *testing.T, seed uint64, p *ir.Program, facts map[string]string, shuffle uint64) *oracle.Result {
	t.Helper()
	result, err := oracle.Run(p, oracle.Options{
		Budget: 1_000_000, Shuffle: shuffle,
		ReadFacts: func(name string) ([]byte, error) { return []byte(facts[name]), nil },
	})
	if err != nil && !errors.Is(err, oracle.ErrTooCostly) {
		t.Errorf("seed %d: %v", seed, err)
	}
	return result
}

func TestSeedDecidesEverything(t *testing.T) {
	a, b := New(7), New(7)
	if a.Source != b.Source || !maps.Equal(a.Facts(3, 50), b.Facts(3, 50)) {
		t.Error("one seed gave two programs or two fact sets")
	}
	if a.Source == New(8).Source || maps.Equal(a.Facts(3, 50), a.Facts(4, 50)) {
		t.Error("two seeds gave one program or one fact set")
	}
}

func TestProgramsRunAndIgnoreOrder(t *testing.T) { runAndShuffle(t, New, *seeds, 12, 75) }

func TestJoinsRunAndIgnoreOrder(t *testing.T) { runAndShuffle(t, NewJoins, *seeds/4, 28, 60) }

func TestDatalogRunsAndIgnoresOrder(t *testing.T) { runAndShuffle(t, NewDatalog, *seeds/8, 8, 60) }

func runAndShuffle(t *testing.T, write func(seed uint64) *Program, count uint64, rows, percentFired int) {
	var costly, rules, fired, long, longFired int
	for seed := range count {
		p, checked := load(t, write, seed)
		facts := p.Facts(seed, rows)
		want := evaluate(t, seed, checked, facts, 0)
		if want == nil {
			costly++
			continue
		}
		if got := evaluate(t, seed, checked, facts, seed+1); got != nil && (got.Stable() != want.Stable() || got.Dump() != want.Dump()) {
			t.Errorf("seed %d: the result depends on order", seed)
		}
		for _, rule := range checked.Rules {
			hit := min(1, want.Matches[rule.Index])
			rules, fired = rules+1, fired+hit
			if len(rule.Query.Atoms) > 4 {
				long, longFired = long+1, longFired+hit
			}
		}
	}
	t.Logf("%d programs too costly; %d of %d rules fired, and %d of %d with long bodies", costly, fired, rules, longFired, long)
	if costly > int(count)/5 || fired < rules*percentFired/100 || long > 10 && longFired <= long/2 {
		t.Error("the programs exercise too little")
	}
}

func TestProgramsCoverTheLanguage(t *testing.T) {
	primitives, ops, kinds := map[string]bool{}, map[ir.Op]bool{}, map[ir.SortKind]bool{}
	longest, widest := 0, 0
	for seed := range uint64(600) {
		_, checked := load(t, New, seed)
		for _, p := range checked.Primitives {
			primitives[p.Name], kinds[p.Output.Kind] = true, true
		}
		for _, table := range checked.Tables {
			widest = max(widest, len(table.Inputs))
		}
		for _, rule := range checked.Rules {
			longest = max(longest, len(rule.Query.Atoms))
			for _, step := range rule.Actions {
				ops[step.Op] = true
			}
		}
	}
	t.Logf("%d primitives, %d kinds of action, %d kinds of sort, %d atoms, %d columns", len(primitives), len(ops), len(kinds), longest, widest)
	if len(primitives) < 110 || len(ops) < int(ir.OpPanic) || len(kinds) < int(ir.Fn) || longest < 20 || widest < 33 { // all kinds but Go
		t.Error("the programs cover too little")
	}
}

func TestJoinsCoverTheirShapes(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(100) {
		p, checked := load(t, NewJoins, seed)
		for _, form := range []string{":until", "(fail (check", "(Fork n", "(set (found", ":ruleset last", "(subsume", "(delete", " _"} {
			seen[form] += strings.Count(p.Source, form)
		}
		longest := 0
		for _, rule := range checked.Rules {
			longest = max(longest, len(rule.Query.Atoms))
		}
		seen["a body of 20 atoms"] += longest / 20
	}
	for form, count := range seen {
		if count < 10 {
			t.Errorf("100 programs have %q only %d times", form, count)
		}
	}
}
