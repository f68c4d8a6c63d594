package naming

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Stem is the part of a Go name that comes from an egglog name. It starts with
// an upper-case letter and ends in at most one underscore. Each function that
// returns one is injective.
type Stem string

// spelledPrefix starts the stem of every name that follows no convention.
const spelledPrefix = "X_"

// TypeStem returns the stem of a sort or a constructor, which usually start in upper case.
func TypeStem(name string) Stem { return stem(name, name, true) }

// WordStem returns the stem of a relation, a function or a ruleset, which usually start in lower case.
func WordStem(name string) Stem { return stem(name, name, false) }

// GlobalStem returns the stem of a global, which is usually $ and a lower-case word.
func GlobalStem(name string) Stem {
	if rest, ok := strings.CutPrefix(name, "$"); ok {
		return stem(rest, name, false)
	}
	return spell(name)
}

func stem(name, whole string, usuallyUpper bool) Stem {
	camel, ok := conventional(name)
	if !ok {
		return spell(whole)
	}
	if startsUpper(name) != usuallyUpper {
		camel += "_"
	}
	return Stem(camel)
}

// conventional capitalises a name in kebab-case, PascalCase or snake_case.
func conventional(name string) (string, bool) {
	if strings.Contains(name, "_") {
		for word := range strings.SplitSeq(name, "_") {
			if !isWord(word) {
				return "", false
			}
		}
		if !startsUpper(name) {
			var ok bool
			if name, ok = capitalise(name); !ok {
				return "", false
			}
		}
		return name, !strings.HasPrefix(name, spelledPrefix)
	}
	if startsUpper(name) {
		return name, isWord(name)
	}
	var camel strings.Builder
	for word := range strings.SplitSeq(name, "-") {
		capital, ok := capitalise(word)
		if !ok || !isWord(word) || strings.ContainsFunc(word, unicode.IsUpper) {
			return "", false
		}
		camel.WriteString(capital)
	}
	return camel.String(), true
}

// capitalise fails unless lowering the first letter again gives word back.
func capitalise(word string) (string, bool) {
	first, size := utf8.DecodeRuneInString(word)
	upper := unicode.ToUpper(first)
	if upper == first || !unicode.IsUpper(upper) || unicode.ToLower(upper) != first {
		return "", false
	}
	return string(upper) + word[size:], true
}

// spell writes any name as words and symbol names joined by underscores. A
// hyphen between two words needs no name, since words cannot otherwise meet.
func spell(name string) Stem {
	var parts []string
	afterWord := false
	for name != "" {
		if word := leadingWord(name); word != "" {
			parts, name, afterWord = append(parts, word), name[len(word):], true
			continue
		}
		r, size := utf8.DecodeRuneInString(name)
		name = name[size:]
		if r != '-' || !afterWord || leadingWord(name) == "" {
			parts = append(parts, symbolName(r))
		}
		afterWord = false
	}
	return Stem(spelledPrefix + strings.Join(parts, "_"))
}

// leadingWord returns the letters and digits that start s, unless they would read as a symbol's name.
func leadingWord(s string) string {
	if end := strings.IndexFunc(s, func(r rune) bool { return !isWordRune(r) }); end >= 0 {
		s = s[:end]
	}
	if isSymbolName(s) {
		return ""
	}
	return s
}

var symbolNames = map[rune]string{
	'!': "BANG", '"': "QUOTE", '#': "HASH", '$': "DOLLAR", '%': "PERCENT", '&': "AMP",
	'\'': "PRIME", '*': "STAR", '+': "PLUS", ',': "COMMA", '-': "DASH", '.': "DOT",
	'/': "SLASH", ':': "COLON", '<': "LT", '=': "EQ", '>': "GT", '?': "QUERY",
	'@': "AT", '[': "LBRACKET", '\\': "BACKSLASH", ']': "RBRACKET", '^': "CARET",
	'_': "UNDER", '`': "TICK", '{': "LBRACE", '|': "BAR", '}': "RBRACE", '~': "TILDE",
}

func symbolName(r rune) string {
	if name, ok := symbolNames[r]; ok {
		return name
	}
	return fmt.Sprintf("U%04X", r)
}

func isSymbolName(word string) bool {
	if digits, ok := strings.CutPrefix(word, "U"); ok && len(digits) >= 4 && strings.Trim(digits, "0123456789ABCDEF") == "" {
		return true
	}
	for _, name := range symbolNames {
		if name == word {
			return true
		}
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !isWordRune(r) })
}

func startsUpper(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}
