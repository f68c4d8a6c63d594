// Package templates stamps out the fixed-arity parts of a generated package:
// tables, trie probes, residual indexes and merges. Each is written once per row
// layout, so that arity, stride and hash are constants to the Go compiler.
//
// Only gen uses this package, and it promises nothing to other programs.
package templates

import (
	"embed"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

// Layout is the shape of a row.
type Layout struct {
	Keys   int
	Output bool
}

// Fold commits a function's staged rows through the Go function Merge.
type Fold struct {
	Layout
	Name, Merge string
}

// Set is everything that one package needs stamped.
type Set struct {
	Layouts []Layout
	Folds   []Fold
}

// Stamp writes the set's Go declarations, unformatted. They refer to the package engine.
func Stamp(w io.Writer, set Set) error {
	parsed, err := template.New("set.tmpl").ParseFS(files, "*.tmpl")
	if err != nil {
		return err
	}
	return parsed.Execute(w, set)
}

// Suffix ends the names of the layout's declarations: 2 for two keys, 2v if they have a value.
func (l Layout) Suffix() string {
	if l.Output {
		return strconv.Itoa(l.Keys) + "v"
	}
	return strconv.Itoa(l.Keys)
}

// Stride returns the number of words in a row.
func (l Layout) Stride() int {
	if l.Output {
		return l.Keys + 1
	}
	return l.Keys
}

// EachKey writes the pattern once per key column, with # for its number.
func (l Layout) EachKey(pattern, separator string) string {
	return each(upTo(l.Keys), pattern, separator)
}

// EachColumn writes the pattern once per stored column.
func (l Layout) EachColumn(pattern, separator string) string {
	return each(upTo(l.Stride()), pattern, separator)
}

// Hash returns the expression that hashes a key whose words follow the pattern.
func (l Layout) Hash(pattern string) string {
	state := "0"
	for c := 0; c < l.Keys; c += 2 {
		second := "0"
		if c+1 < l.Keys {
			second = each([]int{c + 1}, pattern, "")
		}
		state = fmt.Sprintf("engine.Mix(%s, %s, %s)", state, each([]int{c}, pattern, ""), second)
	}
	return "engine.Sum(" + state + ")"
}

// Rows returns the expression for the rows of table t.
func (l Layout) Rows() string {
	const widestRow = 99 // that the type parameter of engine.Rows allows
	if l.Stride() > widestRow {
		return "engine.View[jgRow" + l.Suffix() + "](t)"
	}
	return "engine.Rows[jgRow" + l.Suffix() + "](t)"
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func each(columns []int, pattern, separator string) string {
	parts := make([]string, len(columns))
	for i, c := range columns {
		parts[i] = strings.ReplaceAll(pattern, "#", strconv.Itoa(c))
	}
	return strings.Join(parts, separator)
}
