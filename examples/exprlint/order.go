package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// racesWithEffect reports whether a call or receive beside an expression could
// change what it reads. Go does not say which of the two comes first, and the
// compiler's choice follows the form: beside a later f(), it reads p && q before
// the call but a plain p after it.
func (r *reader) racesWithEffect(at inspector.Cursor, n *node) bool {
	return r.hasEffectBeside(at) && slices.ContainsFunc(n.variables(), func(o *operand) bool { return !r.private(at, o.syntax) })
}

// hasEffectBeside looks through the other expressions of the same statement.
// A call that contains the expression does not count, since it runs afterwards.
func (r *reader) hasEffectBeside(at inspector.Cursor) bool {
	for ; ; at = at.Parent() {
		if _, ok := at.Node().(ast.Expr); !ok {
			return false
		}
		for other := range at.Parent().Children() {
			if e, ok := other.Node().(ast.Expr); ok && other != at && r.hasEffect(e) {
				return true
			}
		}
	}
}

func (r *reader) hasEffect(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.CallExpr:
			found = found || !r.info.Types[n.Fun].IsType() && !r.safe(n)
		}
		return !found
	})
	return found
}

// private reports whether e is a variable that only its own function can change:
// no other function names it, and it has its address taken neither by & nor by a method.
func (r *reader) private(at inspector.Cursor, e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	variable, ok := r.info.Uses[name].(*types.Var)
	function := functionOf(at)
	if !ok || function.Node() == nil || variable.Pos() < function.Node().Pos() || variable.Pos() >= function.Node().End() {
		return false
	}
	for use := range function.Preorder((*ast.Ident)(nil)) {
		if r.info.Uses[use.Node().(*ast.Ident)] == variable && (functionOf(use) != function || mayTakeAddress(use)) {
			return false
		}
	}
	return true
}

// functionOf returns the innermost function around a node, or else the root.
func functionOf(at inspector.Cursor) inspector.Cursor {
	for function := range at.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return function
	}
	return at.Inspector().Root()
}

func mayTakeAddress(use inspector.Cursor) bool {
	switch parent := use.Parent().Node().(type) {
	case *ast.ParenExpr:
		return mayTakeAddress(use.Parent())
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SelectorExpr:
		return true
	}
	return false
}
