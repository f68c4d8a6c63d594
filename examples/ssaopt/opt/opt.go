// Package opt optimises the functions of package ssa by equality saturation, with a known-bits analysis.
package opt

import (
	"context"
	"slices"

	"github.com/joingen/joingen/examples/ssaopt/ssa"
)

//go:generate go run github.com/joingen/joingen/cmd/joingen generate -terms opt.egg

var graphOps = [ssa.NumOps]GraphOp{
	ssa.Arg: GraphOpArg, ssa.Const: GraphOpConst, ssa.Add: GraphOpAdd, ssa.Sub: GraphOpSub, ssa.Mul: GraphOpMul,
	ssa.Div: GraphOpDiv, ssa.Rem: GraphOpRem, ssa.And: GraphOpAnd, ssa.Or: GraphOpOr, ssa.Xor: GraphOpXor,
	ssa.Shl: GraphOpShl, ssa.Shr: GraphOpShr, ssa.Eq: GraphOpEq, ssa.Less: GraphOpLess, ssa.Select: GraphOpSelect,
	ssa.Zext: GraphOpZext, ssa.Trunc: GraphOpTrunc, ssa.ShlAdd: GraphOpShlAdd, ssa.AndNot: GraphOpAndNot, ssa.Rotl: GraphOpRotl,
}

func opOf(op GraphOp) ssa.Op { return ssa.Op(slices.Index(graphOps[:], op)) }

const (
	// rounds is how many steps of rewriting a function gets.
	rounds = 3
	// rowsPerInstr bounds the graph, should the scheduler not be enough.
	rowsPerInstr = 100
)

// loop saturates the analysis, takes one step of rewriting without the rules that match too often, and repeats.
var loop = Repeat(rounds, Saturate(AnalyseRules), (&Scheduler{MatchLimit: 1000, BanLength: 1}).Step(RewriteRules))

// Optimizer optimises one function after another, in the same memory.
type Optimizer struct {
	target    Target
	graph     *Graph
	extractor *Extractor
}

// NewOptimizer returns an optimizer for a target.
func NewOptimizer(target Target) *Optimizer {
	g := New(WithTarget(target))
	return &Optimizer{target, g, g.NewExtractor(ExtractOptions{
		OpCost:    func(op GraphOp, _ uint64) uint64 { return target.costOf(opOf(op)) },
		ValueCost: func(any) uint64 { return 0 },
	})}
}

// Optimize returns a cheaper function that has the same results, or else f.
func (o *Optimizer) Optimize(ctx context.Context, f *ssa.Func) (*ssa.Func, error) {
	o.graph.Reset()
	roots := o.lower(f)
	if _, err := o.graph.Run(ctx, loop, Limits{Rows: rowsPerInstr * len(f.Code)}); err != nil {
		return nil, err
	}
	better := &ssa.Func{Code: make([]ssa.Instr, 0, len(f.Code))}
	results, cost, err := GraphBuild(o.extractor, func(node GraphView[ssa.Value]) ssa.Value { return better.Append(raise(node)) }, roots...)
	if better.Results = results; err != nil || cost >= o.target.Cost(f) {
		return f, err
	}
	return better, nil
}

// lower adds a function to the graph, and returns the classes of its results.
func (o *Optimizer) lower(f *ssa.Func) (roots []Expr) {
	classes := make([]Expr, len(f.Code))
	var children []Expr
	for i, in := range f.Code {
		children = children[:0]
		for _, v := range in.Operands() {
			children = append(children, classes[v])
		}
		if in.Op.HasImm() {
			classes[i] = GraphAdd(o.graph, graphOps[in.Op], children, in.Width, in.Imm)
		} else {
			classes[i] = GraphAdd(o.graph, graphOps[in.Op], children, in.Width)
		}
	}
	for _, v := range f.Results {
		roots = append(roots, classes[v])
	}
	return roots
}

func raise(node GraphView[ssa.Value]) ssa.Instr {
	in := ssa.Instr{Op: opOf(node.Op), Width: node.Values[0].(Width)}
	if copy(in.Args[:], node.Children); in.Op.HasImm() {
		in.Imm = node.Values[1].(uint64)
	}
	return in
}
