// Package build makes the SSA of the package under analysis. The analyzer buildssa would do
// that too, but it has only one form, and a driver keeps its result for every package to the end.
package build

import (
	"go/ast"
	"go/types"
	"runtime"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// turns bounds the packages whose SSA is in memory. A driver starts all that it can at once.
var turns = make(chan struct{}, runtime.GOMAXPROCS(0))

// Form says what to build. That takes longer than any check.
type Form struct {
	Mode ssa.BuilderMode
	// Skips, if set, says which functions need no body.
	Skips func(*types.Info, *ast.FuncDecl) bool
}

// Run returns an analyzer's Run, which gives check the package's functions, its initialiser and its function literals.
func Run(form Form, check func(*analysis.Pass, []*ssa.Function) error) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		turns <- struct{}{}
		defer func() { <-turns }()
		return nil, check(pass, functions(pass, form))
	}
}

func functions(pass *analysis.Pass, form Form) []*ssa.Function {
	program := ssa.NewProgram(pass.Fset, form.Mode)
	for _, imported := range pass.Pkg.Imports() {
		program.CreatePackage(imported, nil, nil, true)
	}
	info := *pass.TypesInfo
	info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(init *types.Initializer) bool { return isTable(&info, init.Rhs) })
	pkg := program.CreatePackage(pass.Pkg, form.files(pass), &info, false)
	pkg.Build()
	all := []*ssa.Function{pkg.Func("init")}
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				all = append(all, program.FuncValue(pass.TypesInfo.Defs[decl.Name].(*types.Func)))
			}
		}
	}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].AnonFuncs...)
	}
	return all
}

// files copies what it changes, since other analyzers share the syntax.
func (form Form) files(pass *analysis.Pass) (files []*ast.File) {
	for _, original := range pass.Files {
		file := *original
		file.Decls = slices.Clone(file.Decls)
		for i, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && form.Skips != nil && form.Skips(pass.TypesInfo, decl) {
				bare := *decl
				bare.Body, file.Decls[i] = nil, &bare
			}
		}
		files = append(files, &file)
	}
	return files
}

// isTable reports whether an initialiser is constant data. No check looks at that, and it is much of some packages.
func isTable(info *types.Info, value ast.Expr) bool {
	for n := range ast.Preorder(value) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.Ident:
			switch object := info.Uses[n].(type) {
			case *types.Func:
				return false
			case *types.Var:
				if !object.IsField() {
					return false
				}
			}
		}
	}
	return true
}
