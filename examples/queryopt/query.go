package main

import (
	"iter"
	"math/bits"

	"github.com/joingen/joingen/examples/queryopt/plans"
)

const (
	maxTables     = 10 // every join order is explored
	maxConditions = 63
)

// A set holds table or condition i as bit i.
type set = int64

func members(s set) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(first(s)); s &= s - 1 {
		}
	}
}

func first(s set) int { return bits.TrailingZeros64(uint64(s)) }

type query struct {
	sources    []source
	conditions []condition
	outputs    []operand
	plan       plans.PlanTerm // as it is written
}

// A source is one mention of a table.
type source struct {
	*table
	name, alias string
}

// An operand is a column of a source or, if the column is nil, a constant.
type operand struct {
	text     string
	source   int
	column   *column
	constant value
	numeric  bool
}

func (o operand) tables() set {
	if o.column == nil {
		return 0
	}
	return 1 << o.source
}

// A condition compares a column, on the left, with a column or constant.
type condition struct {
	text        string
	left, right operand
	accepts     comparison
}

func (c condition) tables() set { return c.left.tables() | c.right.tables() }

// A comparison says whether it holds when the left is less than, equal to and greater than the right.
type comparison [3]bool

var (
	equality    = comparison{false, true, false}
	comparisons = map[string]comparison{
		"<": {true, false, false}, "=": equality, ">": {false, false, true},
		"<=": {true, true, false}, "<>": {true, false, true}, "!=": {true, false, true}, ">=": {false, true, true},
	}
)
