// Package why holds the answers that a graph gives when it is asked why two terms are
// equal, why a row exists, or why a rule has no match. They are plain data, which
// outlive their graph. docs/explanations.md describes them.
package why

import (
	"iter"
	"slices"
)

// Term is a literal, or a name applied to arguments. Within one answer, equal terms are the same pointer.
type Term struct {
	// Name is that of a table, a primitive or a kind of container, such as set-of. For an atom it is the whole text.
	Name string
	Sort string
	Args []*Term
	// Counts says how often each argument of a multiset occurs.
	Counts []uint64
	// Value is that of a literal: an int64, float64, bool, string, struct{}, *big.Int, *big.Rat or value of a Go sort.
	Value any
	// Atom means that Name is the whole text: of a literal, a global, a query, or a class that has no term.
	Atom bool
}

// Explanation is a claim, with its reason and the claims that it rests on. Those
// may be shared, but never lead back to it.
type Explanation struct {
	// The claim is that Term equals Equals. If that is nil, it is that Term exists, or holds.
	Term, Equals *Term

	By      Reason
	Because []*Explanation

	// Rule names the rule of a step ByRule. Pos is the position of a rule, a fact or a merge, if it has one.
	Rule, Pos string
	// Bindings has the values of the variables of a rule or a query.
	Bindings []Binding
	// Reversed means that the rule or the fact equates the two sides in the other order.
	Reversed bool
	// Deleted means that the claim is about a row that has since been deleted.
	Deleted bool
	// Partial means that a merge or an aggregate has more inputs than Because lists.
	Partial bool
}

// Binding is the value of a variable.
type Binding struct {
	Name  string
	Value *Term
}

// Reason is the kind of a step.
type Reason string

// The reasons, each with what Because holds.
const (
	ByFact       Reason = "fact"       // nothing, unless a top-level action looked something up
	ByRule       Reason = "rule"       // the rule's conditions
	ByChain      Reason = "chain"      // steps from Term to Equals, each starting where the last one ended
	ByCongruence Reason = "congruence" // the equalities of the arguments that differ
	ByEqualRow   Reason = "equal row"  // the row as it was written, and then the equalities of the columns that differ
	ByMerge      Reason = "merge"      // the values that were merged
	ByPrimitive  Reason = "primitive"  // the equalities among its arguments, if it has any
	ByAbsence    Reason = "absence"    // nothing: the facts had no match
	ByAggregate  Reason = "aggregate"  // the matches
	ByMatch      Reason = "match"      // the conditions of a query
	Unrecorded   Reason = "unrecorded" // nothing: the graph was saved without reasons, or the rule has changed since
)

// All yields e and every claim that it rests on, each once, and each before those that it brings in.
func (e *Explanation) All() iter.Seq[*Explanation] {
	return func(yield func(*Explanation) bool) {
		seen := map[*Explanation]bool{nil: true}
		for todo := []*Explanation{e}; len(todo) > 0; {
			next := todo[len(todo)-1]
			if todo = todo[:len(todo)-1]; seen[next] {
				continue
			}
			if seen[next] = true; !yield(next) {
				return
			}
			for _, premise := range slices.Backward(next.Because) {
				todo = append(todo, premise)
			}
		}
	}
}

// Binding returns the value of a variable, or nil if the step has none of that name.
func (e *Explanation) Binding(name string) *Term {
	if e == nil {
		return nil
	}
	return lookUp(e.Bindings, name)
}

func lookUp(bindings []Binding, name string) *Term {
	if i := slices.IndexFunc(bindings, func(b Binding) bool { return b.Name == name }); i >= 0 {
		return bindings[i].Value
	}
	return nil
}

// NoMatch says how far the facts of a rule or a check can be matched.
type NoMatch struct {
	// Rule, Pos and Ruleset describe the rule. They are empty for a check.
	Rule, Pos, Ruleset string
	// Ran reports whether the rule has ever run, and Behind whether its tables have rows that it has yet to see.
	Ran, Behind bool
	// Matched lists the atoms and conditions that have a match together, and Bindings is one such match.
	Matched  []string
	Bindings []Binding
	// Failed is the next atom or condition, which leaves none. It is empty if there is a whole match.
	Failed string
	// Detail adds what is known about Failed, such as that its table is empty, or names the rules that a whole match waits for.
	Detail string
	// GaveUp means that the search for a match of Failed took too long, so that there may be one.
	GaveUp bool
}

// Binding returns the value of a variable in the example, or nil if it has none of that name.
func (n *NoMatch) Binding(name string) *Term { return lookUp(n.Bindings, name) }
