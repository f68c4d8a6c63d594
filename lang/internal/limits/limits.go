// Package limits bounds the size of a program, so that no input can exhaust
// the stack or take more than about linear time. docs/limits.md lists them.
package limits

// Limits on the text of a whole program. A file counts each time it is included.
const (
	SourceBytes  = 32 << 20
	Tokens       = 5_000_000
	Includes     = 10_000
	IncludeDepth = 100
	Commands     = 2_000_000 // after expanding push, pop and datatypes
)

// Limits on nesting.
const (
	Depth         = 20_000 // of parentheses
	CommandDepth  = 100    // of schedules, and of fail
	PushDepth     = 1_000
	SubqueryDepth = 16 // of absent and the aggregates
)

// Limits on declarations.
const (
	Arity          = 255
	ContainerSorts = 2_000 // in scope at once
	SortDepth      = 100   // of containers in containers
	SortSize       = 4_096 // of a container sort with every name in it written out
	Overloads      = 20_000
)

// Limits on one query.
const (
	Atoms = 1_000
	Calls = 10_000
)

// Work bounds the steps of checking that are not linear in the text, such as
// testing each overload against each call.
const Work = 50_000_000

// Errors is how many errors are collected before checking stops.
const Errors = 100
