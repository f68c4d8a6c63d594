package lang_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/prims"
)

func page(t testing.TB, name string) string {
	text, err := os.ReadFile("../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func referenceExamples(t testing.TB) []string {
	var examples []string
	for _, match := range regexp.MustCompile("(?s)```lisp\n(.*?)```").FindAllStringSubmatch(page(t, "language.md")+page(t, "datalog.md"), -1) {
		examples = append(examples, match[1])
	}
	if len(examples) == 0 {
		t.Fatal("the reference has no examples")
	}
	return examples
}

func TestReferenceExamplesLoad(t *testing.T) {
	for i, example := range referenceExamples(t) {
		t.Run(fmt.Sprint(i), func(t *testing.T) { mustLoad(t, example) })
	}
}

func TestReferenceNamesEveryPrimitive(t *testing.T) {
	text := strings.ReplaceAll(page(t, "language.md"), `\|`, "|")
	for name := range prims.NewCatalog(mustLoad(t, "").Sorts).Names() {
		if !strings.Contains(text, "`"+name+"`") {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestReferenceStatesTheLimits(t *testing.T) {
	_, table, _ := strings.Cut(strings.ReplaceAll(page(t, "limits.md"), ",", ""), "## Programs")
	for what, limit := range map[string]int{
		"Source text": limits.SourceBytes >> 20, "Tokens": limits.Tokens, "Commands": limits.Commands,
		"Includes": limits.Includes, "Nesting of includes": limits.IncludeDepth, "Nesting of parentheses": limits.Depth,
		"Nesting of schedules": limits.CommandDepth, "Nesting of `push`": limits.PushDepth, "Inputs": limits.Arity,
		"Container sorts": limits.ContainerSorts, "Nesting of container": limits.SortDepth, "Parts": limits.SortSize,
		"Nesting of `absent`": limits.SubqueryDepth, "Overloads": limits.Overloads, "Table calls": limits.Atoms, "Primitive calls": limits.Calls, "Steps": limits.Work,
	} {
		if !regexp.MustCompile(fmt.Sprintf(`\| %s[^|]*\| %d\b`, what, limit)).MatchString(table) {
			t.Errorf("no row gives %d for %s", limit, what)
		}
	}
}
