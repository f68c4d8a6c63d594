// Package runtime holds the types that every generated package shares with its
// users: the limits of a run and its report. Generated packages alias them, so
// programs need not import this package.
//
// The packages below this one are for generated code alone.
package runtime

import "time"

// Limits bounds a run. A zero field means no limit. A run that a limit stops
// leaves the graph consistent, and the next run carries on where it stopped.
type Limits struct {
	// Iterations bounds the iterations of this run.
	Iterations int
	// Rows bounds the rows in the whole graph.
	Rows int
	// Memory bounds the bytes that the graph's tables, indexes and buffers use.
	Memory int64
	// Progress, if set, is called on the caller's goroutine after each
	// iteration, and now and then during a long one. It must not use the graph.
	Progress func(Progress)
}

// Progress describes a run so far.
type Progress struct {
	Iterations int
	Rows       int
	Matches    int64
	Elapsed    time.Duration
}

// StopReason says why a run ended.
type StopReason uint8

// The reasons for a run to end.
const (
	// Finished means that the schedule ran to its end with rules still making changes, or that an Until held.
	Finished StopReason = iota
	// Saturated means that the rules have nothing left to change.
	Saturated
	// IterationLimit means that the run reached Limits.Iterations.
	IterationLimit
	// RowLimit means that the graph reached Limits.Rows.
	RowLimit
	// MemoryLimit means that the graph reached Limits.Memory.
	MemoryLimit
	// Canceled means that the context was canceled or passed its deadline.
	Canceled
	// Failed means that an action, a merge or a primitive returned an error.
	Failed
)

func (s StopReason) String() string {
	return [...]string{"finished", "saturated", "iteration limit", "row limit", "memory limit", "canceled", "failed", "unknown"}[min(s, Failed+1)]
}

// Report describes a run that has ended.
type Report struct {
	Stop       StopReason
	Iterations int
	// Rows is the number of rows in the graph afterwards.
	Rows    int
	Elapsed time.Duration
	// Rebuild is the part of Elapsed spent committing writes and restoring congruence.
	Rebuild time.Duration
	// Rules lists every rule, idle ones too, in declaration order.
	Rules []RuleReport
}

// RuleReport is the work of one rule.
type RuleReport struct {
	Name, Pos, Ruleset string
	// Rows and Unions are those that its actions added, without the ones that merges and congruence then make.
	Matches, Rows, Unions int64
	// Time covers matching and actions.
	Time time.Duration
}
