package vet

import (
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// neverFires explains why rule cannot fire, or returns nil.
func neverFires(rule *ir.Rule, u *usage) *diag.Diagnostic {
	never := func(reason string) *diag.Diagnostic {
		return diag.New(rule.Pos, "%s can never fire: %s", describe(rule), reason)
	}
	if rule.Query.Never {
		return never("its query equates two different literals")
	}
	if call := impossibleTest(rule.Query.Calls); call != nil {
		return never("one of its tests cannot hold").Relate(call.Pos, "this %s always fails", call.Primitive.Name)
	}
	if rule.Scoped && !u.run[rule] {
		return never("its ruleset is not run before the next pop")
	}
	for _, atom := range rule.Query.Atoms {
		table := atom.Table
		fromGo := !table.Scoped && !table.Derived
		// A file that runs a rule outside push and pop is a whole program, not a library.
		if u.written[table] || fromGo && (table.Kind == ir.Constructor || !u.runAtTop[rule]) {
			continue
		}
		d := never("nothing in the program adds a row to "+table.Name).Relate(table.Pos, "%s is declared here", table.Name)
		if fromGo {
			d.WithHint("ignore this if Go code fills %s", table.Name)
		}
		return d
	}
	return nil
}

// order is a set of the outcomes of comparing two values.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
)

func (o order) flipped() order { return o&equal | (o&less)<<2 | (o&greater)>>2 }

var passes = map[string]order{
	"<": less, "<=": less | equal, ">": greater, ">=": greater | equal, "!=": less | greater, "value-eq": equal,
}

// impossibleTest returns a call that fails whenever the calls before it hold, or nil.
func impossibleTest(calls []ir.Call) *ir.Call {
	excluded := map[[2]ir.Term]order{}
	for i, call := range calls {
		if call.Primitive.Host != nil {
			continue
		}
		if call.Primitive.Name == "guard" && call.Args[0].Lit != nil && call.Args[0].Lit.Int == 0 {
			return &calls[i]
		}
		allowed, isComparison := passes[call.Primitive.Name]
		if !isComparison {
			continue
		}
		a, b := call.Args[0], call.Args[1]
		left := allowed & outcomes(a, b) &^ excluded[[2]ir.Term{a, b}]
		if left == 0 {
			return &calls[i]
		}
		excluded[[2]ir.Term{a, b}], excluded[[2]ir.Term{b, a}] = ^left, ^left.flipped()
	}
	return nil
}

// outcomes returns how a can compare with b.
func outcomes(a, b ir.Term) order {
	switch {
	case a == b:
		return equal
	case a.Lit == nil || b.Lit == nil:
		return less | equal | greater
	case a.Lit.Int < b.Lit.Int || a.Lit.Float < b.Lit.Float:
		return less
	case a.Lit.Int > b.Lit.Int || a.Lit.Float > b.Lit.Float:
		return greater
	}
	return less | greater
}
