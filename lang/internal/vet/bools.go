package vet

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// discardedBools reports the calls whose bool result nothing looks at. As a fact, false holds just as true does.
func discardedBools(whole body) (advice diag.List) {
	calls, tables := map[ir.Pos]ir.Call{}, map[string]bool{}
	for _, b := range whole.withSubqueries() {
		discarded := discardedIn(b)
		for _, call := range b.Calls {
			if discarded(call.Out) {
				calls[call.Pos] = call
			}
		}
		for _, atom := range b.Atoms {
			if discarded(atom.Out) {
				tables[atom.Table.Name] = true
			}
		}
	}
	if len(calls)+len(tables) == 0 {
		return nil
	}
	for parent, n := range arguments(whole.form) {
		call, isCall := calls[n.Pos()]
		switch {
		case parent.Head() == "=":
			// Naming the result is a way to ask whether there is one, unless there always is.
			if isCall && !call.Primitive.Fails && !slices.ContainsFunc(parent.Items, isIgnored) {
				advice = append(advice, discardedBool(n, "this fact always holds"))
			}
		case isCall && n.Head() == "not" && len(n.Items) == 2 && n.Items[1].Kind == syntax.List:
			advice = append(advice, discardedBool(n, "it holds whenever "+n.Items[1].Brief()+" has a value, true or false").
				WithHint("write (= false %s), or (absent (= true %[1]s)) if having no value counts too", n.Items[1].Brief()))
		case isCall:
			advice = append(advice, discardedBool(n, "false holds just as true does"))
		case tables[n.Head()] && holdsFacts(parent):
			advice = append(advice, discardedBool(n, "it matches every row, true or false").
				WithHint("write (= true %s), or (= _ %[1]s) if any value will do", n.Brief()))
		}
	}
	return advice
}

func discardedBool(n *syntax.Node, effect string) *diag.Diagnostic {
	return diag.New(n.Pos(), "the bool result of %s is thrown away: %s", n.Head(), effect).WithHint("write (= true %s)", n.Brief())
}

// discardedIn returns a test for the bool variables that occur just once.
func discardedIn(b body) func(ir.Term) bool {
	uses := map[ir.Term]int{}
	for _, terms := range append(conjuncts(b.Query), b.results) {
		for _, t := range terms {
			uses[t]++
		}
	}
	return func(t ir.Term) bool { return t.Lit == nil && uses[t] == 1 && b.vars[t.Var].Sort.Kind == ir.Bool }
}

// holdsFacts reports whether the calls in a list stand as facts.
func holdsFacts(list *syntax.Node) bool {
	head := list.Head()
	return slices.Contains([]string{"", "check", "run", "run-with", "absent"}, head) || strings.HasSuffix(head, "-over")
}

// isIgnored reports whether n is a name by which the author says that its value does not matter.
func isIgnored(n *syntax.Node) bool {
	return n.Kind == syntax.Symbol && strings.HasPrefix(strings.TrimPrefix(n.Text, "?"), "_")
}
