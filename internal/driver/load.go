// Package driver joins the passes into what the joingen command does: load a
// program with its Go primitives, generate a package, build an executable.
package driver

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/userpkg"
	"github.com/joingen/joingen/lang"
)

// target is a checked program and the Go package that it would join.
type target struct {
	files   []string
	dir     string
	sources *sources
	pkg     *userpkg.Package
	marked  *userpkg.Marked
	program *ir.Program
}

func load(ctx context.Context, sources *sources, files []string, dir string) (*target, error) {
	return loadWith(ctx, sources, files, dir, lang.Options{ReadFile: sources.read})
}

// loadWith adds to the options what the package in dir has marked.
func loadWith(ctx context.Context, sources *sources, files []string, dir string, options lang.Options) (*target, error) {
	t := &target{files: files, dir: dir, sources: sources}
	var err error
	if t.pkg, err = userpkg.Read(ctx, dir); err != nil {
		return nil, err
	}
	if t.marked, err = t.pkg.Marked(ctx); err != nil {
		return nil, err
	}
	options.Hosts, options.Types = t.marked.Hosts, t.marked.Types
	t.program, err = lang.Load(files, options)
	if problems := (diag.List{}); errors.As(err, &problems) {
		explainExcluded(t.pkg.ExcludedMarkers(), problems)
		err = append(t.pkg.StrayMarks(), problems...) // by themselves they are only comments
	}
	if len(t.marked.Rejected) > 0 {
		return nil, explainRejected(t.marked.Rejected, err)
	}
	return t, err
}

// explainRejected reports each unfit declaration together with its first use,
// which the checker, not knowing it, has refused in loadErr.
func explainRejected(rejected []userpkg.Rejected, loadErr error) error {
	var problems, others diag.List
	errors.As(loadErr, &others)
	others = others.Sorted()
	explained := map[*diag.Diagnostic]bool{}
	for _, r := range rejected {
		problem := diag.New(r.Pos, "%s cannot be the %s %s: %s", r.Func, r.Role(), r.Name, r.Reason)
		for _, other := range others {
			if concerns(other, r.Name) {
				if explained[other] = true; len(problem.Related) == 0 {
					problem.Relate(other.Pos, "%s is used here", r.Name)
				}
			}
		}
		problems = append(problems, problem)
	}
	return append(problems, slices.DeleteFunc(others, func(d *diag.Diagnostic) bool { return explained[d] })...)
}

// concerns reports whether d points at a call of name, or at the name in it.
func concerns(d *diag.Diagnostic, name string) bool {
	line := []rune(d.Excerpt.Text)
	words := strings.FieldsFunc(string(line[min(d.Excerpt.Caret, len(line)):]), func(r rune) bool {
		return strings.ContainsRune(`() ";`, r)
	})
	if len(words) > 1 && words[0] == "unstable-fn" {
		words = words[1:]
	}
	return len(words) > 0 && words[0] == name
}

// calledAt returns the marked function at whose call d points, or nil.
func calledAt(d *diag.Diagnostic, markers []userpkg.Marker) *userpkg.Marker {
	for i := range markers {
		if concerns(d, markers[i].Name) {
			return &markers[i]
		}
	}
	return nil
}

// explainExcluded adds to the errors at calls of primitives whose files are not built.
func explainExcluded(excluded []userpkg.Marker, problems diag.List) {
	for _, problem := range problems {
		if marker := calledAt(problem, excluded); marker != nil {
			problem.Relate(marker.Pos, "%s is declared here, in a file that this build leaves out", marker.Func).
				WithHint("if it needs a build tag, set GOFLAGS=-tags=TAG")
		}
	}
}

func byName(files []gen.File) map[string][]byte {
	named := map[string][]byte{}
	for _, file := range files {
		named[file.Name] = file.Data
	}
	return named
}
