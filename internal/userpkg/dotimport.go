package userpkg

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// dotImport is a package whose exported names a file takes into its own scope.
type dotImport struct {
	names []string
	self  bool // it is the user's package, which an external test imports
}

// dotImports returns the packages that are imported with a dot, by path. One
// that cannot be found is left out, for the compiler to report.
func (p *Package) dotImports(ctx context.Context) map[string]dotImport {
	paths := map[string]bool{}
	for _, f := range p.files {
		for _, spec := range f.syntax.Imports {
			if isDot(spec) {
				paths[importPath(spec)] = true
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	loaded, _ := packages.Load(p.config(ctx, packages.NeedFiles), slices.Sorted(maps.Keys(paths))...)
	here, _ := os.Stat(p.dir)
	imports := map[string]dotImport{}
	for _, pkg := range loaded {
		there, _ := os.Stat(pkg.Dir)
		imports[pkg.PkgPath] = dotImport{exportedNames(pkg.GoFiles), os.SameFile(here, there)}
	}
	return imports
}

func exportedNames(paths []string) []string {
	var names []string
	for _, path := range paths {
		if syntax, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution); syntax != nil {
			names = slices.AppendSeq(names, maps.Keys(declarations(syntax)))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return !importable(name) })
}

// importable reports whether a name from declarations comes with a dot import.
func importable(name string) bool { return token.IsExported(name) && !strings.Contains(name, ".") }

func isDot(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "." }

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // empty if malformed
	return path
}
