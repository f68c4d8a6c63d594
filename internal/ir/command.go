package ir

// Command is one step of the script. Its concrete type is a pointer to one of
// the structs in this file. Declarations of sorts and rulesets leave no command.
type Command interface{ Position() Pos }

// At gives a command its position.
type At struct{ Pos Pos }

// Position returns where the command stands.
func (a At) Position() Pos { return a.Pos }

// DeclareTable makes a table exist. A top-level let is a DeclareTable and a Do.
type DeclareTable struct {
	At
	Table *Table
}

// DeclareRule makes a rule active.
type DeclareRule struct {
	At
	Rule *Rule
}

// Do is a top-level action: one iteration with a single match.
type Do struct {
	At
	Vars  []Var
	Steps []Step
}

// Run runs a schedule.
type Run struct {
	At
	Schedule *Schedule
	// Scheduler, if set, decides which matches are applied. The schedule is then one iteration.
	Scheduler *Scheduler
	// Once is the text of a for, which a loaded graph must not run again.
	Once string
}

// Facts is a query that stands alone, in check or :until.
type Facts struct {
	Vars  []Var
	Query Query
	Text  string
}

// Check fails unless its facts have a match.
type Check struct {
	At
	Facts *Facts
	Prove bool // it prints an explanation, and sees no subsumed rows
}

// ProveExists explains the first row that Table ever had.
type ProveExists struct {
	At
	Table *Table
}

// Extract prints the best term of Root, or Variants of them.
type Extract struct {
	At
	Root     Expr
	Variants *Expr // of sort i64; nil if not given
}

// Push saves the state once. (push N) is N of them.
type Push struct{ At }

// Pop restores the state once. Popping too far is refused, or is a Raise.
type Pop struct{ At }

// PrintSize prints the size of Table, or of all tables if it is nil.
type PrintSize struct {
	At
	Table *Table
}

// PrintFunction prints rows.
type PrintFunction struct {
	At
	Table *Table
	Limit int64 // -1 for all rows
	CSV   bool
	TSV   bool   // in the format that Input reads
	File  string // empty for standard output
}

// PrintStats prints time and matches per rule.
type PrintStats struct {
	At
	File string
}

// Input loads a fact file.
type Input struct {
	At
	Table *Table
	File  string
}

// Output appends best terms to a file.
type Output struct {
	At
	File  string
	Exprs []Expr
}

// Fail succeeds only if its command fails. Of a command that expands to
// several, the earlier ones stand before the Fail.
type Fail struct {
	At
	Command Command // nil if the command leaves nothing to run, and so succeeds
}

// Raise fails with Message. It stands, inside Fail only, for a command whose
// error is known ahead of time but which egglog's fail would catch.
type Raise struct {
	At
	Message string
}

// EndOfFile follows the commands of each file named on the command line.
type EndOfFile struct {
	At
	File string
}

// ScheduleKind is the form of a Schedule.
type ScheduleKind uint8

// The forms of schedule.
const (
	Iterate  ScheduleKind = iota // one iteration of Ruleset, unless Until holds
	Sequence                     // Body once
	Repeat                       // Body at most Times times
	Saturate                     // Body until nothing changes
)

// Schedule says which rulesets run, and how often.
type Schedule struct {
	Kind    ScheduleKind
	Ruleset *Ruleset
	Until   *Facts
	Times   int64
	Body    []*Schedule
}
