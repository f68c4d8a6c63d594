package userpkg

import (
	"bytes"
	"errors"
	"go/ast"
	"go/scanner"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// The comments that mark a declaration.
const (
	primitiveMark = "//joingen:primitive"
	testMark      = "//joingen:test"
	sortMark      = "//joingen:sort"
)

var marks = []string{primitiveMark, testMark, sortMark}

// Marker is a marked function or type, before the type checker has seen it.
type Marker struct {
	Name string // in egglog
	Func string // in Go, also of a type
	Pos  ir.Pos

	mark     string
	function *ast.FuncDecl // nil for a type
	ident    *ast.Ident
}

// Role returns "primitive", "test" or "sort".
func (m *Marker) Role() string { return m.mark[len("//joingen:"):] }

// Markers returns the marked declarations, and an error for each misplaced mark.
func (p *Package) Markers() ([]Marker, diag.List) { return p.markersOf(p.files) }

// ExcludedMarkers returns the marked declarations of the files that this build leaves out.
func (p *Package) ExcludedMarkers() []Marker {
	markers, _ := p.markersOf(p.excluded)
	return markers
}

// StrayMarks returns an error for each comment that starts as a mark does, but is none.
func (p *Package) StrayMarks() (problems diag.List) {
	for _, f := range p.files {
		for _, group := range f.syntax.Comments {
			for _, comment := range group.List {
				if word := strings.Fields(comment.Text)[0]; strings.HasPrefix(word, "//joingen:") && !slices.Contains(marks, word) {
					problems = append(problems, diag.New(p.position(f, comment.Pos()), "%s is not a mark", word).WithHint("the marks are %s", strings.Join(marks, ", ")))
				}
			}
		}
	}
	return problems
}

func (p *Package) markersOf(files []*file) ([]Marker, diag.List) {
	var markers []Marker
	var problems diag.List
	for _, f := range files {
		if !slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(f.source, []byte(mark[len("//"):])) }) {
			continue
		}
		var syntaxErrors scanner.ErrorList
		if errors.As(f.err, &syntaxErrors) {
			problems = append(problems, diag.New(f.at(syntaxErrors[0].Pos), "%s", syntaxErrors[0].Msg))
			continue
		}
		documented := documentedBy(f.syntax)
		for _, group := range f.syntax.Comments {
			for _, comment := range group.List {
				words, m := strings.Fields(comment.Text), documented[group]
				if m.ident != nil && len(words) > 1 && isMark(words[0]+words[1], len(words)-2) {
					problems = append(problems, diag.New(p.position(f, comment.Pos()), "write %s without a space after the slashes", words[0]+words[1]))
				}
				if m.mark = words[0]; !slices.Contains(marks, m.mark) {
					continue
				}
				if problem := misplaced(f, m, words[1:]); problem != "" {
					problems = append(problems, diag.New(p.position(f, comment.Pos()), "%s %s", m.mark, problem))
					continue
				}
				m.Name, m.Func, m.Pos = words[len(words)-1], m.ident.Name, p.position(f, m.ident.Pos())
				if m.mark == sortMark {
					m.Name = m.Func
				}
				markers = append(markers, m)
			}
		}
	}
	return markers, problems
}

// isMark reports whether a word, with so many after it, is a well-formed mark.
func isMark(word string, names int) bool {
	if word == sortMark {
		return names == 0
	}
	return slices.Contains(marks, word) && names == 1
}

// documentedBy returns the top-level function or type that each comment stands above.
func documentedBy(syntax *ast.File) map[*ast.CommentGroup]Marker {
	documented := map[*ast.CommentGroup]Marker{}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			documented[decl.Doc] = Marker{function: decl, ident: decl.Name}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					if documented[spec.Doc] = (Marker{ident: spec.Name}); len(decl.Specs) == 1 {
						documented[decl.Doc] = documented[spec.Doc]
					}
				}
			}
		}
	}
	return documented
}

func misplaced(f *file, m Marker, names []string) string {
	switch isSort := m.mark == sortMark; {
	case isSort && (m.ident == nil || m.function != nil):
		return "must stand directly above a top-level type"
	case !isSort && m.function == nil:
		return "must stand directly above a top-level function"
	case f.test:
		return "cannot stand in a test file, which generated code cannot use"
	case isSort && len(names) > 0:
		return "takes no name: the sort is called as the type is"
	case isSort:
	case len(names) != 1:
		return "must be followed by one name, the one that rules call"
	case strings.ContainsAny(names[0], `()";`):
		return "names " + names[0] + ", which is not an egglog name"
	}
	return ""
}
