package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// This file explains the errors of programs that were written for another egglog: an older or
// a newer one, or one that a Rust program had added to. It accepts nothing.

const useGoSort = "declare a Go type marked //joingen:sort, with Go primitives for its operations"

// oldCommands says what to write today for each command that egglog has dropped.
var oldCommands = map[string]string{
	"define":        "(let NAME EXPR)",
	"declare":       "(constructor NAME () SORT), and (NAME) to use it",
	"query-extract": "(extract EXPR)",
	"simplify":      "(let $e EXPR) (run-schedule SCHEDULE) (extract $e), between (push) and (pop)",
	"unstable-cost": "(set-cost (CONSTRUCTOR EXPR...) COST), and declare the constructor inside (with-dynamic-cost ...)",
	"calc":          "(let ...) for each term, then (run COUNT) and (check (= A B))",
	"print":         "(print-function TABLE COUNT)",
	"print-table":   "(print-function TABLE COUNT)",
	"add-ruleset":   "(ruleset NAME), and :ruleset NAME on each of its rules",
	"load-ruleset":  "(run RULESET COUNT)",
	"clear-rules":   "(push) before the rules, and (pop) in its place",
	"set-option":    "nothing: leave it out",
	"check-proof":   "(prove FACT...)",
}

// oldOptions does the same for options, by command.
var oldOptions = map[[2]string]string{
	{"function", ":cost"}:     "only a constructor has a cost: if it builds terms write constructor in place of function, and otherwise leave :cost out",
	{"function", ":default"}:  "leave it out, and set each row before it is looked up",
	{"function", ":on_merge"}: "leave it out, and let a rule do those actions",
}

