package ir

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
