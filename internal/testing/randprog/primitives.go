package randprog

import "github.com/joingen/joingen/internal/ir"

// A form is an expression with holes. A hole is a letter in braces:
//
//	i b s f z q  an i64, bool, String, f64, BigInt or BigRat
//	n m          a literal from 0 to 5, or from 2 to 9
//	c e v        the container that the form is about, an element or key of it, a value of it
//	C E          the same, where the form compares ids and so must not make any
//	F T O        a function from i64 to i64, from i64 to Unit, from two i64 to i64
//	M            a function from i64 to the element sort
//	V U          a Vec, a MultiSet of i64
//	I            nothing, but the container's elements must be i64
//	J            nothing, but the program must not be meant for egglog
type form struct {
	text string
	risk risk
}

type risk uint8

const (
	safe    risk = iota
	grows        // applied again and again, it makes new values without end
	partial      // it may also fail
)

func forms(r risk, texts ...string) []form {
	list := make([]form, len(texts))
	for i, text := range texts {
		list[i] = form{text, r}
	}
	return list
}

func all(safeForms, growing, failing []string) []form {
	return append(append(forms(safe, safeForms...), forms(grows, growing...)...), forms(partial, failing...)...)
}

// builders make a value of each kind of sort. Unit's are the tests.
var builders = map[ir.SortKind][]form{
	ir.Unit: all(nil, nil, []string{
		"(< {i} {i})", "(> {i} {i})", "(<= {i} {i})", "(>= {i} {i})", "(!= {i} {i})", "(!= {i} {n})", "(< {i} {m})",
		"(guard {b})", "(!= {s} {s})", "(<= {f} {f})", "(> {f} {f})", "(< (exp {f}) 2.5)", "(>= (log {f}) 0.6)",
		"(< {z} {z})", "(>= {z} {z})", "(<= {q} {q})", "(> {q} {q})", "(unstable-app {T} {i})",
		"{J}(string-contains {s} {s})", "{J}(string-has-prefix {s} {s})", "{J}(string-has-suffix {s} {s})", `{J}(string-matches {s} "^s?[0-2]")`,
	}),
	ir.I64: all([]string{
		"(% (+ (% {i} 1000) {n}) {m})", "(% (+ (& {i} 63) (& {i} 63)) {m})", "(% (* (% {i} 97) {m}) 31)",
		"(- (% {i} {m}) (& {i} 3))", "(min {i} {i})", "(max {i} {i})", "(& {i} {m})", "(| (& {i} 7) {n})", "(^ (& {i} 15) {n})",
		"(not-i64 {i})", "(/ {i} {m})", "(>> {i} {n})", "(<< (& {i} 3) {n})", "(abs (% {i} {m}))", "(log2 (max {i} 1))",
		"(ordering-min (& {i} 7) {n})", "(ordering-max (& {i} 7) (& {i} 3))", "(count-matches {s} {s})", "(% (to-i64 {f}) {m})",
		"(unstable-app {F} {i})", "(unstable-app {O} {i} {i})", "(unstable-multiset-reduce {O} {i} {U})",
		"{J}(% (string-length {s}) {m})",
	}, []string{
		"(+ (% {i} 100000) 1)", "(- (/ {i} 2) {m})",
	}, []string{
		"(+ {i} {i})", "(+ {i} 1)", "(- {i} {i})", "(* {i} {i})", "(/ {i} {i})", "(% {i} {i})", "(<< {i} {i})", "(>> {i} {i})",
		"(log2 {i})", "(abs {i})", "(to-i64 {q})", "{J}(string-index {s} {s})", "{J}(parse-i64 {s})",
	}),
	ir.Bool: all([]string{
		"(bool-< {i} {i})", "(bool-> {i} {i})", "(bool-<= {i} {i})", "(bool->= {i} {i})", "(bool-= {i} {i})", "(bool-!= {i} {i})",
		"(not {b})", "(and {b} {b})", "(or {b} {b} {b})", "(xor {b} {b})", "(=> {b} {b})", "(bool-< {z} {z})", "(bool-= {z} {z})",
	}, nil, nil),
	ir.String: all([]string{
		"(to-string (% {i} 50))", `(+ "s" (to-string (% {i} {m})))`, "(to-string (max {f} 0.25))", "(to-string {z})",
	}, []string{
		`(+ {s} "x" {s})`, `(replace {s} {s} "é")`,
	}, []string{
		"{J}(substring {s} (& {i} 1) (& {i} 3))", `{J}(string-capture {s} "(s)?(.*)" (% {i} 4))`,
	}),
	ir.F64: all([]string{
		"(to-f64 (% {i} 50))", "(min {f} {f})", "(max {f} {f})", "(neg {f})", "(abs {f})", "(to-f64 {q})",
	}, []string{
		"(+ {f} {f})", "(- {f} {f})", "(* {f} {f})", "(/ {f} 3.0)", "(^ (to-f64 (% {i} 9)) 3.0)", "(sqrt (abs {f}))",
	}, []string{
		"(/ {f} {f})", "(% {f} {f})", "(sqrt {f})", "{J}(parse-f64 {s})",
	}),
	ir.BigInt: all([]string{
		"(bigint {i})", "(bigint {i})", "(min {z} {z})", "(max {z} {z})", "(not-Z {z})", "(bits {z})", "(% {z} (bigint {m}))",
		"(/ {z} (bigint {m}))", "(>> {z} {n})", "(numer {q})", "(denom {q})",
	}, []string{
		"(+ {z} {z})", "(- {z} {z})", "(* {z} (bigint {i}))", "(<< {z} 40)", "(& {z} {z})", "(| {z} {z})", "(^ {z} {z})",
	}, []string{
		"(/ {z} {z})", "(% {z} {z})", "(from-string {s})",
	}),
	ir.BigRat: all([]string{
		"(bigrat (bigint (% {i} 50)) (bigint {m}))", "(min {q} {q})", "(max {q} {q})", "(neg {q})", "(abs {q})",
		"(floor {q})", "(ceil {q})", "(round {q})",
	}, []string{
		"(+ {q} {q})", "(- {q} {q})", "(* {q} (bigrat (bigint {m}) (bigint -7)))",
	}, []string{
		"(/ {q} {q})", "(sqrt {q})", "(pow {q} (bigrat (bigint (% {i} 3)) (bigint 1)))", "(bigrat {z} {z})",
	}),
	ir.Vec: all([]string{
		"(vec-of {e})", "(vec-of {e} {e})", "(vec-of {e} {e} {e})", "(vec-push (vec-empty) {e})", "(vec-pop {c})",
		"{I}(vec-range (% {i} 11))", "{I}(unstable-vec-map {F} {c})",
	}, []string{
		"(vec-push {c} {e})", "(vec-append {c} (vec-of {e}))", "(vec-set (vec-push {c} {e}) 0 {e})", "(unstable-vec-map {M} {V})",
	}, []string{
		"(vec-set {c} {n} {e})", "(vec-remove {c} {i})", "(vec-append {c} {c})",
	}),
	ir.Set: all([]string{
		"(set-of {e})", "(set-of {e} {e})", "(set-of {e} {e} {e})", "(set-insert (set-empty) {e})",
		"(set-remove {C} {E})", "(set-diff {C} {C})", "(set-intersect {C} {C})",
	}, []string{
		"(set-insert {c} {e})", "(set-union {c} {c})",
	}, nil),
	ir.MultiSet: all([]string{
		"(multiset-of {e})", "(multiset-of {e} {e})", "(multiset-of {e} {e} {e})", "(multiset-single {e} (& {i} 3))",
		"(multiset-intersection {C} {C})", "(multiset-reset-counts {C})", "{I}(unstable-multiset-map {F} {c})",
		"{I}(unstable-multiset-filter {T} {c})", "{I}(unstable-multiset-filter-not {T} {c})",
	}, []string{
		"(multiset-insert {c} {e})", "(multiset-sum {c} (multiset-of {e}))",
	}, []string{
		"(multiset-remove {C} {E})", "(multiset-subtract {C} {C})", "(multiset-remove-swapped {E} {C})", "(multiset-subtract-swapped {C} {C})",
	}),
	ir.Map: all([]string{
		"(map-insert (map-empty) {e} {v})", "(map-of {e} {v} {e} {v})", "(map-remove {C} {E})",
	}, []string{
		"(map-insert {c} {e} {v})",
	}, nil),
	ir.Pair: all([]string{"(pair {e} {v})"}, nil, nil),
}

