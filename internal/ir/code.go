package ir

// Literal is a constant of a base sort. Equal literals are the same pointer;
// all NaNs are equal, and so are the two zeros.
type Literal struct {
	Index int
	Sort  *Sort
	Int   int64 // an i64, or 0 or 1 for a bool
	Float float64
	Text  string // a String, or the digits of a Go integer
}

// Var is a variable. Name is the author's, or empty for a subexpression or _.
type Var struct {
	Name string
	Sort *Sort
}

// Term is a literal or, if Lit is nil, an index into the enclosing Vars.
type Term struct {
	Var int
	Lit *Literal
}

// Query is a conjunction. Equalities are gone: equated terms are one term.
// Atoms with the same table and arguments are fused. Every global that the
// query or its rule's actions use is an atom.
type Query struct {
	Atoms []Atom
	Calls []Call // each after the calls that bind its arguments, otherwise as written
	// Equated has the terms that stood in an equality. egglog's back-off counts them as used by the actions.
	Equated []Term
	Never   bool // it equates different literals; Atoms and Calls are then unspecified
}

// Atom matches a row.
type Atom struct {
	Table *Table
	Args  []Term
	Out   Term
}

// Call applies a primitive in a query. Out is compared if it is already bound.
type Call struct {
	Primitive *Primitive
	Args      []Term
	Out       Term
	Pos       Pos
	// Sub is set for an absent or an aggregate. Args are then its variables from outside, and
	// Primitive, which is not among the program's, only gives its name and sorts.
	Sub *Subquery
}

// Op is the kind of a Step.
type Op uint8

// The kinds of step. A let leaves no step: its name stands for its term.
const (
	OpConstruct Op = iota // Out = the constructor or relation row of Args, made if absent
	OpLookup              // Out = the function or global at Args; a miss is an error
	OpCall                // Out = Primitive(Args); failure is an error
	OpSet                 // write the function row Args, whose last term is the output
	OpAssign              // the same for a constructor: a union of a variable and a call
	OpUnion               // of Args[0] and Args[1]
	OpDelete              // the row with key Args
	OpSubsume             // the row with key Args
	OpPanic               // with Message
)

// Step is one flattened action. Steps stand in evaluation order.
type Step struct {
	Op        Op
	Table     *Table
	Primitive *Primitive
	Args      []Term
	Out       int // a variable that nothing else binds; -1 for steps without a result
	Message   string
	Pos       Pos
}

// Expr is straight-line code with a result.
type Expr struct {
	Vars   []Var
	Steps  []Step
	Result Term
}

// SortOf returns the sort of t, whose variables index vars.
func SortOf(t Term, vars []Var) *Sort {
	if t.Lit != nil {
		return t.Lit.Sort
	}
	return vars[t.Var].Sort
}
