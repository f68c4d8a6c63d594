package emit

import (
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// Comment returns text as line comments that it cannot break out of. The space
// after the slashes keeps every line from being a directive.
func Comment(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		line = strings.TrimRight(printable(line), " ")
		// These two are read despite the space.
		if rest := strings.TrimSpace(line); strings.HasPrefix(rest, "+build") || strings.HasPrefix(rest, "Code generated ") {
			line = "> " + line
		}
		lines[i] = strings.TrimRight("// "+line, " ")
	}
	return strings.Join(lines, "\n")
}

// printable replaces what Go source may not hold, or an editor would not show.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\uFEFF':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// quoted returns text as an indented block of a comment, wrapped and, if very long, clipped.
func quoted(text string) string {
	const width, mostLines = 96, 12
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(printable(text)) {
		if line != "" && len(line)+len(word) >= width {
			lines, line = append(lines, line), ""
		}
		if len(lines) == mostLines {
			line = "..."
			break
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	lines = append(lines, line)
	for i, line := range lines {
		lines[i] = "//\t" + strings.TrimPrefix(Comment(line), "// ")
	}
	return strings.Join(lines, "\n")
}

// scope hands out distinct Go identifiers.
type scope struct{ taken map[string]bool }

// newScope returns a scope that avoids the given names, and those that all generated functions use.
func newScope(avoid []string) *scope {
	s := &scope{taken: map[string]bool{}}
	for _, name := range append([]string{"w", "r", "ok", "row", "out", "start", "found", "batch", "engine", "prim", "jgints", "jgfloats", "jgtexts", "big"}, avoid...) {
		s.taken[name] = true
	}
	return s
}

// unique returns the identifier, numbered if it is taken.
func (s *scope) unique(name string) string {
	candidate := name
	for n := 2; s.taken[candidate] || token.IsKeyword(candidate) || types.Universe.Lookup(candidate) != nil; n++ {
		if candidate = name + strconv.Itoa(n); unicode.IsDigit(rune(name[len(name)-1])) {
			candidate = name + "_" + strconv.Itoa(n)
		}
	}
	s.taken[candidate] = true
	return candidate
}

// local returns a variable named after an egglog name, or after fallback if nothing of it is left.
func (s *scope) local(name, fallback string) string {
	word := camel(name)
	if word == "" || !unicode.IsLetter(rune(word[0])) || strings.HasPrefix(word, "Jg") {
		return s.unique(fallback + word)
	}
	return s.unique(strings.ToLower(word[:1]) + word[1:])
}

// camel joins the runs of ASCII letters and digits in a name, each capitalised.
func camel(name string) string {
	const longest = 48
	var joined strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		joined.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return joined.String()[:min(joined.Len(), longest)]
}

func position(pos ir.Pos) jen.Code { return jen.Lit(positionText(pos)) }

func positionText(pos ir.Pos) string {
	pos.File = filepath.ToSlash(pos.File)
	return pos.String()
}

func engine(name string) *jen.Statement { return jen.Qual(Engine, name) }

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

func number[N ~int | ~uint32 | ~uint64](n N) *jen.Statement {
	return jen.Id(strconv.FormatUint(uint64(n), 10))
}

func numbers[N ~int | ~uint32 | ~uint64](list []N) []jen.Code {
	codes := make([]jen.Code, len(list))
	for i, n := range list {
		codes[i] = number(n)
	}
	return codes
}

// onLines is a composite literal's body with an element on each line.
var onLines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// fields collects the fields of a composite literal, leaving out those that are zero.
type fields []jen.Code

func (f *fields) add(name string, value jen.Code) { *f = append(*f, field(name, value)) }

func (f *fields) flag(name string, set bool) {
	if set {
		f.add(name, jen.True())
	}
}

func (f *fields) list(name string, element jen.Code, values []jen.Code) {
	if len(values) > 0 {
		f.add(name, jen.Index().Add(element).Values(values...))
	}
}

func (f *fields) lines(name string, element jen.Code, values []jen.Code) {
	if len(values) > 0 {
		f.add(name, jen.Index().Add(element).Custom(onLines, values...))
	}
}
