package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/lang"
)

// emitted returns the values of one field in the commands of a program.
func emitted(t *testing.T, source, field string) []string {
	t.Helper()
	prog, err := lang.Load([]string{"a.egg"}, lang.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := Main(prog, emit.New(prog), "main").Render(&text); err != nil {
		t.Fatal(err)
	}
	var values []string
	for _, match := range regexp.MustCompile(`\b`+field+`: (?:jgscript\.)?(\w+)`).FindAllStringSubmatch(text.String(), -1) {
		values = append(values, match[1])
	}
	return values
}

func TestManyGlobalsAreOneCommand(t *testing.T) {
	var source strings.Builder
	source.WriteString("(datatype E (Num i64))\n")
	for i := range 4000 {
		fmt.Fprintf(&source, "(let $g%d (Num %d))\n", i, i)
	}
	source.WriteString("(rewrite (Num 1) (Num 2)) (run 1) (Num -1) (fail (panic \"no\")) (Num -2)")
	if got, want := emitted(t, source.String(), "Op"), []string{"Do", "Run", "Do", "Do", "Do", "EndOfFile"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKeysFollowOnlyWhatACommandSays(t *testing.T) {
	const tables = "(function f (String) i64 :merge (+ old new)) (function g (String) i64 :merge (+ old new))\n"
	key := emitted(t, tables+`(set (f "a") 1)`, "Key")
	for source, same := range map[string]bool{
		`(relation r (String)) (rule ((r "b")) ((r "c")))` + tables + `(set (f "a") 1) (relation later ())`: true,
		tables + `(set (g "a") 1)`:                 false,
		tables + `(set (f "b") 1)`:                 false,
		tables + `(set (f "a") 2)`:                 false,
		tables + `(set (f "a") 1) (set (f "a") 1)`: false,
	} {
		if got := emitted(t, source, "Key"); len(got) != 1 || slices.Equal(got, key) != same {
			t.Errorf("%s has keys %v, and the original %v", source, got, key)
		}
	}
}
