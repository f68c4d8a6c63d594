// Package ir is the checked, flattened form of an egglog program: what lang
// produces and gen consumes. Names are resolved, every value has a sort, and
// push/pop scoping is settled, so a name declared twice is two declarations.
package ir

import "fmt"

// Pos is a place in a source file. Line and Col count from 1, Col in characters.
type Pos struct {
	File      string
	Line, Col int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Program is a whole program. Each declaration's Index is its place in its list.
type Program struct {
	Sorts      []*Sort // starts with the base sorts, each at the index of its SortKind
	Tables     []*Table
	Rulesets   []*Ruleset // starts with the default ruleset
	Rules      []*Rule
	Primitives []*Primitive // the overloads that the program uses
	Literals   []*Literal   // distinct, in order of first appearance
	Commands   []Command    // the script, with includes expanded
	// BeforeZero is how many Commands stand before the first f64 literal of zero, if there
	// is one. A zero that they compute comes first, and so decides the sign of all zeros.
	BeforeZero int
	Files      []string // every file read, included ones too
	Sources    Sources
}

// Decl is what all declarations have.
type Decl struct {
	Index  int
	Name   string
	Pos    Pos
	Doc    string // the comment lines directly above, without their semicolons
	Scoped bool   // declared between push and pop
}

// SortKind tells base sorts, eq-sorts and the containers apart.
type SortKind uint8

// The kinds of sort.
const (
	Unit SortKind = iota
	Bool
	I64
	F64
	String
	BigInt
	BigRat
	Eq
	Vec
	Set
	MultiSet
	Map
	Pair
	Fn
)

// Sort is a type.
type Sort struct {
	Decl
	Kind     SortKind
	Args     []*Sort // of a container; for Fn, the inputs and then the output
	Relation *Table  // the relation whose private eq-sort this is, if any
	Leaders  *Table  // the :internal-uf table, if any
}

// IsContainer reports whether values of s are interned sequences.
func (s *Sort) IsContainer() bool { return s.Kind >= Vec }

// HoldsIDs reports whether a union can change a value of s or its contents.
func (s *Sort) HoldsIDs() bool {
	if s.Kind == Eq || s.Kind == Fn {
		return true
	}
	for _, arg := range s.Args {
		if arg.HoldsIDs() {
			return true
		}
	}
	return false
}

// TableKind says what happens when a write meets an occupied key.
type TableKind uint8

// The kinds of table.
const (
	Constructor TableKind = iota
	Relation
	Function
)

// Table is a constructor, relation or function. A global is a Function with no
// inputs, no Merge and Global set.
type Table struct {
	Decl
	Kind          TableKind
	Inputs        []*Sort
	Output        *Sort
	Cost          uint64
	Unextractable bool
	Hidden        bool
	Global        bool   // a top-level let, or :internal-let
	Merge         *Merge // of a Function; nil for :no-merge
}

// Merge is a :merge expression. Variable 0 is old and variable 1 is new.
type Merge struct {
	Expr
	Text string
}

// Ruleset is a named group of rules. Rules point to their ruleset.
type Ruleset struct {
	Decl
	Combined bool
	Members  []*Ruleset // of a combined ruleset: the plain rulesets it reaches, each once
	Unknown  []string   // its members that are never declared
}

// Rule is a rule, a rewrite or one half of a birewrite. Name is its :name, or
// else its Text.
type Rule struct {
	Decl
	Named           bool
	Text            string // as written, on one line with single spaces and no comments
	Ruleset         *Ruleset
	Vars            []Var // of the query and the actions together
	Query           Query
	Actions         []Step
	Naive           bool
	Reads           bool // :naive or :unsafe-seminaive: primitives and actions may read tables
	IncludeSubsumed bool
}

// Primitive is one overload at one arity. Equal overloads are the same pointer.
type Primitive struct {
	Index  int
	Name   string
	Inputs []*Sort
	Output *Sort
	Fails  bool // may have no result
	Reads  bool // needs a context that may read tables
	Writes bool // needs a context that may write
	// Deletes means that it removes rows from the table of a function value.
	Deletes bool
	// Idempotent means that f(f(a, b), b) is f(a, b), and likewise for a, so
	// that a merge by it need not see the same value twice.
	Idempotent bool

	// The target of unstable-fn, whose Inputs are the captured arguments alone.
	// A TargetPrimitive takes the captured arguments and then the rest.
	TargetTable     *Table
	TargetPrimitive *Primitive

	Builtin Builtin // zero if Host is set
	Host    *Host   // set if the user wrote it in Go
}

// Builtin names the function in or below runtime/prim that computes a primitive. That
// takes the worker, sort numbers and the primitive's arguments, in this order.
type Builtin struct {
	Package string // below runtime/prim, or "" for that itself
	Func    string
	Worker  bool  // it takes the worker
	Sorts   []int // it takes the sorts of the arguments at these positions, or at OutputPosition

	// An i64, f64 or bool is passed as itself, unless the function serves every sort.
	WordInputs, WordOutput bool
	Numbers                []int // the positions of arguments that are numbers despite WordInputs

	Swapped bool // it takes the two arguments in the other order
	Negated bool // it is the opposite test

	// If it is associative and builds large values, these name the functions of
	// runtime/gather that serve a :merge of (old new) and of (new old).
	Gather, GatherBackward string
}

// OutputPosition stands for the result among positions of arguments.
const OutputPosition = -1

// Host is a Go function marked //joingen:primitive.
type Host struct {
	Name    string   // in egglog
	Func    string   // in Go
	Inputs  []string // names of sorts
	Output  string   // name of a sort
	Failure HostFailure
	Pos     Pos
}

// Fails reports whether a call may have no result. A big number may be nil or too large.
func (h *Host) Fails() bool {
	return h.Failure != NeverFails || h.Output == "BigInt" || h.Output == "BigRat"
}

// HostFailure is the meaning of a Go primitive's second result.
type HostFailure uint8

// The forms of result.
const (
	NeverFails HostFailure = iota // T
	MayFail                       // (T, bool)
	MayStop                       // (T, error)
)
