package main

import (
	"go/ast"
	"go/token"
	"slices"
)

// A node is an operator applied to one or two nodes, or a leaf: an operand or a literal.
type node struct {
	op   token.Token
	args []*node

	operand *operand
	literal string // as it is written
	value   int64  // of a literal; 1 for true
	kind    int64  // of a leaf; boolean or from laws.KindOf
}

const boolean = 0

// An operand is an expression that the rules cannot see into.
type operand struct {
	syntax     ast.Expr
	text       string
	precedence int
	constant   bool
	risky      bool // it may panic or have an effect
}

// all lists the nodes of a tree, with its leaves in order of evaluation.
func (n *node) all() []*node {
	nodes := []*node{n}
	for _, arg := range n.args {
		nodes = append(nodes, arg.all()...)
	}
	return nodes
}

func (n *node) operands() []*operand {
	var operands []*operand
	for _, part := range n.all() {
		if part.operand != nil {
			operands = append(operands, part.operand)
		}
	}
	return operands
}

func (n *node) variables() []*operand {
	return slices.DeleteFunc(n.operands(), func(o *operand) bool { return o.constant })
}

func (n *node) constant() bool { return len(n.variables()) == 0 }

func (n *node) precedence() int {
	switch {
	case n.operand != nil:
		return n.operand.precedence
	case len(n.args) == 2:
		return n.op.Precedence()
	case len(n.args) == 1 || n.literal[0] == '-':
		return token.UnaryPrec
	}
	return token.HighestPrec
}

func (n *node) String() string {
	switch {
	case n.operand != nil:
		return n.operand.text
	case len(n.args) == 1:
		return n.op.String() + n.args[0].within(token.HighestPrec)
	case len(n.args) == 2:
		left := n.precedence()
		if left == token.EQL.Precedence() {
			left++ // a < b == c is legal, but hard to read
		}
		return n.args[0].within(left) + " " + n.op.String() + " " + n.args[1].within(n.precedence()+1)
	}
	return n.literal
}

func (n *node) within(precedence int) string {
	if n.precedence() < precedence {
		return "(" + n.String() + ")"
	}
	return n.String()
}
