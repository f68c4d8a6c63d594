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
	Queries    []*NamedQuery
	Primitives []*Primitive // the overloads that the program uses
	Prices     []Price      // the dynamic costs
	Literals   []*Literal   // distinct, in order of first appearance
	Commands   []Command    // the script, with includes expanded
	// BeforeZero is how many Commands stand before the first f64 literal of zero, if there
	// is one. A zero that they compute comes first, and so decides the sign of all zeros.
	BeforeZero int
	Files      []string // every file read, included ones too
	Sources    Sources
	Slips      []Slip
	// Proofs means that graphs keep reasons, as a prove needs. Debug means that they can say why a rule has no match.
	Proofs, Debug bool
}

// Slip is a mistake in the use of an extension, which does not keep the program from running.
type Slip struct {
	Pos           Pos
	Message, Hint string
}

// Decl is what all declarations have.
type Decl struct {
	Index  int
	Name   string
	Pos    Pos
	Doc    string // the comment lines directly above, without their semicolons
	Scoped bool   // declared between push and pop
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
	Derived       bool   // only rules write it, and it follows their inputs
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
