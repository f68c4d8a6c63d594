package userpkg

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// StandAlone is the hand-written files as a package main that needs no typed API. What does
// not compile without that is blanked out, so that all the rest keeps its position.
type StandAlone struct {
	Files map[string][]byte // by name
	// Portable means that they compile in any folder: they import only the standard library, and embed nothing.
	Portable bool

	origin *Package
}

// Collisions is [Package.Collisions] for what is left.
func (s *StandAlone) Collisions(ctx context.Context, generated map[string][]byte) error {
	left := &Package{dir: s.origin.dir, fset: token.NewFileSet()}
	for _, original := range s.origin.built() {
		f := &file{path: original.path, source: s.Files[filepath.Base(original.path)]}
		f.syntax, f.err = parser.ParseFile(left.fset, f.path, f.source, parser.ParseComments|parser.SkipObjectResolution)
		left.files = append(left.files, f)
	}
	return left.Collisions(ctx, generated)
}

// unit is a declaration that can be left out by itself.
type unit struct {
	ast.Node
	fault string  // why it is left out, or ""
	users []*unit // that mention what it declares
}

// StandAlone returns the package without its generated half. It is an error if a
// declaration at one of the needed positions cannot do without that.
func (p *Package) StandAlone(ctx context.Context, m *Marked, needed []ir.Pos) (*StandAlone, error) {
	for _, f := range p.built() {
		if i := slices.IndexFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" }); i >= 0 {
			return nil, diag.List{diag.New(p.position(f, f.syntax.Imports[i].Pos()), "a stand-alone executable is built without cgo").
				WithHint(`set CGO_ENABLED=0 to leave this file out, or use "joingen generate"`)}
		}
	}
	units := m.units()
	markers, _ := p.Markers()
	alone := &StandAlone{Files: map[string][]byte{}, origin: p}
	var problems diag.List
	var imports []string
	for _, f := range p.built() {
		name := filepath.Base(f.path)
		i := slices.IndexFunc(m.checked.Syntax, func(syntax *ast.File) bool {
			return filepath.Base(m.checked.Fset.File(syntax.FileStart).Name()) == name
		})
		if i < 0 {
			return nil, fmt.Errorf("the go command cannot read %s", f.path)
		}
		syntax := m.checked.Syntax[i]
		for _, marker := range markers {
			if marker.Pos.File != f.path || !slices.Contains(needed, marker.Pos) {
				continue
			}
			if u := unitAt(units, syntax.FileStart+marker.ident.Pos()-f.syntax.FileStart); u != nil && u.fault != "" {
				problems = append(problems, diag.New(marker.Pos, "%s does not compile by itself: %s", marker.Func, u.fault).
					WithHint("a stand-alone executable has none of the generated API"))
			}
		}
		source, imported := m.blanked(f.source, syntax, units)
		alone.Files[name], imports = source, append(imports, imported...)
	}
	alone.Portable = !slices.Contains(imports, "embed") && p.areStandard(ctx, imports)
	return alone, problems.Err()
}

// areStandard asks the go command, since the path of a module need not have a dot.
func (p *Package) areStandard(ctx context.Context, imports []string) bool {
	if len(imports) == 0 {
		return true
	}
	loaded, err := packages.Load(p.config(ctx, packages.NeedModule), imports...)
	return err == nil && !slices.ContainsFunc(loaded, func(imported *packages.Package) bool { return imported.Module != nil })
}

