// Package diag holds errors and advice about a rule file, and prints them.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// maxPrinted is how many diagnostics a List prints.
const maxPrinted = 20

// Diagnostic is one error or one piece of advice.
type Diagnostic struct {
	Pos     ir.Pos // Line is 0 if it concerns a whole file
	Message string
	Related []Place
	Hint    string
	Excerpt Excerpt
}

// Place is another position that helps to explain a Diagnostic.
type Place struct {
	Pos     ir.Pos
	Message string
}

// New returns a diagnostic with a formatted message.
func New(pos ir.Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Relate adds a related place and returns d.
func (d *Diagnostic) Relate(pos ir.Pos, format string, args ...any) *Diagnostic {
	d.Related = append(d.Related, Place{pos, fmt.Sprintf(format, args...)})
	return d
}

// WithHint sets the hint and returns d.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// Error returns one line that stands alone, and the details indented below it.
func (d *Diagnostic) Error() string {
	lines := []string{located(d.Pos, d.Message)}
	if d.Excerpt.Text != "" {
		lines = append(lines, d.Excerpt.Text, strings.Repeat(" ", d.Excerpt.Caret)+"^")
	}
	for _, place := range d.Related {
		lines = append(lines, located(place.Pos, place.Message))
	}
	if d.Hint != "" {
		lines = append(lines, "hint: "+printable(d.Hint))
	}
	return strings.Join(lines, "\n\t")
}

func located(pos ir.Pos, message string) string {
	switch {
	case pos.Line > 0:
		message = pos.String() + ": " + message
	case pos.File != "":
		message = pos.File + ": " + message
	}
	return printable(message)
}

// List is an error made of diagnostics.
type List []*Diagnostic

// Sorted returns l without repeats, by position. Files keep the order in which
// they first occur.
func (l List) Sorted() List {
	rank := map[string]int{}
	for _, d := range l {
		if _, seen := rank[d.Pos.File]; !seen {
			rank[d.Pos.File] = len(rank)
		}
	}
	seen := map[Place]bool{}
	var sorted List
	for _, d := range l {
		if key := (Place{d.Pos, d.Message}); !seen[key] {
			seen[key] = true
			sorted = append(sorted, d)
		}
	}
	slices.SortStableFunc(sorted, func(a, b *Diagnostic) int {
		return cmp.Or(rank[a.Pos.File]-rank[b.Pos.File], a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col)
	})
	return sorted
}

// Error prints the first diagnostics in order, with no final newline.
func (l List) Error() string {
	sorted := l.Sorted()
	var parts []string
	for _, d := range sorted[:min(len(sorted), maxPrinted)] {
		parts = append(parts, d.Error())
	}
	if rest := len(sorted) - maxPrinted; rest > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(parts, "\n")
}

// Err returns l, or nil if l is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}
