package main

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/joingen/joingen/examples/exprlint/laws"
	"github.com/joingen/joingen/runtime/why"
)

var operators = map[string]token.Token{
	"Neg": token.SUB, "Compl": token.XOR, "Add": token.ADD, "Sub": token.SUB, "Mul": token.MUL,
	"BitAnd": token.AND, "BitOr": token.OR, "Xor": token.XOR, "AndNot": token.AND_NOT,
	"Not": token.NOT, "And": token.LAND, "Or": token.LOR, "Same": token.EQL, "Differ": token.NEQ,
	"Eq": token.EQL, "Ne": token.NEQ, "Lt": token.LSS, "Le": token.LEQ,
}

// justify lists the laws that an explanation uses, each with what it does there.
func (t translation) justify(e *laws.Explanation) (lines []string) {
	for step := range e.All() {
		// The other steps by rules give an expression its kind. The name of a birewrite's rule ends in its direction.
		if step.By == why.ByRule && step.Equals != nil && step.Equals.Value == nil {
			lines = append(lines, fmt.Sprintf("%s is %s, by %s at %s", t.spell(step.Term), t.spell(step.Equals), strings.TrimRight(step.Rule, "<=>"), step.Pos))
		}
	}
	return lines
}

// spell keeps the order of the operands, since a law may do no more than change it.
func (t translation) spell(term *why.Term) *node {
	switch term.Name {
	case "Num":
		return t.numeral(term.Args[0].Value.(int64), term.Args[1].Value.(int64))
	case "Truth":
		return &node{literal: term.Args[0].Name}
	case "Var", "Flag":
		return t.leaves[term.Args[len(term.Args)-1].Value.(int64)]
	}
	n := &node{op: operators[term.Name]}
	for _, arg := range term.Args {
		n.args = append(n.args, t.spell(arg))
	}
	return n
}
