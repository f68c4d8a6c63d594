// Package clause describes rules, checks and top-level actions as data, for the
// packages that search a graph after the fact: nomatch and proof.
//
// Only generated code may use this package: see the engine package's contract.
package clause

import (
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
)

// Source describes a program. Each clause in it is text, which is parsed only when a question needs it.
type Source struct {
	Rules []string // by rule
	// Actions has a line for each top-level action that names a class: its clause, a tab, and its quoted position.
	Actions string
	// Idempotent lists the functions that ignore a value which they have merged before.
	Idempotent []engine.TableID
	// Evident lists the rules whose frames need not be kept, since each row that they write has the whole frame in it.
	Evident []engine.RuleID
	// Strata lists the derived tables, with those together that depend on each other.
	Strata [][]engine.TableID
}

// Clause is a body and its actions. Every operand is the number of a Var.
type Clause struct {
	Never    bool // it equates different literals
	Subsumed bool // it sees subsumed rows
	Vars     []Var
	Atoms    []Atom
	Calls    []Call
	Steps    []Step
	Frame    []int // as in the rule's engine.Query
}

// Var is a variable or a constant.
type Var struct {
	Sort    engine.SortID
	Name    string // the author's, if any
	IsConst bool
	Word    uint32
}

// Atom matches a row. It has an operand for each stored column.
type Atom struct {
	Table engine.TableID
	Cols  []int
}

// Call applies a primitive or, if Sub is set, an absent or an aggregate.
type Call struct {
	Primitive engine.PrimitiveID // of an aggregate: what combines two values, or -1
	Args      []int
	Out       int
	Sub       *Sub
}

// Sub is an absent or an aggregate.
type Sub struct {
	Clause
	Name   string
	Params []int // its variable for each argument of the Call
	Value  int   // what it aggregates, or -1
}

// Op is the kind of a Step.
type Op int

// The steps that can make a row or a value.
const (
	Construct Op = iota
	Lookup
	Compute
	Set
	Union
)

// Step is an action. Of is its table or primitive, and Out its result, or -1.
type Step struct {
	Op   Op
	Of   int
	Args []int
	Out  int
}

// Parse reads a clause: the fields of the types above, in order, between single
// spaces. A list starts with its length. A Var is its sort, and then ?name or its word.
func Parse(text string) *Clause {
	c := (&parser{text}).clause()
	return &c
}

type parser struct{ rest string }

func (p *parser) word() (word string) {
	word, p.rest, _ = strings.Cut(p.rest, " ")
	return word
}

func (p *parser) number() int { return int(mustParse(p.word())) }

func mustParse(word string) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		panic("joingen: a generated clause is damaged: " + err.Error())
	}
	return n
}

func list[T any](p *parser, element func() T) []T {
	elements := make([]T, p.number())
	for i := range elements {
		elements[i] = element()
	}
	return elements
}

func (p *parser) numbers() []int { return list(p, p.number) }

func (p *parser) clause() Clause {
	return Clause{p.number() != 0, p.number() != 0, list(p, p.variable), list(p, p.atom), list(p, p.call), list(p, p.step), p.numbers()}
}

func (p *parser) variable() Var {
	sort, word := engine.SortID(p.number()), p.word()
	if name, isVariable := strings.CutPrefix(word, "?"); isVariable {
		return Var{Sort: sort, Name: name}
	}
	return Var{Sort: sort, IsConst: true, Word: uint32(mustParse(word))}
}

func (p *parser) atom() Atom { return Atom{engine.TableID(p.number()), p.numbers()} }

func (p *parser) call() Call {
	call := Call{Primitive: engine.PrimitiveID(p.number()), Args: p.numbers(), Out: p.number()}
	if p.number() != 0 {
		call.Sub = &Sub{p.clause(), p.word(), p.numbers(), p.number()}
	}
	return call
}

func (p *parser) step() Step { return Step{Op(p.number()), p.number(), p.numbers(), p.number()} }

// Items returns how many atoms and calls there are. The atoms are numbered first.
func (c *Clause) Items() int { return len(c.Atoms) + len(c.Calls) }

// Operands returns the inputs of an item, and its output or -1.
func (c *Clause) Operands(p *engine.Program, item int) (inputs []int, output int) {
	if item >= len(c.Atoms) {
		call := &c.Calls[item-len(c.Atoms)]
		return call.Args, call.Out
	}
	atom := &c.Atoms[item]
	if keys := len(p.Tables[atom.Table].Inputs); keys < len(atom.Cols) {
		return atom.Cols[:keys], atom.Cols[keys]
	}
	return atom.Cols, -1
}

// Order returns the items much as they were written: the atoms in turn, and each call once it has its arguments.
func (c *Clause) Order(given []int) (items []int) {
	bound, placed := make([]bool, len(c.Vars)), make([]bool, len(c.Calls))
	for _, v := range given {
		bound[v] = true
	}
	for atom := 0; ; atom++ {
		for i, call := range c.Calls {
			ready := !placed[i]
			for _, v := range call.Args {
				ready = ready && (bound[v] || c.Vars[v].IsConst)
			}
			if ready {
				items, placed[i], bound[call.Out] = append(items, len(c.Atoms)+i), true, true
			}
		}
		if atom == len(c.Atoms) {
			return items
		}
		items = append(items, atom)
		for _, v := range c.Atoms[atom].Cols {
			bound[v] = true
		}
	}
}
