package userpkg

import (
	"bytes"
	"errors"
	"go/ast"
	"go/scanner"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

const directive = "//joingen:primitive"

// Marker is a function marked as a primitive, before its signature is read.
type Marker struct {
	Name string // in egglog
	Func string // in Go
	Pos  ir.Pos

	decl *ast.FuncDecl
}

// Markers returns the marked functions, and an error for each misplaced mark.
func (p *Package) Markers() ([]Marker, diag.List) { return p.markersOf(p.files) }

// ExcludedMarkers returns the marked functions of the files that this build leaves out.
func (p *Package) ExcludedMarkers() []Marker {
	markers, _ := p.markersOf(p.excluded)
	return markers
}

func (p *Package) markersOf(files []*file) ([]Marker, diag.List) {
	var markers []Marker
	var problems diag.List
	for _, f := range files {
		if !bytes.Contains(f.source, []byte(directive[len("//"):])) {
			continue
		}
		var syntaxErrors scanner.ErrorList
		if errors.As(f.err, &syntaxErrors) {
			problems = append(problems, diag.New(f.at(syntaxErrors[0].Pos), "%s", syntaxErrors[0].Msg))
			continue
		}
		documented := map[*ast.CommentGroup]*ast.FuncDecl{}
		for _, decl := range f.syntax.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				documented[function.Doc] = function
			}
		}
		for _, group := range f.syntax.Comments {
			for _, comment := range group.List {
				words := strings.Fields(comment.Text)
				function := documented[group]
				if function != nil && len(words) == 3 && words[0]+words[1] == directive {
					problems = append(problems, diag.New(p.position(f, comment.Pos()), "write %s without a space after the slashes", directive))
				}
				if words[0] != directive {
					continue
				}
				if problem := misplaced(f, function, words[1:]); problem != "" {
					problems = append(problems, diag.New(p.position(f, comment.Pos()), "%s %s", directive, problem))
					continue
				}
				markers = append(markers, Marker{words[1], function.Name.Name, p.position(f, function.Name.Pos()), function})
			}
		}
	}
	return markers, problems
}

func misplaced(f *file, function *ast.FuncDecl, names []string) string {
	switch {
	case function == nil:
		return "must stand directly above a top-level function"
	case f.test:
		return "cannot stand in a test file, which generated code cannot call"
	case len(names) != 1:
		return "must be followed by one name, the one that rules call"
	case strings.ContainsAny(names[0], `()";`):
		return "names " + names[0] + ", which is not an egglog name"
	}
	return ""
}