var (
	newerSorts = []string{"Maybe", "Either"}
	// newerPrimitives says what can stand in for each.
	newerPrimitives = map[string]string{
		"unstable-catch": "call the primitive in a query, where a failure is no match, and use absent for the other case",
		"unstable-subst": "declare a constructor for the substitution, and rewrites that push it down each term",
		"map-fold-kv":    "keep the entries in a table, and use an aggregate such as sum-over",
		"f64-is-finite":  "write (< (abs x) inf)",
	}
	// rustSorts are those that well-known hosts of egglog add, and Rust's own number types.
	rustSorts = []string{"PyObject", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i128", "isize", "f32"}
	// sortSpellings has the sorts that need no declaring, by their names in Rust and their other names in Go.
	sortSpellings = map[string]string{
		"u8": "uint8", "u16": "uint16", "u32": "uint32", "u64": "uint64", "usize": "uint", "i8": "int8", "i16": "int16", "i32": "int32", "isize": "int",
		"byte": "uint8", "rune": "int32", "int64": "i64", "float64": "f64",
	}
)

func oldSyntax(name *syntax.Node, today string) *diag.Diagnostic {
	return diag.New(name.Pos(), "%s is old syntax, which egglog 3.0.0 no longer has", name.Text).WithHint("write %s", today)
}

func newer(name *syntax.Node) *diag.Diagnostic {
	return diag.New(name.Pos(), "%s is newer than egglog 3.0.0, the version that joingen runs", name.Text).
		WithHint("in its place, %s; or, for values that hold no terms, %s", cmp.Or(newerPrimitives[name.Text], "declare a datatype with a constructor for each case"), useGoSort)
}

// oldCommand reports n if it is a command of an older egglog, and returns whether it is.
func (c *checker) oldCommand(n *syntax.Node) bool {
	head := n.Head()
	today, isOld := oldCommands[head]
	if !isOld {
		return false
	}
	plain, opts := beforeOptions(n.Items[1:])
	switch {
	case head == "define" && len(plain) == 2:
		today = "(let " + plain[0].Brief() + " " + plain[1].Brief() + ")"
	case head == "declare" && len(plain) == 2:
		name := plain[0].Brief()
		today = "(constructor " + name + " () " + plain[1].Brief() + "), and (" + name + ") to use it"
	case head == "query-extract" && len(plain) == 1:
		today = "(extract " + plain[0].Brief() + "); if it has variables, add its matches to a relation with a rule, and print that"
	case head == "query-extract" && len(opts) == 3 && opts[0].Text == ":variants":
		today = "(extract " + opts[2].Brief() + " " + opts[1].Brief() + ")"
	case head == "simplify" && len(plain) == 2:
		run := "(run-schedule " + plain[0].Brief() + ")"
		if plain[0].Kind == syntax.Int {
			run = "(run " + plain[0].Text + ")"
		}
		today = "(push) (let $e " + plain[1].Brief() + ") " + run + " (extract $e) (pop)"
	}
	c.report(oldSyntax(n.Items[0], today))
	if (head == "define" || head == "declare") && len(plain) > 0 {
		c.poison(plain[0])
	}
	return true
}

// foreignCallee explains a call of something that is not there, or returns nil.
func foreignCallee(name *syntax.Node) *diag.Diagnostic {
	switch text := name.Text; {
	case text == "unstable-cost":
		return oldSyntax(name, oldCommands[text])
	case text == "define":
		return oldSyntax(name, "(let NAME EXPR)")
	case text == "extract", text == "query-extract":
		return diag.New(name.Pos(), "%s inside a rule is old syntax: in egglog 3.0.0 extract is only a top-level command", text).
			WithHint("add the value to a relation here, and after the run write (print-function RELATION), or (extract EXPR)")
	case newerPrimitives[text] != "", strings.HasPrefix(text, "maybe-"), strings.HasPrefix(text, "either-"):
		return newer(name)
	case text == "!":
		return diag.New(name.Pos(), "unknown table or primitive !").WithHint("(absent FACT...) holds if the facts have no match")
	case text == "count", text == "sum":
		return diag.New(name.Pos(), "unknown table or primitive %s", text).WithHint("the aggregate is %s-over", text)
	case text == freshForm:
		return diag.New(name.Pos(), "%s can only stand in the actions of a rule or a for", text)
	case text == setCost:
		return diag.New(name.Pos(), "%s is an action, not an expression: it cannot stand here", text)
	case text == "run-with", text == "eval":
		return diag.New(name.Pos(), "%s is a step of a schedule: it can only stand inside run-schedule", text)
	}
	return nil
}

// foreignSort adds to the error for an unknown sort or container, or replaces it.
func foreignSort(name *syntax.Node, unknown *diag.Diagnostic) *diag.Diagnostic {
	switch {
	case slices.Contains(newerSorts, name.Text):
		return newer(name)
	case slices.Contains(rustSorts, name.Text):
		unknown = diag.New(name.Pos(), "%s is not a sort of egglog: a program that embeds egglog must have added it in Rust", name.Text).
			WithHint("in its place, %s", useGoSort)
	case unknown.Hint == "" && len(unknown.Related) == 0:
		unknown.WithHint("if it is meant to come from Go, or was written in Rust, %s", useGoSort)
	}
	if sort := sortSpellings[name.Text]; sort != "" {
		unknown.WithHint("write %s; other types can be Go sorts, marked //joingen:sort", sort)
	}
	return unknown
}

// oldOption reports an option that an older egglog had, or a newer one has, and returns whether it is one.
func (c *checker) oldOption(command string, name *syntax.Node) bool {
	today, isOld := oldOptions[[2]string{command, name.Text}]
	if isOld {
		c.errorf(name, "%s on a %s is old syntax, which egglog 3.0.0 no longer has", name.Text, command).WithHint("%s", today)
	}
	return isOld
}

// foreignExtract reports an extract with the options of another egglog, and returns whether it is one.
func (c *checker) foreignExtract(n *syntax.Node) bool {
	plain, opts := beforeOptions(n.Items[1:])
	switch {
	case len(opts) < 2:
		return false
	case opts[0].Text == ":extractor":
		c.report(newer(opts[0]).WithHint("leave it out; a Go program can choose how to extract through the generated package"))
	case n.Head() == "extract" && opts[0].Text == ":variants" && len(plain)+len(opts) == 3:
		c.report(oldSyntax(opts[0], "(extract "+slices.Concat(plain, opts[2:])[0].Brief()+" "+opts[1].Brief()+")"))
	default:
		return false
	}
	return true
}

// lacksMerge reports a function with neither :merge nor :no-merge, which an older egglog accepted.
func (c *checker) lacksMerge(n *syntax.Node, returnsClass bool) {
	name := n.Items[1].Brief()
	if output := n.Items[3]; output.Text == "Unit" {
		c.errorf(n.Items[1], "function %s has no :merge, which is old syntax for a relation", name).WithHint("write (relation %s %s)", name, n.Items[2].Brief())
		return
	}
	if !returnsClass {
		c.errorf(n.Items[1], "function %s needs :merge EXPR or :no-merge", name).
			WithHint("a function with neither is old syntax, and meant :no-merge")
		return
	}
	c.errorf(n.Items[1], "function %s has no :merge, which is old syntax for a constructor", name).
		WithHint("write (constructor %s %s); or, if it does not build terms, add :merge EXPR or :no-merge", name, syntax.Join(n.Items[2:]))
}
