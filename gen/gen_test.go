package gen

import (
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/lang"
)

func TestOnlyAProgramThatActsGetsATest(t *testing.T) {
	const declarations = `(datatype E (Num i64)) (sort V (Vec E)) (relation r (E)) (function f (E) i64 :no-merge)
		(ruleset a) (unstable-combined-ruleset b a) (rule ((r e)) ((set (f e) 1)) :ruleset a) (birewrite (Num 1) (Num 2))`
	for command, want := range map[string]bool{
		"": false, "(Num 1)": true, "(let $one 1)": true, "(run 1)": true, "(check (Num 1))": true,
		"(fail (check (Num 1)))": true, "(print-size)": true, `(input Num "n.tsv")`: true,
	} {
		source := declarations + command
		program, err := lang.Load([]string{"a.egg"}, lang.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }})
		if err != nil {
			t.Fatal(err)
		}
		files, err := Package(program, Options{Package: "a"})
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(files, func(f File) bool { return strings.HasSuffix(f.Name, "_test.go") }); got != want {
			t.Errorf("with %q the package has a test: %t", command, got)
		}
	}
}
