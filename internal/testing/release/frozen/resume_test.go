package frozen

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var save = flag.Bool("save", false, "write the saved graphs; only for use with the runtime of release 98af288")

// A history is how a saved graph came about. Every one starts with the early edges.
type history struct {
	name    string
	settled bool     // all rules saw the early edges
	stopped Schedule // then the late edges came, and a row limit stopped this
	rows    int      // once it had added so many

}

var histories = []history{
	{"settled", true, nil, 0},
	{"short-first", false, ShortRules, 600},
	{"short-later", true, ShortRules, 1050},
	{"long-first", false, LongRules, 600},
	{"long-later", true, LongRules, 600},
}

var everything = Sequence(Saturate(DefaultRules, OthersRules, ShortRules, LongRules), ScalingRules)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (h history) file() string { return filepath.Join("testdata", h.name+".graph") }

func (h history) replay(t *testing.T, threads int) *Graph {
	g := New(WithThreads(threads))
	g.EdgeTable().InsertAll(earlyEdges)
	if h.settled {
		must(g.Run(t.Context(), everything, Limits{}))
	}
	if h.stopped != nil {
		g.EdgeTable().InsertAll(lateEdges)
		if report := must(g.Run(t.Context(), h.stopped, Limits{Rows: g.NumRows() + h.rows})); report.Stop != RowLimit {
			t.Fatalf("stopped as %v, want at the row limit", report.Stop)
		}
	}
	return g
}

func (h history) load(threads int) *Graph {
	return must(Load(bytes.NewReader(must(os.ReadFile(h.file()))), WithThreads(threads)))
}

func saved(t *testing.T, g *Graph) []byte {
	var file bytes.Buffer
	if err := g.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func eachHistory(t *testing.T, test func(t *testing.T, h history, threads int)) {
	for _, h := range histories {
		for _, threads := range []int{1, 3} {
			t.Run(fmt.Sprint(h.name, "/", threads), func(t *testing.T) { test(t, h, threads) })
		}
	}
}

func TestRun(t *testing.T) {
	eachHistory(t, func(t *testing.T, h history, threads int) {
		g := h.replay(t, threads)
		if *save {
			if err := os.WriteFile(h.file(), saved(t, g), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		finish(t, g)
	})
}

func TestResume(t *testing.T) {
	eachHistory(t, func(t *testing.T, h history, threads int) { finish(t, h.load(threads)) })
}

// TestResumeInSteps interrupts what the release left unfinished, and saves it again each time.
func TestResumeInSteps(t *testing.T) {
	eachHistory(t, func(t *testing.T, h history, threads int) {
		g := h.load(threads)
		for h.stopped != nil && must(g.Run(t.Context(), h.stopped, Limits{Rows: g.NumRows() + 400})).Stop == RowLimit {
			g = must(Load(bytes.NewReader(saved(t, g)), WithThreads(threads)))
		}
		finish(t, g)
	})
}

func TestSettledGraphHasNoWorkLeft(t *testing.T) {
	g := histories[0].load(1)
	report := must(g.Run(t.Context(), Sequence(DefaultRules, TermsRules, ShortRules, LongRules), Limits{}))
	for _, rule := range report.Rules {
		if rule.Matches > 0 {
			t.Errorf("%s had %d matches", rule.Name, rule.Matches)
		}
	}
	checkJoins(t, g, derive(earlyEdges))
	checkValues(t, g)
}

func TestPrimitiveError(t *testing.T) {
	g := histories[0].load(1)
	g.AgreedTable().Insert(-2)
	report, err := g.Run(t.Context(), ValuesRules, Limits{})
	if report.Stop != Failed || !errors.Is(err, ErrNegative) || !strings.HasPrefix(err.Error(), "rules.egg:") {
		t.Errorf("got %v and %v, want a failure with its position and cause", report.Stop, err)
	}
}

// finish brings a graph from any point of any history to the same end, and checks it.
func finish(t *testing.T, g *Graph) {
	t.Helper()
	g.EdgeTable().InsertAll(lateEdges)
	must(g.Run(t.Context(), everything, Limits{}))
	checkJoins(t, g, finalModel())
	checkValues(t, g)
}

func checkJoins(t *testing.T, g *Graph, want model) {
	t.Helper()
	got := model{}
	for r := range g.HopTable().All() {
		got[row{"hop", r.Arg0, r.Arg1, r.Arg2, 0}] = 0
	}
	for r := range g.TriangleTable().All() {
		got[row{"triangle", r.Arg0, r.Arg1, r.Arg2, 0}] = 0
	}
	for r := range g.CliqueTable().All() {
		got[row{"clique", r.Arg0, r.Arg1, r.Arg2, r.Arg3}] = 0
	}
	for r := range g.ShortcutTable().All() {
		got[row{"shortcut", r.Arg0, r.Arg1, 0, 0}] = 0
	}
	for r := range g.InnerTable().All() {
		got[row{"inner", r.Arg0, 0, 0, 0}] = 0
	}
	for r := range g.ReachedTable().All() {
		got[row{"reached", r.Arg0, 0, 0, 0}] = 0
	}
	for r := range g.FarTable().All() {
		got[row{"far", r.Arg0, 0, 0, 0}] = 0
	}
	for r := range g.WalksTable().All() {
		got[row{"walks", r.From, r.To, 0, 0}] = r.Sum
	}
	for r := range g.RingsTable().All() {
		got[row{"rings", r.From, r.To, 0, 0}] = r.Sum
	}
	if maps.Equal(got, want) {
		return
	}
	for r, sum := range want {
		if have, found := got[r]; !found || have != sum {
			t.Fatalf("%v: present %v with sum %d, want sum %d", r, found, have, sum)
		}
	}
	t.Fatalf("got %d rows, want %d", len(got), len(want))
}

func checkValues(t *testing.T, g *Graph) {
	t.Helper()
	best, cost, err := g.ExtractExpr(g.Globals().Start())
	numbers, _ := g.NumbersTable().Lookup()
	divisor, _ := g.DivisorTable().Lookup()
	label, _ := g.LabelTable().Lookup(15)
	ratio, _ := g.RatioTable().Lookup(18)
	huge, _ := g.HugeTable().Lookup(12)
	scaled, _ := g.ScaledTable().Lookup(7)
	_, applied := g.MulNodes().Lookup(g.Num(7), g.Var("x"))
	got := fmt.Sprintln(best, cost, err, numbers, divisor, label, ratio, huge, scaled, applied,
		g.SampleTable().Has(-18, 9, true), g.AgreedTable().Len(), g.QueuedTable().Len(), g.OldNodes().Subsumed(g.Var("y")))
	const want = `(Add (Mul (Var "x") (Num 3)) (Var "y")) 13 <nil> [0 1 2 3 7 42] 6 half of 30 1/18 60000000000000000000 180 true true 4 0 true` + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
