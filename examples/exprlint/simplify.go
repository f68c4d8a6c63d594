package main

import (
	"context"
	"go/token"
	"math/bits"
	"slices"
	"strconv"

	"github.com/joingen/joingen/examples/exprlint/laws"
)

// Some laws add terms for ever. These limits, unlike a timeout, give the same answer on every run.
var limits = laws.Limits{Iterations: 8, Rows: 2000}

// A translation carries one expression into the graph and back.
type translation struct {
	graph  *laws.Graph
	leaves []*node // in source order
}

// simplify returns an equivalent with fewer nodes, or nil if it finds none.
// Until the graph is used again, justify lists the laws that lead there.
func simplify(graph *laws.Graph, before *node) (after *node, justify func() []string, err error) {
	// People write s[i+0] on purpose, to line it up with s[i+1].
	if before == nil || before.op == token.ADD && before.args[1].literal == "0" {
		return nil, nil, nil
	}
	graph.Reset()
	t := translation{graph, slices.DeleteFunc(before.all(), func(n *node) bool { return len(n.args) > 0 })}
	after, explain, err := t.cheapest(before)
	if err != nil || len(after.all()) >= len(before.all()) || !behavesAlike(before, after) {
		return nil, nil, err
	}
	return after, func() []string { return t.justify(explain()) }, nil
}

func (t translation) cheapest(n *node) (*node, func() *laws.Explanation, error) {
	var number laws.Int
	var truth laws.Bool
	if isBoolean(n) {
		truth = t.addBool(n)
	} else {
		number = t.addInt(n)
	}
	if _, err := t.graph.Run(context.Background(), laws.Saturate(laws.DefaultRules), limits); err != nil {
		return nil, nil, err
	}
	extractor := t.graph.NewExtractor(laws.ExtractOptions{Cost: cost})
	if isBoolean(n) {
		best, _, err := extractor.ExtractBool(truth)
		if err != nil {
			return nil, nil, err
		}
		return t.fromBool(best), func() *laws.Explanation { return t.graph.ExplainBool(truth, t.graph.InsertBool(best)) }, nil
	}
	best, _, err := extractor.ExtractInt(number)
	if err != nil {
		return nil, nil, err
	}
	return t.fromInt(best), func() *laws.Explanation { return t.graph.ExplainInt(number, t.graph.InsertInt(best)) }, nil
}

// cost counts nodes, and then prefers x-2 to x+254 and to x+-2.
func cost(n laws.GraphNode, _ uint64) uint64 {
	const perNode = 10_000
	if num, ok := n.(laws.NumNode); ok {
		return perNode + uint64(bits.Len64(uint64(num.Value)))
	}
	return perNode
}

func isBoolean(n *node) bool {
	if len(n.args) == 0 {
		return n.kind == boolean
	}
	return n.op == token.NOT || len(n.args) == 2 && n.op.Precedence() <= token.EQL.Precedence()
}

func (t translation) indexOf(o *operand) int64 {
	return int64(slices.IndexFunc(t.leaves, func(leaf *node) bool { return leaf.operand == o }))
}

func (t translation) addInt(n *node) laws.Int {
	g := t.graph
	switch {
	case n.operand != nil:
		return g.Var(n.kind, t.indexOf(n.operand))
	case len(n.args) == 0:
		return g.Num(n.kind, n.value)
	case len(n.args) == 1 && n.op == token.SUB:
		return g.Neg(t.addInt(n.args[0]))
	case len(n.args) == 1:
		return g.Compl(t.addInt(n.args[0]))
	}
	x, y := t.addInt(n.args[0]), t.addInt(n.args[1])
	switch n.op {
	case token.ADD:
		return g.Add(x, y)
	case token.SUB:
		return g.Sub(x, y)
	case token.MUL:
		return g.Mul(x, y)
	case token.AND:
		return g.BitAnd(x, y)
	case token.OR:
		return g.BitOr(x, y)
	case token.XOR:
		return g.Xor(x, y)
	}
	return g.AndNot(x, y)
}

func (t translation) addBool(n *node) laws.Bool {
	g := t.graph
	switch {
	case n.operand != nil:
		return g.Flag(t.indexOf(n.operand))
	case len(n.args) == 0:
		return g.Truth(n.value != 0)
	case len(n.args) == 1:
		return g.Not(t.addBool(n.args[0]))
	case !isBoolean(n.args[0]):
		return t.addComparison(n.op, t.addInt(n.args[0]), t.addInt(n.args[1]))
	}
	x, y := t.addBool(n.args[0]), t.addBool(n.args[1])
	switch n.op {
	case token.LAND:
		return g.And(x, y)
	case token.LOR:
		return g.Or(x, y)
	case token.EQL:
		return g.Same(x, y)
	}
	return g.Differ(x, y)
}

