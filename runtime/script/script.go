// Package script runs a whole egglog program, command by command, and is the
// command line of a built executable.
//
// Only generated code and the joingen command may use this package: see the
// engine package's contract.
package script

import (
	"fmt"

	"github.com/joingen/joingen/runtime/engine"
)

// Script is a program's commands. It is static data, so a large one costs nothing to start.
type Script struct {
	Program  *engine.Program
	Commands []Command
	// BeforeZero is how many of them stand before the f64 literal of zero.
	BeforeZero int
	// Schedulers is nil unless a command makes one.
	Schedulers func(*engine.DB) Schedulers
	// These are from package nomatch: the first if a command has a Clause, and the second under -debug.
	NoMatch func(db *engine.DB, clause string) fmt.Stringer
	WhyNot  func(db *engine.DB, rule string) (fmt.Stringer, error)
}

// Op is the kind of a Command.
type Op uint8

// The kinds of command, with the fields that each uses.
const (
	Do            Op = iota // declares Tables and Rules, then runs Code, which may be empty
	Run                     // Schedule
	Check                   // Query; Text shows its facts
	Extract                 // Exprs: the root and, if given, the number of variants
	Push                    // none
	Pop                     // none
	PrintSizes              // none
	PrintSize               // Table
	PrintFunction           // Table, Limit, CSV; Text is a file, or empty
	PrintStats              // Text is a file, or empty
	Input                   // Table; Text is the file
	Output                  // Exprs; Text is the file
	Raise                   // Text is the message
	EndOfFile               // Text is the file
	PrintFacts              // Table, Limit; Text is a file, or empty
	Block                   // Body, Limit times, or until a pass is settled if that is negative
	NewScheduler            // Slot, BanLength; Limit is the match limit
	RunWith                 // Slot; Schedule is one iteration
	MultiExtract            // Exprs: the number of variants, and the roots
	RunPlugin               // Plugin, Exprs
	Prove                   // as Check
	ProveExists             // Table
)

// Command is one step of a script.
type Command struct {
	Op     Op
	CSV    bool
	Fails  int32 // how many fail commands enclose it
	Table  engine.TableID
	Pos    string
	Text   string
	Clause string // of a Check that no fail encloses: see package clause
	Code   engine.Code
	Limit  int64 // negative for all rows
	// Key is a hash of what the command says, by which a loaded graph knows that
	// it has been done. It is 0 for a command that is never skipped.
	Key uint64
	// JoinedKey, if not 0, is the one key that format 1 has for this command and the one before.
	JoinedKey uint64
	Tables    Range
	Rules     Range
	Exprs     []Expr
	Query     *engine.Query
	Schedule  *engine.Schedule
	Body      []Command
	Slot      int
	BanLength int64
	Plugin    Plugin
}

// Range holds the indexes from From up to but not including To.
type Range struct{ From, To int32 }

// Expr is code with a result.
type Expr struct {
	Sort engine.SortID
	Code engine.Code
}
