package prims

import (
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// slot is a sort in a row of the table. A base sort's slot is its kind.
type slot uint8

const (
	unit    = slot(ir.Unit)
	boolean = slot(ir.Bool)
	i64     = slot(ir.I64)
	f64     = slot(ir.F64)
	str     = slot(ir.String)
	bigint  = slot(ir.BigInt)
	bigrat  = slot(ir.BigRat)
)

const (
	anySort slot = iota + bigrat + 1
	self         // the container sort
	first        // its element, key or first part
	second       // its value or second part
)

type flags uint16

const (
	total flags = 0
	fails flags = 1 << iota
	variadic
	reads
	writes
	deletes
	idempotent
	yields // egglog lacks it, so a program may use its name for something else
	ofI64  // only for containers of i64
	ofIDs  // only for containers of an eq-sort
)

// bounded marks a primitive that fails only by stopping the run at a size limit.
const bounded = fails

// row is one overload of a primitive or, in containerRows, one for each sort of a kind.
type row struct {
	name   string
	inputs []slot
	output slot
	flags  flags
	code   implementation
}

func in(slots ...slot) []slot { return slots }

// implementation names the function of runtime/prim that computes a primitive.
type implementation struct {
	ir.Builtin
	// forI64 is a faster function, of the same package, for when a primitive on any sort is given i64s.
	forI64 string
}

// output stands for the result among positions of arguments.
const output = ir.OutputPosition

// pure takes and gives nothing but numbers and truth values.
func pure(function string) implementation {
	var code implementation
	if pkg, name, qualified := strings.Cut(function, "."); qualified {
		code.Package, function = pkg, name
	}
	code.Func = function
	return code
}

// interning needs the worker, to read or make interned values or to stop the run.
func interning(function string) implementation {
	code := pure(function)
	code.Worker = true
	return code
}

// comparing tests words of any sort.
func comparing(function string) implementation {
	code := pure(function)
	code.WordInputs = true
	return code
}

// choosing returns one of its words, of any sort.
func choosing(function string) implementation {
	code := comparing(function)
	code.WordOutput = true
	return code
}

// asking tests or counts a container. It is told the sorts at the given positions.
func asking(function string, sorts ...int) implementation {
	return implementation{Builtin: ir.Builtin{Func: function, Worker: true, Sorts: sorts, WordInputs: true}}
}

// giving is like asking, but its result is a container or an element.
func giving(function string, sorts ...int) implementation {
	code := asking(function, sorts...)
	code.WordOutput = true
	return code
}

func (code implementation) number(position int) implementation {
	code.Numbers = []int{position}
	return code
}

func (code implementation) swap() implementation {
	code.Swapped = true
	return code
}

func (code implementation) negate() implementation {
	code.Negated = true
	return code
}

func (code implementation) gathered(forward, backward string) implementation {
	code.Gather, code.GatherBackward = forward, backward
	return code
}

func (code implementation) onI64(function string) implementation {
	code.forI64 = function
	return code
}
