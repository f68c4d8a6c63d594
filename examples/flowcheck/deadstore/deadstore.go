// Package deadstore is an analyzer that finds assignments to local variables whose values are never used.
package deadstore

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/joingen/joingen/examples/flowcheck/deadstore/liveness"
	"github.com/joingen/joingen/examples/flowcheck/internal/build"
)

// Analyzer reports each dead store.
var Analyzer = &analysis.Analyzer{
	Name: "deadstore",
	Doc:  "find assignments whose values are never used",
	Run:  build.Run(build.Form{Mode: ssa.NaiveForm, Skips: neverReassigns}, check), // the mode that keeps the loads and stores of local variables
}

// neverReassigns finds the functions that can have no dead store, since Go refuses a variable that is set once and not used.
func neverReassigns(info *types.Info, function *ast.FuncDecl) bool {
	for n := range ast.Preorder(function) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.RangeStmt:
			targets = []ast.Expr{n.Key, n.Value}
		}
		for _, target := range targets {
			if name, ok := ast.Unparen(target).(*ast.Ident); ok && info.Uses[name] != nil {
				return false
			}
		}
	}
	return true
}

// finder turns the functions of a package into facts.
type finder struct {
	graph     *liveness.Graph
	declared  map[token.Pos]bool   // where the source names a variable
	variables map[*ssa.Alloc]int64 // those that it names
	stores    map[int64]*ssa.Store // that are worth reporting, by point
	numbers   int64
}

func check(pass *analysis.Pass, functions []*ssa.Function) error {
	f := &finder{graph: liveness.New(), declared: map[token.Pos]bool{}, variables: map[*ssa.Alloc]int64{}, stores: map[int64]*ssa.Store{}}
	for name, object := range pass.TypesInfo.Defs {
		if _, isVariable := object.(*types.Var); isVariable && name.Name != "_" {
			f.declared[name.Pos()] = true
		}
	}
	for _, function := range functions {
		f.addFunction(function)
	}
	if _, err := f.graph.Run(context.Background(), liveness.Saturate(liveness.DefaultRules), liveness.Limits{}); err != nil {
		return err
	}
	generated := map[*token.File]bool{}
	for _, file := range pass.Files {
		generated[pass.Fset.File(file.FileStart)] = ast.IsGenerated(file)
	}
	for _, point := range slices.Sorted(f.graph.DeadStores()) {
		if store := f.stores[point]; store != nil && !generated[pass.Fset.File(store.Pos())] {
			pass.Reportf(store.Pos(), "this value of %s is never used", store.Addr.(*ssa.Alloc).Comment)
		}
	}
	return nil
}

// number returns the first of n unused numbers.
func (f *finder) number(n int) int64 {
	f.numbers += int64(n)
	return f.numbers - int64(n)
}

func (f *finder) addFunction(function *ssa.Function) {
	first := f.number(len(function.Blocks))
	for _, b := range function.DomPreorder() { // so that a variable comes before its uses
		block := first + int64(b.Index)
		for _, next := range b.Succs {
			f.graph.JumpTable().Insert(block, first+int64(next.Index))
		}
		for _, instruction := range b.Instrs {
			f.addInstruction(instruction, block)
		}
	}
}

func (f *finder) addInstruction(instruction ssa.Instruction, block int64) {
	point := f.number(1)
	switch in := instruction.(type) {
	case *ssa.Alloc:
		if f.declared[in.Pos()] {
			f.variables[in] = point
			f.graph.StoreTable().Insert(point, block, point) // of the zero value, each time round a loop
			if slices.ContainsFunc(*in.Referrers(), func(user ssa.Instruction) bool { return hidesReads(user, in) }) {
				f.graph.EscapesTable().Insert(point)
			}
		}
	case *ssa.UnOp:
		if variable, ok := f.variableAt(in.X); ok {
			f.graph.LoadTable().Insert(point, block, variable)
		}
	case *ssa.Store:
		if variable, ok := f.variableAt(in.Addr); ok {
			if f.graph.StoreTable().Insert(point, block, variable); isWorthReporting(in) {
				f.stores[point] = in
			}
		}
	}
}

func (f *finder) variableAt(address ssa.Value) (int64, bool) {
	alloc, _ := address.(*ssa.Alloc)
	variable, ok := f.variables[alloc]
	return variable, ok
}

// hidesReads reports whether a use of a variable's address is more than a load or a store in plain sight.
func hidesReads(user ssa.Instruction, variable *ssa.Alloc) bool {
	switch user := user.(type) {
	case *ssa.UnOp:
		return user.Block() == user.Parent().Recover // which a panic can reach from anywhere
	case *ssa.Store:
		return user.Val == variable
	}
	return true
}

// isWorthReporting leaves out the stores that the source does not spell, and those
// of a zero value, which is how people declare a variable or let go of memory.
func isWorthReporting(store *ssa.Store) bool {
	switch value := store.Val.(type) {
	case *ssa.Parameter:
		return false
	case *ssa.Const:
		if value.Value == nil || slices.Contains([]string{"0", `""`, "false"}, value.Value.ExactString()) {
			return false
		}
	}
	return store.Pos().IsValid()
}
