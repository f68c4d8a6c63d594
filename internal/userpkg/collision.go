package userpkg

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
)

// Collisions returns an error for each hand-written name that would keep the
// package from compiling beside the generated files, which are by name.
func (p *Package) Collisions(ctx context.Context, generated map[string][]byte) error {
	if len(p.files) == 0 {
		return nil
	}
	markers, _ := p.Markers()
	primitives := map[string]bool{}
	for _, marker := range markers {
		primitives[marker.Func] = primitives[marker.Func] || marker.function != nil && marker.function.Recv == nil
	}
	// By package name, since an external test is a package of its own.
	claimed := map[string]claims{}
	for _, name := range slices.Sorted(maps.Keys(generated)) {
		syntax, err := parser.ParseFile(token.NewFileSet(), name, generated[name], parser.SkipObjectResolution)
		if err != nil {
			return fmt.Errorf("the generated code is malformed: %w", err)
		}
		if claimed[syntax.Name.Name] == nil {
			claimed[syntax.Name.Name] = claims{}
		}
		claimed[syntax.Name.Name].add(name, syntax, primitives)
	}

	var problems diag.List
	dotImports := p.dotImports(ctx)
	for _, f := range p.files {
		taken := claimed[f.syntax.Name.Name]
		report := func(name string, at *ast.Ident) {
			problems = append(problems, diag.New(p.position(f, at.Pos()), "%s collides with %s", name, taken[name].what).
				WithHint("rename it"))
		}
		for name, at := range declarations(f.syntax) {
			if _, found := taken[name]; found {
				report(name, at)
			}
		}
		for _, spec := range f.syntax.Imports {
			if spec.Name != nil && taken[spec.Name.Name].declared {
				report(spec.Name.Name, spec.Name)
			}
			if isDot(spec) {
				problems = append(problems, p.dotCollisions(f, spec, dotImports[importPath(spec)], claimed)...)
			}
		}
	}
	return problems.Sorted().Err()
}

// dotCollisions returns the errors of one dot import, given the claims of each package.
func (p *Package) dotCollisions(f *file, spec *ast.ImportSpec, imported dotImport, claimed map[string]claims) diag.List {
	var problems diag.List
	report := func(name string, with claim) {
		problems = append(problems, diag.New(p.position(f, spec.Pos()), "%s, from the dot import of %s, collides with %s", name, spec.Path.Value, with.what).
			WithHint("import the package by name"))
	}
	own := f.syntax.Name.Name
	if !imported.self {
		for _, name := range imported.names {
			if with := claimed[own][name]; with.declared {
				report(name, with)
			}
		}
		return problems
	}
	// Here it is the generated names that are imported.
	generated := claimed[strings.TrimSuffix(own, "_test")]
	for _, other := range p.files {
		for name := range declarations(other.syntax) {
			if other.syntax.Name.Name == own && importable(name) && generated[name].declared {
				report(name, claim{what: "a declaration in " + other.path})
			}
		}
	}
	return problems
}

// claims holds the names that generated code needs for itself. Methods and
// fields are written Type.Name.
type claims map[string]claim

type claim struct {
	what     string
	declared bool // at package level
}

func (c claims) add(file string, syntax *ast.File, primitives map[string]bool) {
	for name := range declarations(syntax) {
		c[name] = claim{"a declaration in the generated " + file, true}
	}
	for _, spec := range syntax.Imports {
		if name := importName(spec); name != "_" {
			c[name] = claim{what: "the import of " + spec.Path.Value + " in the generated " + file}
		}
	}
	for _, decl := range syntax.Decls {
		used, called, local := namesIn(decl)
		function, isFunction := decl.(*ast.FuncDecl)
		isAPI := isFunction && function.Name.IsExported() // which calls no primitive itself
		for name := range used {
			switch {
			case primitives[name] && called[name] && local[name] && !isAPI:
				c[name] = claim{what: "a local name in the generated " + file + ", which would hide the primitive"}
			case !local[name] && types.Universe.Lookup(name) != nil:
				c[name] = claim{what: "Go's own " + name + ", which the generated " + file + " uses"}
			}
		}
	}
}

// importName relies on generated files naming any import whose package is not
// called as its path suggests.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(strings.TrimSuffix(importPath(spec), "/v2"))
}

// declarations returns a file's package-level names, methods and struct fields.
func declarations(syntax *ast.File) map[string]*ast.Ident {
	names := map[string]*ast.Ident{}
	add := func(prefix string, idents ...*ast.Ident) {
		for _, ident := range idents {
			if name := prefix + ident.Name; ident.Name != "_" && name != "init" {
				names[name] = ident
			}
		}
	}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			add(receiverPrefix(decl), decl.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.ValueSpec:
					add("", spec.Names...)
				case *ast.TypeSpec:
					add("", spec.Name)
					if structure, ok := spec.Type.(*ast.StructType); ok {
						for _, field := range structure.Fields.List {
							add(spec.Name.Name+".", field.Names...)
						}
					}
				}
			}
		}
	}
	return names
}

func receiverPrefix(function *ast.FuncDecl) string {
	if function.Recv.NumFields() == 0 {
		return ""
	}
	receiver, _, _ := strings.Cut(types.ExprString(function.Recv.List[0].Type), "[")
	return strings.Trim(receiver, "(*)") + "."
}

// namesIn returns the names that a declaration uses other than as selectors,
// those that it calls, and those that it declares for itself.
func namesIn(decl ast.Decl) (used, called, local map[string]bool) {
	used, called, local = map[string]bool{}, map[string]bool{}, map[string]bool{}
	declare := func(exprs ...ast.Expr) {
		for _, expr := range exprs {
			if ident, ok := expr.(*ast.Ident); ok {
				local[ident.Name] = true
			}
		}
	}
	selectors := map[*ast.Ident]bool{}
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selectors[node.Sel] = true
		case *ast.CallExpr:
			if ident, ok := node.Fun.(*ast.Ident); ok {
				called[ident.Name] = true
			}
		case *ast.Ident:
			if !selectors[node] {
				used[node.Name] = true
			}
		case *ast.Field:
			for _, name := range node.Names {
				declare(name)
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				declare(name)
			}
		case *ast.AssignStmt:
			if node.Tok == token.DEFINE {
				declare(node.Lhs...)
			}
		case *ast.RangeStmt:
			declare(node.Key, node.Value)
		}
	}
	return used, called, local
}
