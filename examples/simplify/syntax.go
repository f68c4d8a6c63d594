package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"

	"github.com/joingen/joingen/examples/simplify/algebra"
)

// parse reads integers, names, +, -, * and diff(f, x), in Go's syntax.
func parse(text string) (algebra.ExprTerm, error) {
	syntax, err := parser.ParseExpr(text)
	if err != nil {
		return nil, err
	}
	return convert(syntax)
}

func convert(syntax ast.Expr) (algebra.ExprTerm, error) {
	switch e := ast.Unparen(syntax).(type) {
	case *ast.Ident:
		return &algebra.VarTerm{Name: e.Name}, nil
	case *ast.BasicLit:
		if n, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
			return &algebra.NumTerm{Value: n}, nil
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			operand, err := convert(e.X)
			return &algebra.MulTerm{Left: &algebra.NumTerm{Value: -1}, Right: operand}, err
		}
	case *ast.BinaryExpr:
		left, leftErr := convert(e.X)
		right, rightErr := convert(e.Y)
		switch err := errors.Join(leftErr, rightErr); e.Op {
		case token.ADD:
			return &algebra.AddTerm{Left: left, Right: right}, err
		case token.SUB:
			return &algebra.SubTerm{Left: left, Right: right}, err
		case token.MUL:
			return &algebra.MulTerm{Left: left, Right: right}, err
		}
	case *ast.CallExpr:
		if types.ExprString(e.Fun) == "diff" && len(e.Args) == 2 {
			if by, ok := e.Args[1].(*ast.Ident); ok {
				of, err := convert(e.Args[0])
				return &algebra.DiffTerm{Of: of, By: by.Name}, err
			}
		}
	}
	return nil, fmt.Errorf("%s is not an integer, a name, a sum, a difference, a product or diff(f, x)", types.ExprString(syntax))
}

// format prints a term with no more parentheses than it needs.
func format(term algebra.ExprTerm) string {
	switch t := term.(type) {
	case *algebra.NumTerm:
		return strconv.FormatInt(t.Value, 10)
	case *algebra.VarTerm:
		return t.Name
	case *algebra.AddTerm:
		return format(t.Left) + " + " + format(t.Right)
	case *algebra.SubTerm:
		return format(t.Left) + " - " + factor(t.Right)
	case *algebra.MulTerm:
		if _, isNumber := t.Right.(*algebra.NumTerm); isNumber {
			return factor(t.Right) + "*" + factor(t.Left)
		}
		return factor(t.Left) + "*" + factor(t.Right)
	case *algebra.DiffTerm:
		return "diff(" + format(t.Of) + ", " + t.By + ")"
	}
	return term.String()
}

func factor(term algebra.ExprTerm) string {
	switch term.(type) {
	case *algebra.AddTerm, *algebra.SubTerm:
		return "(" + format(term) + ")"
	}
	return format(term)
}
