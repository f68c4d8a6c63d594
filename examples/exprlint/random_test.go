package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joingen/joingen/examples/exprlint/laws"
)

var expressions = flag.Int("expressions", 1000, "how many random expressions to try")

// A generator writes expressions over the integers a, b and c and the booleans p and q.
// It repeats parts often, since most laws need that.
type generator struct {
	*rand.Rand
	numerals    []string
	ints, bools []string
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) integer(depth int) string {
	var text string
	switch roll := g.IntN(24); {
	case roll < 4 && len(g.ints) > 0:
		return g.pick(g.ints...)
	case roll == 4:
		text = g.pick("call(a)", "call(b)", "(a/b)", "(a<<c)", "(b>>1)")
	case depth == 0 || roll < 8:
		return g.pick("a", "b", "c")
	case roll < 11:
		text = "(" + g.pick("-", "^") + g.integer(depth-1) + ")"
	default:
		text = g.binary(g.pick("+", "+", "-", "-", "*", "&", "|", "^", "&^"), depth-1)
	}
	g.ints = append(g.ints, text)
	return text
}

func (g *generator) binary(op string, depth int) string {
	x, y := g.integer(depth), g.integer(depth)
	if g.IntN(3) == 0 {
		y = g.pick(g.numerals...)
	}
	if g.IntN(2) == 0 {
		x, y = y, x
	}
	return "(" + x + " " + op + " " + y + ")"
}

func (g *generator) boolean(depth int) string {
	var text string
	switch roll := g.IntN(12); {
	case roll < 2 && len(g.bools) > 0:
		return g.pick(g.bools...)
	case roll < 3:
		return g.pick("p", "q")
	case depth == 0 || roll < 5:
		text = g.binary(g.pick("==", "==", "!=", "<", "<=", ">", ">="), g.IntN(2))
	case roll < 7:
		text = "(!" + g.boolean(depth-1) + ")"
	case roll < 8:
		text = "(" + g.boolean(depth-1) + g.pick("&&", "||", "==", "!=") + g.pick("true", "false") + ")"
	default:
		text = "(" + g.boolean(depth-1) + g.pick("&&", "&&", "||", "||", "==", "!=") + g.boolean(depth-1) + ")"
	}
	g.bools = append(g.bools, text)
	return text
}

var numerals = [][]string{
	{"int8", "-1", "127", "-128", "100"},
	{"uint8", "255", "128", "200"},
	{"int16", "-1", "32767", "-32768"},
	{"uint32", "4294967295", "2147483648"},
	{"int64", "-1", "9223372036854775807", "-9223372036854775808"},
	{"uint64", "18446744073709551615", "9223372036854775808"},
	{"int", "-1", "2147483647", "-2147483648"},
	{"uint", "4294967295", "2147483648"},
}

// suggest returns the linter's replacement for an expression, or "".
func suggest(t *testing.T, graph *laws.Graph, intType, signature, text string) string {
	t.Helper()
	source := fmt.Sprintf("package p; const k = 100; func call(%s) %[1]s; func f%s { return %s }", intType, signature, text)
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	if _, err := new(types.Config).Check("p", fset, []*ast.File{file}, info); err != nil {
		t.Fatal(source, err)
	}
	e := file.Decls[2].(*ast.FuncDecl).Body.List[0].(*ast.ReturnStmt).Results[0]
	after, _, err := simplify(graph, (&reader{info: info, fset: fset}).read(ast.Unparen(e)))
	if err != nil {
		t.Fatal(text, err)
	}
	if after == nil {
		return ""
	}
	return after.String()
}

// The Go compiler is the judge: testdata/compare.go runs both forms and compares results, calls and panics.
func TestRandomExpressionsKeepTheirMeaning(t *testing.T) {
	random, graph := rand.New(rand.NewPCG(1, 1)), laws.New()
	var program strings.Builder
	program.WriteString("package main\nconst k = 100\nfunc main() {}\n")
	simplified := 0
	for i := range *expressions {
		intType, edges := numerals[i/2%len(numerals)][0], numerals[i/2%len(numerals)][1:]
		g := generator{Rand: random, numerals: append([]string{"0", "0", "1", "2", "k"}, edges...)}
		result, before := intType, g.integer(3)
		if i%2 == 0 {
			result, before = "bool", g.boolean(3)
		}
		signature := fmt.Sprintf("(a, b, c %s, p, q bool) %s", intType, result)
		if after := suggest(t, graph, intType, signature, before); after != "" {
			simplified++
			fmt.Fprintf(&program, "func init() { compare(%q, func%s { return %s }, func%[2]s { return %[4]s }) }\n",
				before+" to "+after, signature, before, after)
		}
	}
	t.Logf("simplified %d of %d", simplified, *expressions)
	if simplified < *expressions/5 {
		t.Fatal("too few to test the rules")
	}

	harness, err := os.ReadFile("testdata/compare.go")
	if err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", "compare.go", "cases.go")
	run.Dir = t.TempDir()
	for name, text := range map[string]string{"compare.go": string(harness), "cases.go": program.String()} {
		if err := os.WriteFile(filepath.Join(run.Dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if differences, err := run.CombinedOutput(); err != nil || len(differences) > 0 {
		t.Fatalf("%v\n%s", err, differences)
	}
}