// units returns the package's declarations in order of position, and finds those that must go.
func (m *Marked) units() (units []*unit) {
	for _, syntax := range m.checked.Syntax {
		for _, decl := range syntax.Decls {
			general, ok := decl.(*ast.GenDecl)
			if !ok || !general.Lparen.IsValid() || general.Tok == token.CONST { // whose specs depend on their places
				units = append(units, &unit{Node: decl})
				continue
			}
			for _, spec := range general.Specs {
				units = append(units, &unit{Node: spec})
			}
		}
	}
	slices.SortFunc(units, func(a, b *unit) int { return cmp.Compare(a.Pos(), b.Pos()) })
	for ident, object := range m.checked.TypesInfo.Uses {
		if user, used := unitAt(units, ident.Pos()), unitAt(units, object.Pos()); user != nil && used != nil && object.Pkg() == m.checked.Types {
			used.users = append(used.users, user)
		}
	}
	for _, problem := range m.checked.TypeErrors {
		unitAt(units, problem.Pos).drop(problem.Msg)
	}
	for _, name := range []string{"main", "Main"} {
		if object := m.checked.Types.Scope().Lookup(name); object != nil {
			unitAt(units, object.Pos()).drop("the executable has a " + name + " of its own")
		}
	}
	return units
}

func unitAt(units []*unit, pos token.Pos) *unit {
	i, _ := slices.BinarySearchFunc(units, pos, func(u *unit, pos token.Pos) int { return cmp.Compare(u.End(), pos+1) })
	if i == len(units) || pos < units[i].Pos() {
		return nil
	}
	return units[i]
}

func (u *unit) drop(fault string) {
	if u != nil && u.fault == "" {
		u.fault = fault
		for _, user := range u.users {
			user.drop(fault)
		}
	}
}

// blanked returns a file without the units that must go and the imports that only they use. It lists the other imports.
func (m *Marked) blanked(source []byte, syntax *ast.File, units []*unit) (_ []byte, imports []string) {
	source = slices.Clone(source)
	blank := func(from, to token.Pos) {
		for i := from - syntax.FileStart; i < to-syntax.FileStart; i++ {
			if source[i] != '\n' {
				source[i] = ' '
			}
		}
	}
	var kept []*unit
	for _, u := range units {
		switch {
		case u.Pos() < syntax.FileStart || u.Pos() >= syntax.FileEnd:
		case u.fault == "":
			kept = append(kept, u)
		default:
			blank(startOf(u.Node), u.End())
		}
	}
	mentioned := m.mentionedBy(kept)
	for _, spec := range syntax.Imports {
		name, path := m.checked.TypesInfo.PkgNameOf(spec), importPath(spec)
		if u := unitAt(units, spec.Pos()); name != nil && (name.Name() == "_" || mentioned[name] || isDot(spec) && mentioned[name.Imported()]) {
			imports = append(imports, path)
		} else {
			blank(u.Pos(), u.End())
		}
	}
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			// The files have been chosen, perhaps by tags that the executable's build lacks.
			if comment.Pos() < syntax.Package && (constraint.IsGoBuild(comment.Text) || constraint.IsPlusBuild(comment.Text)) {
				blank(comment.Pos(), comment.End())
			}
		}
	}
	return slices.Concat(source[:syntax.Name.Pos()-syntax.FileStart], []byte("main"), source[syntax.Name.End()-syntax.FileStart:]), imports
}

// startOf includes a declaration's comment, since a directive in it would otherwise apply to the next one.
func startOf(node ast.Node) token.Pos {
	var doc *ast.CommentGroup
	switch node := node.(type) {
	case *ast.FuncDecl:
		doc = node.Doc
	case *ast.GenDecl:
		doc = node.Doc
	case *ast.ValueSpec:
		doc = node.Doc
	}
	if doc != nil {
		return doc.Pos()
	}
	return node.Pos()
}

// mentionedBy returns the names of imports that the units use, and the packages whose names they use unqualified.
func (m *Marked) mentionedBy(units []*unit) map[fmt.Stringer]bool {
	mentioned, selected := map[fmt.Stringer]bool{}, map[*ast.Ident]bool{}
	for _, u := range units {
		for node := range ast.Preorder(u.Node) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				selected[node.Sel] = true
			case *ast.Ident:
				switch object := m.checked.TypesInfo.Uses[node].(type) {
				case nil:
				case *types.PkgName:
					mentioned[object] = true
				default:
					mentioned[object.Pkg()] = mentioned[object.Pkg()] || !selected[node] && object.Parent() != nil
				}
			}
		}
	}
	return mentioned
}
