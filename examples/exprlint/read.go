package main

import (
	"go/ast"
	"go/constant"
	"go/printer"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/joingen/joingen/examples/exprlint/laws"
)

// maxNodes bounds the size of an expression. The parts of a larger one are tried separately.
const maxNodes = 40

// A reader turns one Go expression into nodes.
type reader struct {
	info     *types.Info
	fset     *token.FileSet
	types    []types.Type
	operands []*operand
	nodes    int
}

// read returns nil unless e is a small expression with an operator that the rules know.
func (r *reader) read(e ast.Expr) *node {
	if _, ok := r.kindOf(e); !ok || len(r.argsOf(e)) == 0 {
		return nil
	}
	if n := r.node(e); r.nodes <= maxNodes {
		return n
	}
	return nil
}

func (r *reader) node(e ast.Expr) *node {
	e = ast.Unparen(e)
	n := &node{}
	if r.nodes++; r.nodes > maxNodes {
		return n
	}
	for _, arg := range r.argsOf(e) {
		n.args = append(n.args, r.node(arg))
	}
	switch len(n.args) {
	case 1:
		n.op = e.(*ast.UnaryExpr).Op
	case 2:
		n.op = e.(*ast.BinaryExpr).Op
	default:
		n.kind, _ = r.kindOf(e)
		if value, ok := r.literal(e, n.kind); ok {
			n.literal, n.value = types.ExprString(e), value
		} else {
			n.operand = r.operand(e)
		}
	}
	return n
}

// argsOf returns the arguments of e if the rules know its operator and their types.
func (r *reader) argsOf(e ast.Expr) []ast.Expr {
	var args []ast.Expr
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.SUB || e.Op == token.XOR || e.Op == token.NOT {
			args = []ast.Expr{e.X}
		}
	case *ast.BinaryExpr:
		if !slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, e.Op) {
			args = []ast.Expr{e.X, e.Y}
		}
	}
	unknown := func(arg ast.Expr) bool {
		_, ok := r.kindOf(arg)
		return !ok || r.typedByContext(arg)
	}
	if r.info.Types[e].Value != nil || slices.ContainsFunc(args, unknown) {
		return nil
	}
	return args
}

// typedByContext reports whether e is like 1<<n, whose type would change with its neighbours.
func (r *reader) typedByContext(e ast.Expr) bool {
	if r.info.Types[e].Value != nil {
		return false
	}
	untyped := func(e ast.Expr) bool { return r.info.Types[e].Value != nil || r.typedByContext(e) }
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return r.typedByContext(e.X)
	case *ast.BinaryExpr:
		if e.Op == token.SHL || e.Op == token.SHR {
			return untyped(e.X)
		}
		return e.Op.Precedence() > token.EQL.Precedence() && untyped(e.Y) && untyped(e.X)
	case *ast.CallExpr:
		name, _ := ast.Unparen(e.Fun).(*ast.Ident)
		return name != nil && (name.Name == "min" || name.Name == "max") &&
			!slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !untyped(arg) })
	}
	return false
}

// kindOf accepts integer types and plain bool. Dropping an operand of a named boolean type could change the type of the whole.
func (r *reader) kindOf(e ast.Expr) (int64, bool) {
	t := r.info.TypeOf(e)
	if t == nil {
		return 0, false
	}
	if types.Identical(types.Default(t), types.Typ[types.Bool]) {
		return boolean, true
	}
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Info()&(types.IsInteger|types.IsUntyped) != types.IsInteger {
		return 0, false
	}
	serial := slices.IndexFunc(r.types, func(known types.Type) bool { return types.Identical(known, t) })
	if serial < 0 {
		serial, r.types = len(r.types), append(r.types, t)
	}
	return laws.KindOf(basic.Kind(), serial), true
}

// literal evaluates true, false and numerals. Other constants stay operands:
// their names and characters say something, and their values may vary by platform.
func (r *reader) literal(e ast.Expr, kind int64) (int64, bool) {
	value := r.info.Types[e].Value
	if minus, ok := e.(*ast.UnaryExpr); ok && minus.Op == token.SUB {
		e = minus.X
	}
	switch e := e.(type) {
	case *ast.Ident:
		if r.info.Uses[e] == types.Universe.Lookup("true") {
			return 1, true
		}
		return 0, r.info.Uses[e] == types.Universe.Lookup("false")
	case *ast.BasicLit:
		if e.Kind != token.INT {
			break
		}
		n, exact := constant.Int64Val(value)
		if !exact {
			bits, _ := constant.Uint64Val(value)
			n = int64(bits)
		}
		return laws.Wrap(kind, n)
	}
	return 0, false
}

// operand gives safe expressions with the same text the same operand. Each risky one is its own.
func (r *reader) operand(e ast.Expr) *operand {
	var text strings.Builder
	_ = printer.Fprint(&text, r.fset, e) // a Builder cannot fail
	o := &operand{syntax: e, text: text.String(), precedence: token.HighestPrec, constant: r.info.Types[e].Value != nil, risky: !r.safe(e)}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		o.precedence = e.Op.Precedence()
	case *ast.UnaryExpr, *ast.StarExpr:
		o.precedence = token.UnaryPrec
	}
	if strings.Contains(o.text, "{") {
		// A composite literal needs parentheses in the header of an if.
		o.text, o.precedence = "("+o.text+")", token.HighestPrec
	}
	if i := slices.IndexFunc(r.operands, func(known *operand) bool { return known.text == o.text }); i >= 0 && !o.risky {
		return r.operands[i]
	}
	r.operands = append(r.operands, o)
	return o
}
