package lang_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang"
)

// extensionPrograms returns the examples of the extensions' page, and the programs that test them from end to end.
func extensionPrograms(t testing.TB) (programs []string) {
	for _, match := range regexp.MustCompile("(?s)```lisp\n(.*?)```").FindAllStringSubmatch(page(t, "extensions.md"), -1) {
		programs = append(programs, match[1])
	}
	paths, err := filepath.Glob("../internal/testing/extensions/testdata/*.egg")
	if err != nil || len(paths) == 0 || len(programs) == 0 {
		t.Fatalf("no programs with extensions: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		programs = append(programs, string(text))
	}
	return programs
}

func TestExtensionExamplesLoad(t *testing.T) {
	for _, text := range extensionPrograms(t) {
		mustLoad(t, text)
	}
}

func hasRational(p *ir.Program) bool { return slices.ContainsFunc(p.Sorts, (*ir.Sort).IsRational) }

func TestOwnNamesWinOverExtensions(t *testing.T) {
	for _, name := range []string{
		"for", "with-ruleset", "with-dynamic-cost", "set-cost", "unstable-fresh!", "primitive", "let-scheduler", "multi-extract",
		"keep-best", "print-table-stats", "rational", "Rational", "get-size!", "run-with", "eval", "define", "simplify", "Maybe",
	} {
		p := mustLoad(t, strings.ReplaceAll("(relation NAME (i64)) (NAME 1) (rule ((NAME x)) ((NAME 2)))", "NAME", name))
		action, rule := p.Commands[1].(*ir.Do), p.Rules[0]
		if len(p.Tables) != 1 || hasRational(p) || action.Steps[0].Table != p.Tables[0] || rule.Actions[0].Table != p.Tables[0] {
			t.Errorf("a relation called %s lost its meaning:\n%s", name, dump(p))
		}
	}
}

func TestRationalExistsOnlyWhereItIsUsed(t *testing.T) {
	for text, want := range map[string]bool{
		"(datatype Rational (rational i64 i64)) (rational 1 2)":      false,
		"(sort rational) (relation r (rational rational))":           false,
		"(ruleset Rational) (relation r (i64)) (check (r rational))": false,
		"(relation r (Rational))":                                    true,
		"(extract (+ (rational 1 2) (rational 1 3)))":                true,
		"(datatype T (rational Rational))":                           true,
	} {
		if got := hasRational(mustLoad(t, text)); got != want {
			t.Errorf("%s has Rational: %t, want %t", text, got, want)
		}
	}
}

func TestAFileIsReadOnce(t *testing.T) {
	reads := 0
	_, err := lang.Load([]string{"pipe"}, lang.Options{ReadFile: func(string) ([]byte, error) {
		reads++
		return []byte("(relation r (Rational)) (r (rational (get-size!) 1))"), nil
	}})
	if err != nil || reads != 1 {
		t.Errorf("read %d times, with error %v", reads, err)
	}
}

func TestACostTableMeansNothingInAPlainProgram(t *testing.T) {
	const plain = "(datatype T (C i64)) (function cost_table_C (i64) i64 :no-merge) (extract (C 1))"
	if prices := mustLoad(t, plain).Prices; len(prices) != 0 {
		t.Errorf("a plain program has %d dynamic costs", len(prices))
	}
	if prices := mustLoad(t, plain+"(multi-extract 1 (C 1))").Prices; len(prices) != 1 {
		t.Errorf("an extended program has %d dynamic costs, want 1", len(prices))
	}
}

func TestAScheduleWithoutExtensionStepsIsPlain(t *testing.T) {
	p := mustLoad(t, "(ruleset eval) (run-schedule (repeat 3 (saturate eval (run :until (< 1 (get-size!)) (= 1 1)))))")
	if _, plain := p.Commands[0].(*ir.Run); !plain {
		t.Errorf("got %s", dump(p))
	}
}
