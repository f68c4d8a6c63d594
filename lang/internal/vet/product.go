package vet

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// crossProduct reports a query that falls into parts with nothing between them,
// so that every match of one is paired with every match of the other.
func crossProduct(rule *ir.Rule) *diag.Diagnostic {
	free := freeVariables(rule)
	parts := make([]int, len(rule.Vars)) // a union-find
	for i := range parts {
		parts[i] = i
	}
	find := func(v int) int {
		for ; parts[v] != v; v = parts[v] {
			parts[v] = parts[parts[v]]
		}
		return v
	}
	for _, terms := range conjuncts(rule.Query) {
		first := slices.IndexFunc(terms, free)
		for _, t := range terms {
			if free(t) {
				parts[find(t.Var)] = find(terms[first].Var)
			}
		}
	}
	// A part that the actions take nothing from only has to exist.
	needed := map[int]bool{}
	for _, step := range rule.Actions {
		for _, t := range step.Args {
			if free(t) {
				needed[find(t.Var)] = true
			}
		}
	}
	var first *ir.Table
	var firstPart int
	for _, atom := range rule.Query.Atoms {
		i := slices.IndexFunc(atom.Args, free)
		if i < 0 || !needed[find(atom.Args[i].Var)] {
			continue
		}
		if part := find(atom.Args[i].Var); first == nil {
			first, firstPart = atom.Table, part
		} else if part != firstPart {
			d := diag.New(rule.Pos, "%s has a cross product: nothing connects its matches of %s and %s", describe(rule), first.Name, atom.Table.Name)
			return hintMisspelling(d, rule, find)
		}
	}
	return nil
}

// conjuncts returns the terms of each atom and call, the result last.
func conjuncts(q ir.Query) [][]ir.Term {
	var all [][]ir.Term
	for _, atom := range q.Atoms {
		all = append(all, append(slices.Clip(atom.Args), atom.Out))
	}
	for _, call := range q.Calls {
		all = append(all, append(slices.Clip(call.Args), call.Out))
	}
	return all
}

// freeVariables returns a test for the terms that can differ between matches:
// all but literals and what is computed or looked up from them alone.
func freeVariables(rule *ir.Rule) func(ir.Term) bool {
	fixed := make([]bool, len(rule.Vars))
	free := func(t ir.Term) bool { return t.Lit == nil && !fixed[t.Var] }
	all := conjuncts(rule.Query)
	missing := make([]int, len(all))
	waiting := map[int][]int{}
	var ready []int
	for i, terms := range all {
		for _, t := range terms[:len(terms)-1] {
			if free(t) {
				missing[i]++
				waiting[t.Var] = append(waiting[t.Var], i)
			}
		}
		if missing[i] == 0 {
			ready = append(ready, i)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		terms := all[ready[0]]
		if out := terms[len(terms)-1]; free(out) {
			fixed[out.Var] = true
			for _, i := range waiting[out.Var] {
				if missing[i]--; missing[i] == 0 {
					ready = append(ready, i)
				}
			}
		}
	}
	return free
}

// hintMisspelling points out a variable that occurs once and is spelt much like one in another part.
func hintMisspelling(d *diag.Diagnostic, rule *ir.Rule, part func(int) int) *diag.Diagnostic {
	const mostVariables = 100 // each is compared with every other
	uses := map[int]int{}
	for _, terms := range conjuncts(rule.Query) {
		for _, t := range terms {
			if t.Lit == nil && rule.Vars[t.Var].Name != "" {
				uses[t.Var]++
			}
		}
	}
	for i, v := range rule.Vars {
		if uses[i] != 1 || len(uses) > mostVariables {
			continue
		}
		var others []string
		for j := range uses {
			if rule.Vars[j].Sort == v.Sort && part(j) != part(i) {
				others = append(others, rule.Vars[j].Name)
			}
		}
		if other := diag.Closest(v.Name, slices.Values(others)); other != "" {
			return d.WithHint("are %s and %s meant to be one variable?", v.Name, other)
		}
	}
	return d
}