func (t translation) addComparison(op token.Token, x, y laws.Int) laws.Bool {
	switch op {
	case token.EQL:
		return t.graph.Eq(x, y)
	case token.NEQ:
		return t.graph.Ne(x, y)
	case token.LSS:
		return t.graph.Lt(x, y)
	case token.GTR:
		return t.graph.Lt(y, x)
	case token.LEQ:
		return t.graph.Le(x, y)
	}
	return t.graph.Le(y, x)
}

func (t translation) fromInt(term laws.IntTerm) *node {
	switch e := term.(type) {
	case *laws.NumTerm:
		return t.numeral(e.Kind, e.Value)
	case *laws.NegTerm:
		return t.apply(token.SUB, t.fromInt(e.X))
	case *laws.ComplTerm:
		return t.apply(token.XOR, t.fromInt(e.X))
	case *laws.AddTerm:
		return t.apply(token.ADD, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.SubTerm:
		return t.apply(token.SUB, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.MulTerm:
		return t.apply(token.MUL, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.BitAndTerm:
		return t.apply(token.AND, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.BitOrTerm:
		return t.apply(token.OR, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.XorTerm:
		return t.apply(token.XOR, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.AndNotTerm:
		return t.apply(token.AND_NOT, t.fromInt(e.X), t.fromInt(e.Y))
	}
	return t.leaves[term.(*laws.VarTerm).Operand]
}

func (t translation) fromBool(term laws.BoolTerm) *node {
	switch e := term.(type) {
	case *laws.TruthTerm:
		return &node{literal: strconv.FormatBool(e.Value)}
	case *laws.NotTerm:
		return t.apply(token.NOT, t.fromBool(e.X))
	case *laws.AndTerm:
		return t.apply(token.LAND, t.fromBool(e.X), t.fromBool(e.Y))
	case *laws.OrTerm:
		return t.apply(token.LOR, t.fromBool(e.X), t.fromBool(e.Y))
	case *laws.SameTerm:
		return t.apply(token.EQL, t.fromBool(e.X), t.fromBool(e.Y))
	case *laws.DifferTerm:
		return t.apply(token.NEQ, t.fromBool(e.X), t.fromBool(e.Y))
	case *laws.EqTerm:
		return t.apply(token.EQL, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.NeTerm:
		return t.apply(token.NEQ, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.LtTerm:
		return t.apply(token.LSS, t.fromInt(e.X), t.fromInt(e.Y))
	case *laws.LeTerm:
		return t.apply(token.LEQ, t.fromInt(e.X), t.fromInt(e.Y))
	}
	return t.leaves[term.(*laws.FlagTerm).Operand]
}

// numeral keeps the author's spelling of a number that was there before.
func (t translation) numeral(kind, value int64) *node {
	for _, leaf := range t.leaves {
		if leaf.operand == nil && leaf.kind == kind && leaf.value == value {
			return leaf
		}
	}
	if laws.Signed(kind) {
		return &node{literal: strconv.FormatInt(value, 10)}
	}
	return &node{literal: strconv.FormatUint(uint64(value), 10)}
}

// mirrored gives the operator that has the same result with its arguments exchanged.
var mirrored = map[token.Token]token.Token{
	token.ADD: token.ADD, token.MUL: token.MUL, token.AND: token.AND, token.OR: token.OR, token.XOR: token.XOR,
	token.LAND: token.LAND, token.LOR: token.LOR, token.EQL: token.EQL, token.NEQ: token.NEQ,
	token.LSS: token.GTR, token.LEQ: token.GEQ,
}

// apply builds a node with its operands as near to the author's order as the operator allows.
func (t translation) apply(op token.Token, args ...*node) *node {
	mirror, commutes := mirrored[op]
	if len(args) == 1 || !commutes {
		return &node{op: op, args: args}
	}
	if op.Precedence() != token.EQL.Precedence() {
		args = append(chain(op, args[0]), chain(op, args[1])...)
	} else if t.rank(op, args[1]) < t.rank(op, args[0]) {
		op = mirror
	}
	slices.SortStableFunc(args, func(a, b *node) int { return t.rank(op, a) - t.rank(op, b) })
	n := args[0]
	for _, arg := range args[1:] {
		n = &node{op: op, args: []*node{n, arg}}
	}
	return n
}

// chain lists the arguments of a run of one associative operator.
func chain(op token.Token, n *node) []*node {
	if n.op != op || len(n.args) != 2 {
		return []*node{n}
	}
	return append(chain(op, n.args[0]), chain(op, n.args[1])...)
}

// rank is the position of a node's first variable in the source.
// Constants come last, but for a factor, which stays where it was.
func (t translation) rank(op token.Token, n *node) int {
	if i := slices.Index(t.leaves, n); i >= 0 && op == token.MUL && n.constant() {
		return i
	}
	first := len(t.leaves)
	for _, o := range n.variables() {
		first = min(first, int(t.indexOf(o)))
	}
	return first
}
