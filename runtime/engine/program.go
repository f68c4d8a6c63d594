// Package engine is the part of the evaluator that is the same for every
// program: storage, commits, rebuilding, schedules, and the sequencing of joins.
// What depends on a row layout or a rule is generated, and plugs in through
// [Program].
//
// Only generated code may use this package. Its API follows the contract
// number below, not Go's compatibility rules.
package engine

// The contracts between generated code and runtime that this runtime honours.
// If a generated file fails to compile at a line that names one of these, it
// and the runtime come from different versions of joingen: run go generate.
const (
	OldestContract = 1
	NewestContract = 1
)

// Indexes into the lists of a Program.
type (
	SortID      int32
	TableID     int32
	RuleID      int32
	RulesetID   int32
	PrimitiveID int32
)

// Program describes a compiled program. It is immutable and shared by its graphs.
type Program struct {
	Files      []string // for the positions in Code
	Sorts      []Sort   // starts with the base sorts, each at the index of its Kind
	Tables     []TableDef
	Rulesets   []Ruleset
	Rules      []Rule
	Primitives []Primitive
	Targets    []Target
	// CanAbort means that a Go primitive may stop a run that the user then resumes.
	CanAbort bool

	// Literals, interned in this order before anything else, so that their
	// words are constants in generated code. Ints holds only those that are
	// not their own word, and Floats holds bit patterns.
	Ints    []int64
	Floats  []uint64
	Strings []string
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
	HoldsIDs bool      // its values are ids in the union-find
	Args     []SortID  // of a container; for Fn, the inputs and then the output
	Leaders  []TableID // the :internal-uf table, if any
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
	Deleted       bool // some action deletes from it
	// Merge folds staged rows into the table; nil for :no-merge and for
	// constructors. It is stamped per table.
	Merge func(w *Worker, t *Table, rows []uint32)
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
	Writes      int // an estimate of the most rows that one match adds
	// Apply runs the actions on a batch of matches. If it is nil, Code runs on each.
	Apply func(b *Batch)
	Code  Code
}

// Reg numbers a register of a query. The first ones hold its constants.
type Reg = uint32

// Query is a rule body, or the facts of a check.
type Query struct {
	Constants []uint32
	Regs      int
	Atoms     []Atom
	Calls     []Call
	// Frame lists the registers that make up a match, and FrameSorts their sorts.
	Frame      []Reg
	FrameSorts []SortID
	// Nests holds compiled loop nests. A query without any is sequenced at run time.
	Nests           []Nest
	Never           bool
	IncludeSubsumed bool
	// Counted means that matches with equal frames must not be folded into one.
	Counted bool
}

// Atom matches a row. Cols holds a register for each stored column.
type Atom struct {
	Table TableID
	Cols  []Reg
}

// Call applies a primitive, and binds Out or compares with it.
type Call struct {
	Primitive PrimitiveID
	Args      []Reg
	Out       Reg
	Late      bool // it can stop the run, so it waits until every atom has matched
}

// Nest is a compiled join that starts from the given rows of its first atom.
type Nest struct {
	Order []uint8 // the atoms that it visits, outermost first
	// Match appends a frame to out for each match, and calls [Worker.Flush] whenever out is full.
	Match func(w *Worker, start, out []uint32) []uint32
}

// Code is straight-line actions in a compact encoding: see [Op].
type Code string
