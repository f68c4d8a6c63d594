package export_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
)

type serialized struct {
	Nodes map[string]struct {
		Op, Eclass string
		Children   []string
		Cost       *float64
		Subsumed   bool
	}
	Roots   []string                              `json:"root_eclasses"`
	Classes map[string]struct{ Type, Let string } `json:"class_data"`
}

// renamed describes each node without ids: a class goes by its sort, its globals and its operators.
func (s serialized) renamed(tb testing.TB) string {
	ops := map[string][]string{}
	for _, node := range s.Nodes {
		ops[node.Eclass] = append(ops[node.Eclass], node.Op)
	}
	class := func(id string) string { return fmt.Sprint(s.Classes[id], slices.Sorted(slices.Values(ops[id]))) }
	var lines []string
	for _, node := range s.Nodes {
		var children []string
		for _, child := range node.Children {
			if _, ok := s.Nodes[child]; !ok {
				tb.Fatalf("child %s is no node", child)
			}
			children = append(children, class(s.Nodes[child].Eclass))
		}
		if strings.HasSuffix(node.Op, "-of") && node.Op != "vec-of" { // these are in order of ids
			slices.Sort(children)
		}
		cost := "infinite"
		if node.Cost != nil {
			cost = fmt.Sprint(*node.Cost)
		}
		lines = append(lines, fmt.Sprintln(node.Op, children, class(node.Eclass), cost, node.Subsumed))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// testdata/zoo.json is egglog 3.0.0's --to-json of zoo.egg, less its white space.
func TestJSONIsEgglogsUpToRenaming(t *testing.T) {
	zoo.InScratch(t)
	zoo.Run(t, zoo.Script, 0, "^$", "--to-json")
	expect.Text(t, decode[serialized](t, zoo.ReadFile(t, "zoo.json")).renamed(t), decode[serialized](t, zoo.ReadFile(t, "testdata/zoo.json")).renamed(t))
}

func TestExportLimits(t *testing.T) {
	zoo.InScratch(t)
	zoo.Run(t, zoo.Script, 0, "-max-functions 2 leaves out Times, .*\n.*-max-calls-per-function 1 cuts short Num, Add\n",
		"--to-json", "--max-functions", "2", "--max-calls-per-function=1")
	var ops []string
	for _, node := range decode[serialized](t, zoo.ReadFile(t, "zoo.json")).Nodes {
		ops = append(ops, node.Op)
	}
	if slices.Sort(ops); !slices.Equal(ops, []string{"3", "Add", "Num", "[...]"}) {
		t.Errorf("got %q", ops)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "\"]; x -> y [label=\"\\N &lt; <b>\n\r\x00\u2028\\"
	program := *zoo.Program
	program.Tables, program.Sorts = slices.Clone(program.Tables), slices.Clone(program.Sorts)
	program.Tables[zoo.TableID("named")].Name, program.Sorts[zoo.SortID("Expr")].Name = hostile+"\xff", hostile
	f := zoo.New(t, &program)
	zero := f.Make("Zero")
	f.Make("named", f.Values.StringWord(hostile), zero)
	f.Make("named", f.Values.StringWord(strings.Repeat("long", 10_000)), zero)
	f.Settle()
	options := export.Options{Roots: []export.Value{{Sort: zoo.SortID("Expr"), Word: zero}}}

	var text strings.Builder
	expect.NoError(t, export.JSON(f.DB, &text, options))
	graph := decode[serialized](t, text.String())
	if len(graph.Nodes) != 5 || graph.Nodes["function-0-"+hostile+"\uFFFD"].Op != hostile+"\uFFFD" || graph.Classes[graph.Roots[0]].Type != hostile {
		t.Errorf("got %.2000s", text.String())
	}

	text.Reset()
	expect.NoError(t, export.DOT(f.DB, &text, options))
	unquoted := regexp.MustCompile(`"(?:[^"\\\n&]|\\["\\]|&amp;)*"`).ReplaceAllString(text.String(), "")
	if strings.ContainsAny(unquoted, "\"\\&<\x00") || strings.Count(unquoted, "->") != 4 {
		t.Errorf("text stands outside the quotes of:\n%s", unquoted)
	}
	if _, err := exec.LookPath("dot"); err == nil {
		dot := exec.Command("dot", "-Tplain")
		dot.Stdin = strings.NewReader(text.String())
		if layout, err := dot.CombinedOutput(); err != nil || strings.Contains(string(layout), "Warning") || strings.Count(string(layout), "\nnode ") != 5 {
			t.Errorf("Graphviz: %v\n%s", err, layout)
		}
	}
}

func decode[T any](tb testing.TB, text string) T {
	tb.Helper()
	var value T
	expect.NoError(tb, json.Unmarshal([]byte(text), &value))
	return value
}

func TestJSONHasANodeForEachRow(t *testing.T) {
	for seed := range uint64(200) {
		g, _ := zoo.RandomGraph(t, seed)
		var text strings.Builder
		expect.NoError(t, export.JSON(g.DB, &text, export.Options{}))
		nodes := decode[serialized](t, text.String()).Nodes

		// Values and the classes of the file must correspond one to one.
		classes, values := map[export.Value]string{}, map[string]export.Value{}
		correspond := func(value export.Value, class string) {
			if _, seen := classes[value]; !seen {
				_, taken := values[class]
				expect.Equal(t, fmt.Sprint("seed ", seed, ": two values share ", class), taken, false)
				classes[value], values[class] = class, value
			}
			expect.Equal(t, fmt.Sprint("seed ", seed, ": class of ", value), class, classes[value])
		}
		for id, def := range g.Program.Tables {
			table, number := &g.Tables[id], 0
			for r := range table.Len() {
				if table.State(r) == engine.Dead {
					continue
				}
				row, node := table.Row(r), nodes[fmt.Sprint("function-", number, "-", def.Name)]
				number++
				if node.Op != def.Name || len(node.Children) != len(def.Inputs) || node.Subsumed != (table.State(r) == engine.Subsumed) {
					t.Fatalf("seed %d: row %d of %s is %+v", seed, r, def.Name, node)
				}
				correspond(export.Value{Sort: def.Output, Word: row[len(def.Inputs)]}, node.Eclass)
				for c, child := range node.Children {
					correspond(export.Value{Sort: def.Inputs[c], Word: row[c]}, nodes[child].Eclass)
				}
			}
			if extra, found := nodes[fmt.Sprint("function-", number, "-", def.Name)]; found {
				t.Fatalf("seed %d: %+v is no row", seed, extra)
			}
		}
	}
}