// An observer takes a container apart. Its result is an i64 (i), an element (e),
// a value (v) or a test (t).
type observer struct {
	result byte
	form
}

var observers = map[ir.SortKind][]observer{
	ir.Vec: {
		{'i', form{"(vec-length {C})", safe}}, {'e', form{"(vec-get {C} {n})", partial}}, {'e', form{"(vec-get {C} 0)", partial}},
		{'e', form{"(vec-get (vec-push {C} {E}) 0)", safe}},
		{'t', form{"(vec-contains {C} {E})", partial}}, {'t', form{"(vec-not-contains {C} {E})", partial}},
	},
	ir.Set: {
		{'i', form{"(set-length {C})", safe}}, {'i', form{"{I}(set-get (set-of (& {i} 7) (& {i} 15) 16) 1)", safe}},
		{'t', form{"(set-contains {C} {E})", partial}}, {'t', form{"(set-not-contains {C} {E})", partial}},
	},
	ir.MultiSet: {
		{'i', form{"(multiset-length {C})", safe}}, {'i', form{"(multiset-count {C} {E})", safe}},
		{'i', form{"{I}(multiset-pick (multiset-of (& {i} 7) {n}))", safe}},
		{'i', form{"{I}(multiset-pick-max (multiset-of (& {i} 3) (& {i} 3) {n}))", safe}},
		{'t', form{"(multiset-contains {C} {E})", partial}}, {'t', form{"(multiset-not-contains {C} {E})", partial}},
		{'t', form{"(multiset-contains-swapped {E} {C})", partial}}, {'t', form{"(multiset-not-contains-swapped {E} {C})", partial}},
	},
	ir.Map: {
		{'i', form{"(map-length {C})", safe}}, {'v', form{"(map-get {C} {E})", partial}},
		{'t', form{"(map-contains {C} {E})", partial}}, {'t', form{"(map-not-contains {C} {E})", partial}},
	},
	ir.Pair: {{'e', form{"(pair-first {C})", safe}}, {'v', form{"(pair-second {C})", safe}}},
}

