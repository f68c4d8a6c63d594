package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// safe reports whether e can be evaluated at any time, any number of times, without a panic or an effect.
func (r *reader) safe(e ast.Expr) bool {
	if r.info.Types[e].Value != nil {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		selection := r.info.Selections[e]
		return selection == nil || selection.Kind() == types.FieldVal && !selection.Indirect() && r.safe(e.X)
	case *ast.UnaryExpr:
		return e.Op != token.ARROW && r.safe(e.X)
	case *ast.BinaryExpr:
		return !r.canPanic(e) && r.safe(e.X) && r.safe(e.Y)
	case *ast.CallExpr:
		return len(e.Args) == 1 && r.safeCall(e.Fun, e.Args[0]) && r.safe(e.Args[0])
	}
	return false
}

func (r *reader) canPanic(e *ast.BinaryExpr) bool {
	x, y := r.info.Types[e.X], r.info.Types[e.Y]
	switch e.Op {
	case token.QUO, token.REM:
		return y.Value == nil
	case token.SHL, token.SHR:
		return y.Value == nil && basicInfo(y.Type)&types.IsUnsigned == 0
	case token.EQL, token.NEQ:
		// An interface, alone or inside a struct or array, may hold what cannot be compared.
		return !x.IsNil() && !y.IsNil() && (basicInfo(x.Type) == 0 || basicInfo(y.Type) == 0)
	}
	return false
}

// safeCall accepts conversions between basic types, and the length of anything but a channel.
func (r *reader) safeCall(function, arg ast.Expr) bool {
	if r.info.Types[function].IsType() {
		return basicInfo(r.info.TypeOf(function)) != 0 && basicInfo(r.info.TypeOf(arg)) != 0
	}
	name, ok := function.(*ast.Ident)
	if !ok || !r.info.Types[function].IsBuiltin() || !slices.Contains([]string{"len", "cap"}, name.Name) {
		return false
	}
	switch r.info.TypeOf(arg).Underlying().(type) {
	case *types.Basic, *types.Slice, *types.Map:
		return true
	}
	return false
}

func basicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

// behavesAlike checks what the rules cannot, since they see only values.
func behavesAlike(before, after *node) bool {
	for _, n := range after.all() {
		// Go evaluates an operator on constants exactly, without wrapping round.
		if len(n.args) > 0 && n.constant() {
			return false
		}
	}
	if !slices.ContainsFunc(before.operands(), func(o *operand) bool { return o.risky }) {
		return true
	}
	// Every operand must still be evaluated once, and in its turn.
	skips := func(n *node) bool { return n.op == token.LAND || n.op == token.LOR }
	return slices.Equal(before.variables(), after.variables()) &&
		!slices.ContainsFunc(before.all(), skips) && !slices.ContainsFunc(after.all(), skips)
}
