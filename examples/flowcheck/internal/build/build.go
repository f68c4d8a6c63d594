// Package build makes the SSA of the package under analysis. The analyzer buildssa would do
// that too, but it has only one form, and a driver keeps its result for every package to the end.
package build

import (
	"go/ast"
	"go/types"
	"runtime"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// turns bounds the packages whose SSA is in memory. A driver starts all that it can at once.
var turns = make(chan struct{}, runtime.GOMAXPROCS(0))

// Run returns an analyzer's Run, which gives check the package's functions, its initialiser and its function literals.
func Run(mode ssa.BuilderMode, check func(*analysis.Pass, []*ssa.Function) error) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		turns <- struct{}{}
		defer func() { <-turns }()
		return nil, check(pass, functions(pass, mode))
	}
}

func functions(pass *analysis.Pass, mode ssa.BuilderMode) []*ssa.Function {
	program := ssa.NewProgram(pass.Fset, mode)
	for _, imported := range pass.Pkg.Imports() {
		program.CreatePackage(imported, nil, nil, true)
	}
	pkg := program.CreatePackage(pass.Pkg, pass.Files, pass.TypesInfo, false)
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
