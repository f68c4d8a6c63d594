package ir

import "iter"

// SubqueryKind says what a Subquery makes of its matches.
type SubqueryKind uint8

// The kinds of subquery.
const (
	Absent SubqueryKind = iota
	CountOver
	SumOver
	MinOver
	MaxOver
	SetOver
)

var subqueryNames = [...]string{"absent", "count-over", "sum-over", "min-over", "max-over", "set-over"}

func (k SubqueryKind) String() string { return subqueryNames[k] }

// Subquery is an absent or an aggregate. It has variables of its own, and its Text is the whole form.
type Subquery struct {
	Facts
	Kind SubqueryKind
	// Params has a term for each argument of the Call. Its facts may have equated it with a literal or another.
	Params []Term
	Value  Term // what is summed, compared or collected
	// Fold combines two values, for MinOver and MaxOver, and for a SumOver of big numbers.
	Fold *Primitive
}

// HasValue reports whether the subquery aggregates an expression.
func (s *Subquery) HasValue() bool { return s.Kind >= SumOver }

// Subqueries yields the calls of subqueries at any depth, each before those within it.
func (q *Query) Subqueries() iter.Seq[Call] {
	return func(yield func(Call) bool) { q.eachSubquery(yield) }
}

func (q *Query) eachSubquery(yield func(Call) bool) bool {
	for _, call := range q.Calls {
		if call.Sub != nil && (!yield(call) || !call.Sub.Query.eachSubquery(yield)) {
			return false
		}
	}
	return true
}

// HasSubqueries reports whether the query has an absent or an aggregate.
func (q *Query) HasSubqueries() bool {
	return !q.eachSubquery(func(Call) bool { return false })
}

// Nested yields the query, and then those of its subqueries at any depth.
func (q *Query) Nested() iter.Seq[*Query] {
	return func(yield func(*Query) bool) {
		if yield(q) {
			q.eachSubquery(func(call Call) bool { return yield(&call.Sub.Query) })
		}
	}
}

// NamedQuery is a query that Go code calls.
type NamedQuery struct {
	Decl
	Facts           // whose Text is the whole declaration
	Inputs, Outputs []Column
}

// Column is an input or an output of a NamedQuery.
type Column struct {
	Name string
	Term Term
}

// DerivedWrites returns the actions of a rule that write a :derived table.
func (r *Rule) DerivedWrites() (writes []Step) {
	for _, step := range r.Actions {
		if step.Table != nil && step.Table.Derived && (step.Op == OpConstruct || step.Op == OpSet) {
			writes = append(writes, step)
		}
	}
	return writes
}
