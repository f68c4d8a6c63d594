package ir

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

	Builtin Builtin     // zero if Host or Body is set
	Body    *Definition // set if the program defines it
	Host    *Host       // set if the user wrote it in Go
}

// HasMany reports whether a call has any number of results.
func (p *Primitive) HasMany() bool { return p.Host != nil && p.Host.Many }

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

	Generic bool // its first type argument is the type of its result
	Swapped bool // it takes the two arguments in the other order
	Negated bool // it is the opposite test

	// If it is associative and builds large values, these name the functions of
	// runtime/gather that serve a :merge of (old new) and of (new old).
	Gather, GatherBackward string
}

// OutputPosition stands for the result among positions of arguments.
const OutputPosition = -1

// Host is a Go function marked //joingen:primitive or //joingen:test.
type Host struct {
	Name    string   // in egglog
	Func    string   // in Go
	Inputs  []string // names of sorts, each after a SliceOf for each Vec around it
	Output  string   // likewise
	Failure HostFailure
	Pos     Pos

	Test     bool      // it returns whether it holds, and its Output is Unit
	Many     bool      // it returns an iterator over its results
	Checked  bool      // its Output is a Checked type
	Receiver *Receiver // set if it is a method of something that each graph is given
	OfFirst  bool      // it is a method of its first argument
}

// SliceOf starts the name of a slice type.
const SliceOf = "[]"

// Fails reports whether a call may have no result. A nil or huge number and a huge slice are refused.
func (h *Host) Fails() bool {
	refusable := h.Checked || h.Output == "BigInt" || h.Output == "BigRat" || strings.HasPrefix(h.Output, SliceOf)
	return h.Failure != NeverFails || h.Test || h.Many || refusable
}

// Receiver is a type, other than a sort, whose methods are primitives. Its methods share one Receiver.
type Receiver struct {
	Type    string
	Pointer bool // some of the methods have a pointer receiver
	Pos     Pos
}

// Option returns the name of the generated function that gives one to a graph.
func (r *Receiver) Option() string {
	first, size := utf8.DecodeRuneInString(r.Type)
	return "With" + string(unicode.ToUpper(first)) + r.Type[size:]
}

// Receivers returns those of the methods that the program calls.
func (p *Program) Receivers() (receivers []*Receiver) {
	for _, primitive := range p.Primitives {
		if host := primitive.Host; host != nil && host.Receiver != nil && !slices.Contains(receivers, host.Receiver) {
			receivers = append(receivers, host.Receiver)
		}
	}
	return receivers
}

// HostFailure is the meaning of a Go primitive's second result.
type HostFailure uint8

// The forms of result.
const (
	NeverFails HostFailure = iota // T
	MayFail                       // (T, bool)
	MayStop                       // (T, error)
)
