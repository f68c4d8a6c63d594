package prims

import (
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// builtin says how to call a function of runtime/prim. Its parameters are the
// worker, sort numbers and the primitive's arguments, in that order.
type builtin struct {
	function string
	worker   bool
	sorts    []int // positions of the arguments whose sorts it needs, or output
	// Code that serves every sort takes or gives words even for i64, f64 and bool.
	wordInputs, wordOutput bool
	numbers                []int // positions that are native despite wordInputs
	swapped, negated       bool
}

// output stands for the result among positions of arguments.
const output = -1

func builtinFor(p *ir.Primitive) builtin {
	if b, ok := containerBuiltins[p.Name]; ok {
		return b
	}
	kind := p.Output.Kind
	if len(p.Inputs) > 0 {
		kind = p.Inputs[0].Kind
	}
	if b, ok := baseBuiltins[kind][p.Name]; ok {
		return b
	}
	if b, ok := anySortBuiltins[p.Name]; ok {
		return b
	}
	panic("prims: no implementation of " + p.Name)
}

// named expands a table whose keys are lists of names, separated by spaces.
func named(rows map[string]builtin) map[string]builtin {
	byName := map[string]builtin{}
	for names, b := range rows {
		for name := range strings.FieldsSeq(names) {
			byName[name] = b
		}
	}
	return byName
}

func pure(function string) builtin { return builtin{function: function} }

func interning(function string) builtin { return builtin{function: function, worker: true} }

var anySortBuiltins = named(map[string]builtin{
	"value-eq bool-=": {function: "Equal", wordInputs: true},
	"!= bool-!=":      {function: "NotEqual", wordInputs: true},
	"ordering-min":    {function: "OrderingMin", wordInputs: true, wordOutput: true},
	"ordering-max":    {function: "OrderingMax", wordInputs: true, wordOutput: true},
})

// baseBuiltins is keyed by the kind of the first argument, or of the result if there is none.
var baseBuiltins = map[ir.SortKind]map[string]builtin{
	ir.Bool: {
		"not":   pure("Not"),
		"and":   pure("And"),
		"or":    pure("Or"),
		"xor":   pure("Xor"),
		"=>":    pure("Implies"),
		"guard": pure("Guard"),
	},
	ir.I64: named(map[string]builtin{
		"+":               pure("IntAdd"),
		"-":               pure("IntSub"),
		"*":               pure("IntMul"),
		"/":               pure("IntDiv"),
		"%":               pure("IntRem"),
		"&":               pure("IntAnd"),
		"|":               pure("IntOr"),
		"^":               pure("IntXor"),
		"not-i64":         pure("IntNot"),
		"<<":              pure("IntShiftLeft"),
		">>":              pure("IntShiftRight"),
		"log2":            pure("IntLog2"),
		"abs":             pure("IntAbs"),
		"min":             pure("IntMin"),
		"max":             pure("IntMax"),
		"value-eq bool-=": pure("IntEqual"),
		"!= bool-!=":      pure("IntNotEqual"),
		"< bool-<":        pure("IntLess"),
		"> bool->":        pure("IntGreater"),
		"<= bool-<=":      pure("IntAtMost"),
		">= bool->=":      pure("IntAtLeast"),
		"to-f64":          pure("IntToFloat"),
		"to-string":       interning("IntToString"),
		"bigint":          interning("BigInt"),
	}),
	ir.F64: {
		"+":         pure("FloatAdd"),
		"-":         pure("FloatSub"),
		"*":         pure("FloatMul"),
		"/":         pure("FloatDiv"),
		"%":         pure("FloatRem"),
		"^":         interning("FloatPow"),
		"neg":       pure("FloatNeg"),
		"abs":       pure("FloatAbs"),
		"exp":       pure("FloatExp"),
		"log":       pure("FloatLog"),
		"sqrt":      pure("FloatSqrt"),
		"<":         pure("FloatLess"),
		">":         pure("FloatGreater"),
		"<=":        pure("FloatAtMost"),
		">=":        pure("FloatAtLeast"),
		"min":       pure("FloatMin"),
		"max":       pure("FloatMax"),
		"to-i64":    pure("FloatToInt"),
		"to-string": interning("FloatToString"),
	},
	ir.String: {
		"+":             interning("StringConcat"),
		"replace":       interning("StringReplace"),
		"count-matches": interning("StringCount"),
		"from-string":   interning("BigIntFromString"),
	},
	ir.BigInt: named(map[string]builtin{
		"+":          interning("BigIntAdd"),
		"-":          interning("BigIntSub"),
		"*":          interning("BigIntMul"),
		"/":          interning("BigIntDiv"),
		"%":          interning("BigIntRem"),
		"&":          interning("BigIntAnd"),
		"|":          interning("BigIntOr"),
		"^":          interning("BigIntXor"),
		"not-Z":      interning("BigIntNot"),
		"<<":         interning("BigIntShiftLeft"),
		">>":         interning("BigIntShiftRight"),
		"bits":       interning("BigIntBits"),
		"min":        interning("BigIntMin"),
		"max":        interning("BigIntMax"),
		"< bool-<":   interning("BigIntLess"),
		"> bool->":   interning("BigIntGreater"),
		"<= bool-<=": interning("BigIntAtMost"),
		">= bool->=": interning("BigIntAtLeast"),
		"to-string":  interning("BigIntToString"),
		"bigrat":     interning("BigRat"),
	}),
	ir.BigRat: {
		"numer":  interning("BigRatNumer"),
		"denom":  interning("BigRatDenom"),
		"+":      interning("BigRatAdd"),
		"-":      interning("BigRatSub"),
		"*":      interning("BigRatMul"),
		"/":      interning("BigRatDiv"),
		"neg":    interning("BigRatNeg"),
		"abs":    interning("BigRatAbs"),
		"floor":  interning("BigRatFloor"),
		"ceil":   interning("BigRatCeil"),
		"round":  interning("BigRatRound"),
		"pow":    interning("BigRatPow"),
		"sqrt":   interning("BigRatSqrt"),
		"log":    interning("BigRatLog"),
		"cbrt":   interning("BigRatCbrt"),
		"min":    interning("BigRatMin"),
		"max":    interning("BigRatMax"),
		"<":      interning("BigRatLess"),
		">":      interning("BigRatGreater"),
		"<=":     interning("BigRatAtMost"),
		">=":     interning("BigRatAtLeast"),
		"to-f64": interning("BigRatToFloat"),
		"to-i64": interning("BigRatToInt"),
	},
}

// giving is a container primitive whose result is a container or an element.
func giving(function string, sorts ...int) builtin {
	return builtin{function: function, worker: true, sorts: sorts, wordInputs: true, wordOutput: true}
}

// asking is a container primitive that tests or counts.
func asking(function string, sorts ...int) builtin {
	return builtin{function: function, worker: true, sorts: sorts, wordInputs: true}
}

func (b builtin) number(position int) builtin {
	b.numbers = []int{position}
	return b
}

func (b builtin) swap() builtin {
	b.swapped = true
	return b
}

func (b builtin) negate() builtin {
	b.negated = true
	return b
}

var containerBuiltins = named(map[string]builtin{
	"vec-empty set-empty map-empty": giving("Sequence", output),
	"vec-of pair unstable-fn":       giving("Sequence", output),
	"set-of map-of":                 giving("Normalized", output),
	"vec-length set-length":         asking("Length", 0),
	"vec-get set-get":               giving("Get", 0).number(1),

	"pair-first":  giving("PairFirst", 0),
	"pair-second": giving("PairSecond", 0),

	"vec-append":       giving("VecAppend", output),
	"vec-push":         giving("VecPush", 0),
	"vec-pop":          giving("VecPop", 0),
	"vec-contains":     asking("VecContains", 0),
	"vec-not-contains": asking("VecContains", 0).negate(),
	"vec-set":          giving("VecSet", 0).number(1),
	"vec-remove":       giving("VecRemove", 0).number(1),
	"vec-range":        giving("VecRange", output).number(0),
	"vec-union":        giving("VecUnion", 0),

	"set-insert":       giving("SetInsert", 0),
	"set-remove":       giving("SetRemove", 0),
	"set-union":        giving("SetUnion", 0),
	"set-diff":         giving("SetDiff", 0),
	"set-intersect":    giving("SetIntersect", 0),
	"set-contains":     asking("SetContains", 0),
	"set-not-contains": asking("SetContains", 0).negate(),

	"map-insert":       giving("MapInsert", 0),
	"map-remove":       giving("MapRemove", 0),
	"map-get":          giving("MapGet", 0),
	"map-length":       asking("MapLength", 0),
	"map-contains":     asking("MapContains", 0),
	"map-not-contains": asking("MapContains", 0).negate(),

	"multiset-of":                   giving("MultiSetOf", output),
	"multiset-single":               giving("MultiSetSingle", output).number(1),
	"multiset-insert":               giving("MultiSetInsert", 0),
	"multiset-remove":               giving("MultiSetRemove", 0),
	"multiset-remove-swapped":       giving("MultiSetRemove", 1).swap(),
	"multiset-sum":                  giving("MultiSetSum", 0),
	"multiset-intersection":         giving("MultiSetIntersection", 0),
	"multiset-subtract":             giving("MultiSetSubtract", 0),
	"multiset-subtract-swapped":     giving("MultiSetSubtract", 1).swap(),
	"multiset-length":               asking("MultiSetLength", 0),
	"multiset-count":                asking("MultiSetCount", 0),
	"multiset-contains":             asking("MultiSetContains", 0),
	"multiset-not-contains":         asking("MultiSetContains", 0).negate(),
	"multiset-contains-swapped":     asking("MultiSetContains", 1).swap(),
	"multiset-not-contains-swapped": asking("MultiSetContains", 1).swap().negate(),
	"multiset-reset-counts":         giving("MultiSetResetCounts", 0),
	"multiset-pick":                 giving("MultiSetPick", 0),
	"multiset-pick-max":             giving("MultiSetPickMax", 0),
	"multiset-sum-multisets":        giving("MultiSetFlatten", 0, output),
	"multiset-union-values":         giving("MultiSetUnionValues", 0),

	"unstable-app":                  giving("Apply", 0),
	"unstable-vec-map":              giving("VecMap", 0, 1, output),
	"unstable-multiset-map":         giving("MultiSetMap", 0, 1, output),
	"unstable-multiset-filter":      giving("MultiSetFilter", 0, 1),
	"unstable-multiset-filter-not":  giving("MultiSetFilterNot", 0, 1),
	"unstable-multiset-flat-map":    giving("MultiSetFlatMap", 0, 1),
	"unstable-multiset-reduce":      giving("MultiSetReduce", 0, 2),
	"unstable-multiset-fill-index":  asking("MultiSetFillIndex", 0, 1),
	"unstable-multiset-clear-index": asking("MultiSetClearIndex", 0, 1),
})
