// Package templates stamps out the fixed-arity parts of a generated package:
// tables, trie probes, residual indexes and merges. Each is written once per row
// layout, so that arity, stride and columns are constants to the Go compiler.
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

// Probe finds the rows that have given values in Columns, the first of which has a persistent index.
type Probe struct {
	Layout
	Columns []int
}

// Trie groups rows by Column.
type Trie struct {
	Layout
	Column int
}

// Fold commits a function's staged rows through the Go function Merge.
type Fold struct {
	Layout
	Name, Merge string
}

// Set is everything that one package needs stamped.
type Set struct {
	Layouts []Layout
	Atoms   []Layout // those that loop nests read
	Probes  []Probe
	Tries   []Trie
	Meets   []Trie // the tries that are intersected, and so need a residual form too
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

// Name returns the probe's method name, such as by2 or by0And1.
func (p Probe) Name() string { return "by" + each(p.Columns, "#", "And") }

// Each writes the pattern once per probed column.
func (p Probe) Each(pattern, separator string) string { return each(p.Columns, pattern, separator) }

// First returns the column with the persistent index.
func (p Probe) First() int { return p.Columns[0] }

// Rest returns the columns that tries and residual indexes narrow.
func (p Probe) Rest() []int { return p.Columns[1:] }

// EachRest writes the pattern once per column of Rest.
func (p Probe) EachRest(pattern, separator string) string { return each(p.Rest(), pattern, separator) }

// Packed returns the columns as a constant of type engine.Columns.
func (p Probe) Packed() string {
	var packed uint64
	for i, c := range p.Columns {
		packed |= uint64(c+1) << (16 * i)
	}
	return fmt.Sprintf("%#x", packed)
}

// HashColumns returns the expression for the key of a promoted probe.
func (p Probe) HashColumns() string {
	state := "0"
	for _, c := range p.Columns {
		state = fmt.Sprintf("engine.Mix(%s, k%d, 0)", state, c)
	}
	return "engine.Sum(" + state + ")"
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
