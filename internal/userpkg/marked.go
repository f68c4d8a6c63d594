package userpkg

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/joingen/joingen/internal/ir"
)

var errNoPackage = errors.New(`the go command finds no package there; "go list" says why`)

// Marked is what a package offers to rules.
type Marked struct {
	Types    []*ir.GoType
	Hosts    []*ir.Host
	Rejected []Rejected

	checked   *packages.Package
	sorts     []types.Type // of Types
	receivers map[string]*ir.Receiver
}

// Rejected is a marked declaration that cannot be what its mark says.
type Rejected struct {
	Marker
	Reason string
}

// Marked reads the marked types and functions. It starts the go command only if
// there are any. Its error may be a diag.List.
func (p *Package) Marked(ctx context.Context) (*Marked, error) {
	m := &Marked{receivers: map[string]*ir.Receiver{}}
	markers, problems := p.Markers()
	if len(markers) == 0 || len(problems) > 0 {
		return m, problems.Err()
	}
	var err error
	if m.checked, err = p.typecheck(ctx); err != nil {
		return nil, fmt.Errorf("cannot read the Go primitives in %s: %w", p.dir, err)
	}
	for _, marker := range markers {
		if marker.mark == sortMark {
			m.reject(marker, m.addType(marker))
		}
	}
	for _, marker := range markers {
		if marker.mark != sortMark {
			m.reject(marker, m.addHost(marker))
		}
	}
	return m, nil
}

func (m *Marked) reject(marker Marker, reason string) {
	if reason != "" {
		m.Rejected = append(m.Rejected, Rejected{marker, reason})
	}
}

// typecheck names the files one by one, which leaves the generated ones out. The type errors that follow from that are ignored.
func (p *Package) typecheck(ctx context.Context) (*packages.Package, error) {
	dir, err := filepath.Abs(p.dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range p.built() {
		paths = append(paths, filepath.Join(dir, filepath.Base(f.path)))
	}
	config := p.config(ctx, packages.NeedImports|packages.NeedSyntax|packages.NeedTypes|packages.NeedTypesInfo)
	config.ParseFile = func(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
		return parser.ParseFile(fset, name, source, parser.SkipObjectResolution|parser.ParseComments)
	}
	loaded, err := packages.Load(config, paths...)
	switch {
	case err != nil:
		return nil, err
	case len(loaded) == 0:
		return nil, errNoPackage
	case len(loaded[0].Syntax) == 0 && len(loaded[0].Errors) > 0:
		return nil, loaded[0].Errors[0]
	}
	return loaded[0], nil
}

// built returns the files that are part of the package itself.
func (p *Package) built() []*file {
	return slices.DeleteFunc(slices.Clone(p.files), func(f *file) bool { return f.test || f.syntax.Name.Name == "" })
}