var literals = map[ir.SortKind][]string{
	ir.Unit:   {"()"},
	ir.Bool:   {"true", "false"},
	ir.I64:    {"0", "1", "2", "3", "0", "1", "2", "3", "4", "5", "7", "-1", "2147483648"},
	ir.String: {`"s0"`, `"s1"`, `"s2"`, `"s0"`, `"s1"`, `""`, `"1"`, `"a \"b\", \\ é"`},
	ir.F64:    {"0.0", "0.5", "1.0", "1.5", "0.0", "0.5", "1.0", "-2.25", "1e21", "NaN", "inf"},
	ir.BigInt: {"(bigint 0)", "(bigint 1)", "(bigint 2)", `(from-string "-123456789012345678901234567890")`},
	ir.BigRat: {"(bigrat (bigint 1) (bigint 2))", "(bigrat (bigint 4) (bigint 1))", "(bigrat (bigint -5) (bigint 2))"},
}

// plainest is a builder of each container that needs nothing but elements.
var plainest = map[ir.SortKind]string{
	ir.Vec: "(vec-of {e})", ir.Set: "(set-of {e})", ir.MultiSet: "(multiset-of {e})", ir.Map: "(map-of {e} {v})", ir.Pair: "(pair {e} {v})",
}

var empties = map[ir.SortKind]string{ir.Vec: "(vec-empty)", ir.Set: "(set-empty)", ir.MultiSet: "(multiset-of)", ir.Map: "(map-empty)"}
