package prims

import "github.com/joingen/joingen/internal/ir"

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

type flags uint8

const (
	total flags = 0
	fails flags = 1 << iota
	variadic
	reads
	writes
	ofI64 // only for containers of i64
	ofIDs // only for containers of an eq-sort
)

// bounded marks a primitive that fails only by stopping the run at a size limit.
const bounded = fails

// row gives one signature to each of its names, which spaces separate.
type row struct {
	names  string
	inputs []slot
	output slot
	flags  flags
}

func in(slots ...slot) []slot { return slots }

const (
	comparisons     = "< > <= >="
	boolComparisons = "bool-= bool-< bool-> bool-<= bool->="
)

var baseRows = []row{
	{"!= value-eq", in(anySort, anySort), unit, fails},
	{"bool-!=", in(anySort, anySort), boolean, total},
	{"ordering-min ordering-max", in(anySort, anySort), anySort, total},

	{"+ - * / % << >>", in(i64, i64), i64, fails},
	{"& | ^ min max", in(i64, i64), i64, total},
	{"not-i64", in(i64), i64, total},
	{"log2 abs", in(i64), i64, fails},
	{comparisons, in(i64, i64), unit, fails},
	{boolComparisons, in(i64, i64), boolean, total},
	{"to-string", in(i64), str, total},
	{"to-f64", in(i64), f64, total},

	{"not", in(boolean), boolean, total},
	{"and xor =>", in(boolean, boolean), boolean, total},
	{"or", in(boolean), boolean, variadic},
	{"guard", in(boolean), unit, fails},

	{"+ - * ^ min max", in(f64, f64), f64, total},
	{"/ %", in(f64, f64), f64, fails},
	{"neg abs exp", in(f64), f64, total},
	{"log sqrt", in(f64), f64, fails},
	{comparisons, in(f64, f64), unit, fails},
	{"to-i64", in(f64), i64, total},
	{"to-string", in(f64), str, total},

	{"+", in(str), str, variadic | bounded},
	{"replace", in(str, str, str), str, bounded},
	{"count-matches", in(str, str), i64, total},

	{"bigint", in(i64), bigint, total},
	{"to-string", in(bigint), str, total},
	{"from-string", in(str), bigint, fails},
	{"+ - min max & | ^", in(bigint, bigint), bigint, total},
	{"*", in(bigint, bigint), bigint, bounded},
	{"not-Z bits", in(bigint), bigint, total},
	{"/ %", in(bigint, bigint), bigint, fails},
	{"<< >>", in(bigint, i64), bigint, fails},
	{comparisons, in(bigint, bigint), unit, fails},
	{boolComparisons, in(bigint, bigint), boolean, total},

	{"bigrat", in(bigint, bigint), bigrat, fails},
	{"numer denom", in(bigrat), bigint, total},
	{"+ - *", in(bigrat, bigrat), bigrat, bounded},
	{"min max", in(bigrat, bigrat), bigrat, total},
	{"/ pow", in(bigrat, bigrat), bigrat, fails},
	{"neg abs floor ceil round", in(bigrat), bigrat, total},
	{"sqrt log cbrt", in(bigrat), bigrat, fails},
	{comparisons, in(bigrat, bigrat), unit, fails},
	{"to-f64", in(bigrat), f64, total},
	{"to-i64", in(bigrat), i64, fails},
}

var containerRows = map[ir.SortKind][]row{
	ir.Vec: {
		{"vec-empty", in(), self, total},
		{"vec-of", in(first), self, variadic},
		{"vec-append", in(self), self, variadic | bounded},
		{"vec-push", in(self, first), self, total},
		{"vec-pop", in(self), self, total},
		{"vec-length", in(self), i64, total},
		{"vec-contains vec-not-contains", in(self, first), unit, fails},
		{"vec-get", in(self, i64), first, fails},
		{"vec-set", in(self, i64, first), self, fails},
		{"vec-remove", in(self, i64), self, fails},
		{"vec-range", in(i64), self, ofI64 | bounded},
		{"vec-union", in(self, self), self, fails | writes | ofIDs},
	},
	ir.Set: {
		{"set-empty", in(), self, total},
		{"set-of", in(first), self, variadic},
		{"set-insert set-remove", in(self, first), self, total},
		{"set-union set-diff set-intersect", in(self, self), self, total},
		{"set-length", in(self), i64, total},
		{"set-contains set-not-contains", in(self, first), unit, fails},
		{"set-get", in(self, i64), first, fails},
	},
	ir.Map: {
		{"map-empty", in(), self, total},
		{"map-of", in(first, second), self, variadic},
		{"map-insert", in(self, first, second), self, total},
		{"map-remove", in(self, first), self, total},
		{"map-get", in(self, first), second, fails},
		{"map-length", in(self), i64, total},
		{"map-contains map-not-contains", in(self, first), unit, fails},
	},
	ir.Pair: {
		{"pair", in(first, second), self, total},
		{"pair-first", in(self), first, total},
		{"pair-second", in(self), second, total},
	},
	ir.MultiSet: {
		{"multiset-of", in(first), self, variadic},
		{"multiset-single", in(first, i64), self, fails},
		{"multiset-insert", in(self, first), self, bounded},
		{"multiset-remove", in(self, first), self, fails},
		{"multiset-remove-swapped", in(first, self), self, fails},
		{"multiset-sum", in(self, self), self, bounded},
		{"multiset-intersection", in(self, self), self, total},
		{"multiset-subtract multiset-subtract-swapped", in(self, self), self, fails},
		{"multiset-length", in(self), i64, total},
		{"multiset-count", in(self, first), i64, total},
		{"multiset-contains multiset-not-contains", in(self, first), unit, fails},
		{"multiset-contains-swapped multiset-not-contains-swapped", in(first, self), unit, fails},
		{"multiset-reset-counts", in(self), self, total},
		{"multiset-pick multiset-pick-max", in(self), first, fails},
		{"multiset-union-values", in(self), first, fails | writes | ofIDs},
	},
}
