package syntax

import (
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/joingen/joingen/lang/internal/limits"
)

func parse(t *testing.T, text string) []*Node {
	t.Helper()
	forms, errs := NewParser().Parse(&File{Name: "t.egg", Text: text})
	if len(errs) > 0 {
		t.Fatalf("%q: %v", text, errs)
	}
	return forms
}

func TestTokenClasses(t *testing.T) {
	for kind, words := range map[Kind]string{
		Bool:   "true false",
		Int:    "0 +5 007 -9223372036854775808",
		Float:  "NaN inf -inf 1.5 .5 5. 2e3 1E-2 +.5 1e-999 9223372036854775808",
		Symbol: `nan +inf infinity 1e999 - . e 1x 0x10 1_000 0x1p4 1-2 True ?x a"b it's [a,b] :cost größe`,
	} {
		for word := range strings.FieldsSeq(words) {
			if forms := parse(t, word); len(forms) != 1 || forms[0].Kind != kind || forms[0].Text != word {
				t.Errorf("%s is read as %+v, want kind %d", word, forms[0], kind)
			}
		}
	}
}

func TestStringsCommentsAndPositions(t *testing.T) {
	items := parse(t, "(é \"a;\\\"\\n\\t\\\\\n)\"\"\" b;c)\n\u2003d)")[0].Items
	var got []string
	for _, item := range items {
		got = append(got, item.Pos().String()+" "+item.Text)
	}
	want := []string{"t.egg:1:2 é", "t.egg:1:4 a;\"\n\t\\\n)", "t.egg:2:3 ", "t.egg:2:6 b", "t.egg:3:2 d"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDoc(t *testing.T) {
	forms := parse(t, "; apart\n\n;; One.\n;\n;   Two.\n  (a) (b) ; beside\n(c \"\n; in a string\")\n(d)")
	for i, want := range []string{"One.\n\n  Two.", "", "", ""} {
		if got := forms[i].Doc(); got != want {
			t.Errorf("doc of %s is %q, want %q", forms[i], got, want)
		}
	}
}

func TestFilesShareTheLimitOnTokens(t *testing.T) {
	p := NewParser()
	p.tokens = limits.Tokens - 3
	if _, errs := p.Parse(&File{Text: "(a)"}); len(errs) > 0 {
		t.Fatal(errs)
	}
	if _, errs := p.Parse(&File{Text: "b"}); len(errs) != 1 || !strings.Contains(errs[0].Message, "tokens") {
		t.Errorf("got %v", errs)
	}
}

func TestDefinitionLexesAForm(t *testing.T) {
	scanner, err := definition{}.Lex("t.egg", strings.NewReader(`(a 1 "s")`))
	if err != nil {
		t.Fatal(err)
	}
	tokens, err := lexer.ConsumeAll(scanner)
	var got []string
	for _, token := range tokens {
		got = append(got, lexer.SymbolsByRune(definition{})[token.Type])
	}
	if want := []string{"Open", "Symbol", "Int", "String", "Close", "EOF"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func equal(a, b *Node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, equal)
}

// FuzzParse demands positioned errors, or a tree that reads back from its own text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"; doc\n(a (b 1 -2.5e3) \"x\\n\n\" ())", "((", "a))", `"\q`, "\xff\xfe(\x00)\x00", "\xef\xbb\xbf(é)\r\n", "(a \xff)",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, problem := Decode("t.egg", data)
		forms, errs := NewParser().Parse(file)
		if problem != nil {
			errs = append(errs, problem)
		}
		for _, d := range errs {
			if d.Pos.Line < 1 || d.Pos.Col < 1 || d.Pos.Line > strings.Count(file.Text, "\n")+1 {
				t.Fatalf("bad position: %v", d)
			}
		}
		for _, form := range forms {
			if doc := form.Doc(); doc != "" && !strings.Contains(file.Text, ";") {
				t.Fatalf("doc %q without a comment", doc)
			}
		}
		// A carriage return is printed as \r, to keep one line, and egglog has no such escape.
		if text := Join(forms); !strings.Contains(text, `\r`) && !slices.EqualFunc(forms, parse(t, text), equal) {
			t.Fatalf("%q does not read back", text)
		}
	})
}
