// Package userpkg reads the hand-written half of the Go package that generated
// code joins: its name, its sorts, its primitives and the names it has taken. The
// generated half may be missing or stale.
package userpkg

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/outdir"
)

// Package is the hand-written Go files of one folder.
type Package struct {
	dir       string
	fset      *token.FileSet
	files     []*file // that the go command builds
	excluded  []*file // the others
	generated string  // the package clause of the generated files, if any
}

type file struct {
	path   string
	source []byte
	syntax *ast.File // partial if err is set
	err    error
	test   bool
}

// Read parses the Go files in dir, which need not exist.
func Read(ctx context.Context, dir string) (*Package, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	p := &Package{dir: dir, fset: token.NewFileSet()}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		f := &file{path: filepath.Join(dir, name), test: strings.HasSuffix(name, "_test.go")}
		if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
			continue // a folder, or a link to one
		}
		if f.source, err = os.ReadFile(f.path); err != nil {
			return nil, err
		}
		if outdir.IsGenerated(name, f.source) {
			if clause, err := parser.ParseFile(p.fset, f.path, f.source, parser.PackageClauseOnly); err == nil && !f.test && IsName(clause.Name.Name) {
				p.generated = clause.Name.Name
			}
			continue
		}
		f.syntax, f.err = parser.ParseFile(p.fset, f.path, f.source, parser.ParseComments|parser.SkipObjectResolution)
		p.files = append(p.files, f)
	}
	return p, p.choose(ctx)
}

// Name returns the name for the generated package: requested if it is not
// empty, or else what the folder's Go files say, or else the folder's name.
func (p *Package) Name(requested string) (string, error) {
	var fromTests string
	for _, f := range p.files {
		switch name := f.syntax.Name.Name; {
		case name == "":
		case f.test:
			fromTests = strings.TrimSuffix(name, "_test")
		case requested != "" && requested != name:
			return "", diag.List{diag.New(p.position(f, f.syntax.Name.Pos()), "this folder holds package %s, but -pkg is %s", name, requested)}
		default:
			return name, nil
		}
	}
	for _, name := range []string{requested, fromTests, p.excludedName(), p.generated} {
		if name != "" {
			return name, nil
		}
	}
	dir, err := filepath.Abs(p.dir)
	return nameOfFolder(filepath.Base(dir)), err
}

// excludedName returns the package of the files that another build would take, such as one tagged generate.
func (p *Package) excludedName() string {
	for _, f := range p.excluded {
		if name := f.syntax.Name.Name; name != "" && !f.test && !f.standsAlone() {
			return name
		}
	}
	return ""
}

// IsName reports whether a package can be called name.
func IsName(name string) bool {
	return token.IsIdentifier(name) && name != "_" && name != ignoredName
}

func nameOfFolder(folder string) string {
	name := strings.Map(func(r rune) rune {
		if token.IsIdentifier("a" + string(r)) {
			return r
		}
		return -1
	}, strings.ToLower(folder))
	if !IsName(name) {
		return "rules"
	}
	return name
}

// position counts columns in characters, as positions in rule files do.
func (p *Package) position(f *file, pos token.Pos) ir.Pos {
	return f.at(p.fset.PositionFor(pos, false))
}

func (f *file) at(position token.Position) ir.Pos {
	before := f.source[:min(position.Offset, len(f.source))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return ir.Pos{File: f.path, Line: position.Line, Col: utf8.RuneCount(line) + 1}
}
