// Package engine is the part of the evaluator that is the same for every
// program: the iteration, with its actions, commits, rebuilding, schedules and
// limits. It composes packages table, trie and join. What depends on a row layout
// or a rule is generated, and plugs in through [Program].
//
// Only generated code may use this package. Its API follows the contract
// number below, not Go's compatibility rules.
package engine

import (
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/table"
)

// The contracts between generated code and runtime that this runtime honours.
// If a generated file fails to compile at a line that names one of these, it
// and the runtime come from different versions of joingen: run go generate.
const (
	OldestContract = 1
	NewestContract = 2
)

// Indexes into the lists of a Program.
type (
	SortID      int32
	TableID     = table.ID
	RuleID      int32
	RulesetID   int32
	PrimitiveID int32
)

// Program describes a compiled program. It is immutable and shared by its graphs.
type Program struct {
	Contract   int      // that it was generated under, or 0 for the first
	Files      []string // for the positions in Code
	Sorts      []Sort   // starts with the base sorts, each at the index of its Kind
	Tables     []TableDef
	Rulesets   []Ruleset
	Rules      []Rule
	Primitives []Primitive
	Targets    []Target
	// Interpreter makes what runs the program's Code. It is nil if there is none.
	Interpreter func() Interpreter
	// Witness, if the program keeps reasons, makes a graph's. In a clone, db.Witness is still the original's.
	Witness func(db *DB) Witness
	// Deriver makes what keeps the :derived tables, and makes rules wait. It is nil if none of that is needed.
	Deriver func(*DB) Deriver
	// CanAbort means that a Go primitive may stop a run that the user then resumes.
	CanAbort bool

	// Literals, interned in this order before anything else, so that their
	// words are constants in generated code. Ints holds only those that are
	// not their own word, and Floats holds bit patterns.
	Ints    []int64
	Floats  []uint64
	Strings []string
}

// NewValues returns values that have nothing but the literals.
func (p *Program) NewValues() *base.Values {
	values := base.NewValues(p.Ints, p.Floats, p.Strings)
	for i := range p.Sorts {
		if p.Sorts[i].Kind == Go {
			values.Go = append(values.Go, p.Sorts[i].Go.NewValues())
		}
	}
	return values
}

// Kind tells base sorts, eq-sorts and the containers apart.
type Kind uint8

// The kinds of sort.
const (
	Unit Kind = iota
	Bool
	I64
	F64
	String
	BigInt
	BigRat
	Go
	Eq
	Vec
	Set
	MultiSet
	Map
	Pair
	Fn
)

// Sort describes a type.
type Sort struct {
	Name     string
	Kind     Kind
	HoldsIDs bool        // its values are ids in the union-find
	Args     []SortID    // of a container; for Fn, the inputs and then the output
	Leaders  []TableID   // the :internal-uf table, if any
	Go       base.GoSort // of kind Go
}

// TableKind says what happens when a write meets an occupied key.
type TableKind uint8

// The kinds of table.
const (
	Constructor TableKind = iota
	Relation
	Function
)

// TableDef describes a table. A row is its inputs and then its output, except
// that a relation whose ids the program cannot observe stores none.
type TableDef struct {
	Name          string
	Pos           string
	Layout        *Layout
	Inputs        []SortID
	Output        SortID
	Cost          uint64
	Kind          TableKind
	Unextractable bool
	Hidden        bool
	Global        bool
	Internal      bool // it serves the Deriver
	Deleted       bool // some action deletes from it
	// RowCost, if set, may give one row of a constructor another Cost.
	RowCost func(db *DB, row []uint32) (uint64, bool)
	// Merge folds staged rows into the table; nil for :no-merge and for
	// constructors. It is stamped per table.
	Merge func(w *Worker, t *Table, rows []uint32)
	// Pure is the :merge of two outputs, if it touches no table and so may run before the commit.
	Pure func(w *Worker, old, incoming uint32) uint32
	// Shrink makes fewer of the staged rows: by package fold or, for a :merge without Pure, by package gather.
	Shrink func(w *Worker, t *Table, staged *Staged)
}

// Layout is one shape of row.
type Layout struct {
	Keys, Stride int // words in a key, and in a row
	Kernels      *Kernels

	// Contract 1 has these in place of Kernels.
	Find   func(t *Table, key []uint32) (row, slot, hash uint32)
	Hash   func(in *Write, lo, hi int)
	Sift   func(t *Table, in *Write, p *Probes)
	Insert func(t *Table, in *Write, p *Probes, next uint32) uint32
	Store  func(t *Table, in *Write, claims []Claim, next uint32)
	Stale  func(t *Table, marks IDSet, lo, hi uint32, out []uint32) []uint32
	Gather func(t *Table, column int, rows []uint32, pairs []uint64)
	Accept func(a *Access, filter *Filter, rows, regs, out []uint32) []uint32
}

// Column returns the sort of a column.
func (d *TableDef) Column(c int) SortID {
	if c < len(d.Inputs) {
		return d.Inputs[c]
	}
	return d.Output
}

// Ruleset lists the rules of a ruleset, combined or not, in the order they run.
type Ruleset struct {
	Name  string
	Rules []RuleID
}

// Primitive is one overload, callable on words.
type Primitive struct {
	Name          string
	Arity         int
	Reads, Writes bool
	Call          func(w *Worker, args []uint32) (uint32, bool)
	Each          func(w *Worker, m *Matches) // in place of Call, if it has several results
}

// Target is what a function value calls. The value's contents are the index
// of its Target and then the captured arguments.
type Target struct {
	Name      string
	Sort      SortID // of the function value; it tells overloads apart in a saved graph
	Captured  []SortID
	Table     TableID // -1 for a primitive
	Primitive PrimitiveID
}

// Rule describes a rule.
type Rule struct {
	Name    string
	Pos     string
	Ruleset RulesetID
	// Fingerprint changes with the rule's text and with the meaning of its [Resume].
	Fingerprint uint64
	Query       Query
	Naive       bool
	Reads       bool
	Internal    bool // it serves the Deriver, and is in no ruleset
	Writes      int  // an estimate of the most rows that one match adds
	// Apply runs the actions on a batch of matches. If it is nil, Code runs on each.
	Apply func(b *Batch)
	Code  Code
}

// Reg numbers a register of a query. The first ones hold its constants.
type Reg = uint32

// Query is a rule body, or the facts of a check. Its items are numbered: the
// atoms, then the calls, then the conditions. See [join.Body] for the rest.
type Query struct {
	Constants  []uint32
	Regs       int
	Atoms      []Atom
	Calls      []Call
	Conditions []Condition
	Ground     []int
	// Frame lists the registers that make up a match, and FrameSorts their sorts.
	Frame      []Reg
	FrameSorts []SortID
	Determined []Reg

	Never           bool
	IncludeSubsumed bool
	Counted         bool
	Distinct        bool
	Reads           bool // a condition looks at tables

	Nests []Nest // of contract 1
}

// Atom matches a row. Cols holds a register for each stored column.
type Atom struct {
	Table TableID
	Cols  []Reg
	By    []uint8
}

// Call applies a primitive to ground registers, once in an iteration, and binds
// Out or compares with it. Contract 1 describes all the calls of a query so.
type Call struct {
	Primitive PrimitiveID
	Args      []Reg
	Out       Reg
	Late      bool
}

// Condition is compiled calls of primitives: see [join.Condition].
type Condition struct {
	Run                         func(w *Worker, m *Matches)
	Args                        []Reg
	Out                         Reg
	Result, Late, Dear, Interns bool
}
