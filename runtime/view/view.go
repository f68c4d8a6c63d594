// Package view serves the API that generate -terms adds: it extracts many roots at once,
// treats all constructors alike, as an operator with children and values, and parses terms.
//
// A constructor's arguments are flattened in order. A class is a child. A container is
// its length, as an int value, and then its contents: a pair has no length, a map has each
// key and then its value, and a multiset each element and then its int64 count. Anything
// else is a value.
//
// Only generated code may use this package: see the engine package's contract.
package view

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/cheapest"
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
)

// Node is a node of a term that is being built.
type Node = extract.Node

// Constructor returns the function that makes the term struct of a node, from the parts that b has.
type Constructor func(b *terms.Builder) func(*Node) terms.Term

// Ops describes the constructors of a generated package. It is immutable.
type Ops struct {
	program *engine.Program
	byName  map[string]engine.TableID
}

// NewOps describes the given constructors of a program.
func NewOps(p *engine.Program, constructors ...engine.TableID) *Ops {
	ops := &Ops{p, make(map[string]engine.TableID, len(constructors))}
	for _, id := range constructors {
		ops.byName[p.Tables[id].Name] = id
	}
	return ops
}

// Named finds a constructor. If there is none, the result is no constructor's number.
func (o *Ops) Named(name string) (engine.TableID, bool) {
	if id, ok := o.byName[name]; ok {
		return id, true
	}
	return extract.NoTable, false
}

func (o *Ops) has(op engine.TableID) bool {
	if op < 0 || int(op) >= len(o.program.Tables) {
		return false
	}
	id, _ := o.Named(o.program.Tables[op].Name)
	return id == op
}

func (o *Ops) def(op engine.TableID) *engine.TableDef {
	if !o.has(op) {
		panic(typed.Misuse("there is no constructor %d", op))
	}
	return &o.program.Tables[op]
}

// Name returns the egglog name of a constructor.
func (o *Ops) Name(op engine.TableID) string {
	if !o.has(op) {
		return "(no such constructor)"
	}
	return o.program.Tables[op].Name
}

// Sorts returns the names of a constructor's sorts.
func (o *Ops) Sorts(op engine.TableID) (inputs []string, output string) {
	def := o.def(op)
	for _, sort := range def.Inputs {
		inputs = append(inputs, o.program.Sorts[sort].Name)
	}
	return inputs, o.program.Sorts[def.Output].Name
}

// isValue reports whether a view holds a sort's values as they are.
func isValue(kind engine.Kind) bool { return kind < engine.Eq || kind == engine.Fn }

// rowCost is the type of terms.Costs.Own.
type rowCost = func(table engine.TableID, row []uint32, declared uint64) uint64

// ByOp prices a row by its constructor and then, unless that forbids it, by next, which may be nil.
func ByOp[Op ~int32](price func(Op, uint64) uint64, next rowCost) rowCost {
	return func(table engine.TableID, row []uint32, declared uint64) uint64 {
		cost := price(Op(table), declared)
		if next == nil || cost == cheapest.Forbidden {
			return cost
		}
		return next(table, row, cost)
	}
}
