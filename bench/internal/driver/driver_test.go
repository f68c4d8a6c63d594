package driver

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSourceExpandsIncludesAndFindsPops(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.egg":     "; (pop\n(include \"b.egg\") (r \"\\\") (pop);\")\n( pop 1 ) ; end",
		"b.egg":     "(push ; )\n)",
		"cycle.egg": `(include "cycle.egg")`,
		"open.egg":  "(push",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	program, err := readSource("a.egg", 0)
	want := source{"(push ; )\n)", `(r "\") (pop);")`, "(print-size)", "( pop 1 )"}
	if got := program.withSizesBeforePops(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	for _, name := range []string{"cycle.egg", "open.egg", "absent.egg"} {
		if _, err := readSource(name, 0); err == nil {
			t.Errorf("%s was read", name)
		}
	}
}

func TestShuffleReordersOnlyBodies(t *testing.T) {
	program := source{"(rule ((a x) ; why\n(b x)) ((c x) (d x)))", "(rewrite x y :when ((a x) (b x)))", "(check (a 1) (b 1))"}
	seen := map[string]bool{}
	for seed := range uint64(20) {
		if !slices.Equal(program.shuffled(seed), program.shuffled(seed)) {
			t.Fatal("one seed gave two orders")
		}
		for _, command := range program.shuffled(seed) {
			seen[command] = true
		}
	}
	for _, want := range []string{`(rule ((b x) (a x)) ((c x) (d x)) :name "shuffled 0")`, `(rewrite x y :when ((b x) (a x)) :name "shuffled 1")`} {
		if !seen[want] || len(seen) != 5 {
			t.Errorf("got %v, want five commands with %s", seen, want)
		}
	}
}

func TestOrderMatters(t *testing.T) {
	if (source{`(r "delete") (function f () i64 :no-merge)`}).orderMatters() || !(source{"(rule () ((delete (r))))"}).orderMatters() {
		t.Error("orderMatters is wrong about delete")
	}
}

func TestCompareWork(t *testing.T) {
	parse := func(text string) work {
		w, err := readWork(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	long := strings.Repeat("(", 200_000)
	base := "((a 100)\n (b 2))\n7\n(\n   (A 1)\n)\nOverall statistics:\nRule (rule): 0.1s\n" + long + "\n"
	for _, c := range []struct {
		from, to     string
		orderMatters bool
		want         string
	}{
		{"(A 1)", "(B)", false, "same"},
		{long, "(C)", false, "same"},
		{"0.1s\n", "0.2s\nRuleset : 0s\n", false, "same"},
		{"100", "101", false, "the size of a is 101, want 100"},
		{"100", "105", true, "near"},
		{"100", "106", true, "the size of a is 106, want 100"},
		{"(b 2)", "(c 2)", true, "printed the size of c, want the size of b"},
		{"7\n", "8\n", false, "a printed number is 8, want 7"},
		{"7\n", "", true, "printed 0 figures, want 1"},
		{"   (A 1)\n", "", false, "the number of terms is 1, want 2"},
	} {
		got := "same"
		if near, err := parse(strings.Replace(base, c.from, c.to, 1)).compare(parse(base), c.orderMatters); err != nil {
			got = err.Error()
		} else if near {
			got = "near"
		}
		if got != c.want {
			t.Errorf("with %q: got %s, want %s", c.to, got, c.want)
		}
	}
}

func TestMedian(t *testing.T) {
	runs := []Usage{{9, 1, false}, {1, 5, false}, {2, 9, false}, {4, 7, false}}
	if odd, even := median(runs[:3]), median(runs); odd != (Usage{2, 5, false}) || even != (Usage{3, 6, false}) {
		t.Errorf("medians are %v and %v", odd, even)
	}
}

func TestTable(t *testing.T) {
	took := func(seconds time.Duration) Usage { return Usage{Wall: seconds * time.Second, Peak: 3 << 20} }
	results := []Result{
		{Name: "a", Ours: took(4), Egglog: took(8), Shuffled: []Usage{took(6), took(1)}, Build: took(5)},
		{Name: "b", Ours: took(1), Egglog: took(8), NoDecomp: true, Shuffled: []Usage{took(4)}},
	}
	table := NewTable(Config{Egglog: "egglog", Threads: 1, Shuffles: 2})
	got := table.Header() + table.Row(results[0]) + table.Row(results[1]) + table.Means(results)
	want := `| Program | joingen s | joingen MB | egglog s | egglog MB | Speed-up | egglog mode | Shuffled / as written | Build s | Build MB |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
| a | 4.000 | 3 | 8.000 | 3 | 2.00x | default | 0.25x | 5.000 | 3 |
| b | 1.000 | 3 | 8.000 | 3 | 8.00x | no-decomp | 4.00x |  |  |
| Geometric mean |  |  |  |  | 4.00x |  | 1.00x |  |  |
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTableMarksLowerBounds(t *testing.T) {
	second := Usage{Wall: time.Second, Peak: 1 << 20}
	results := []Result{
		{Name: "a", Ours: second, Baseline: median([]Usage{{Wall: 7 * time.Second, Peak: 1 << 20}, {Wall: 9 * time.Second, Stopped: true}})},
		{Name: "b", Ours: second, Baseline: Usage{Wall: 2 * time.Second, Peak: 2 << 20}},
	}
	table := NewTable(Config{Baseline: "old", Threads: 1})
	want := `| a | 1.000 | 1 | >8.000 |  | >8.00x |  |  |  |
| b | 1.000 | 1 | 2.000 | 2 | 2.00x |  |  |  |
| Geometric mean |  |  |  |  | >4.00x |  |  |  |
`
	if got := table.Row(results[0]) + table.Row(results[1]) + table.Means(results); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
