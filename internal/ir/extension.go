package ir

import (
	"iter"
	"slices"
)

// This file has what is left of egglog-experimental's extensions once their sugar is expanded.

// IsRational reports whether s is Rational, whose values are the BigRats with parts that fit an i64.
func (s *Sort) IsRational() bool { return s.Kind == BigRat && s.Index != int(BigRat) }

// Definition is the body of a primitive that the program defines. Its first variables are the parameters.
type Definition struct {
	Expr
	Text string
	Uses []*Primitive // those that it calls, at any depth, each once
}

// DefinitionTables returns the tables that p calls if the program defines it, at any depth.
func (p *Primitive) DefinitionTables() (tables []*Table) {
	if p.Body == nil {
		return nil
	}
	for _, part := range append([]*Primitive{p}, p.Body.Uses...) {
		if part.Body == nil {
			continue
		}
		for _, step := range part.Body.Steps {
			if step.Table != nil && !slices.Contains(tables, step.Table) {
				tables = append(tables, step.Table)
			}
		}
	}
	return tables
}

// Involves reports whether p, or a primitive that its definition calls, passes a test.
func (p *Primitive) Involves(test func(*Primitive) bool) bool {
	return test(p) || p.Body != nil && slices.ContainsFunc(p.Body.Uses, test)
}

// Price says that an entry of Costs replaces the cost of the row of Constructor with the same key.
type Price struct{ Constructor, Costs *Table }

// Block is a part of a run-schedule that has extension steps. Its steps are commands. One is
// settled unless it is a Run that did not come to rest, or a Block that had such a step.
type Block struct {
	At
	Kind  ScheduleKind // Sequence, Saturate, or Repeat, which makes all its passes
	Times int64
	Body  []Command
}

// Scheduler is a back-off scheduler.
type Scheduler struct {
	Slot                  int // no two schedulers that exist at once have the same
	Pos                   Pos
	MatchLimit, BanLength int64
}

// NewScheduler starts a scheduler afresh.
type NewScheduler struct {
	At
	Scheduler *Scheduler
}

// MultiExtract prints variants of several terms.
type MultiExtract struct {
	At
	Exprs []Expr // the number of variants, and then the terms
}

// KeepBest shrinks the graph to the best terms of some tables.
type KeepBest struct {
	At
	Exprs   []Expr // the names of the tables
	Text    string
	Derived []*Table // the :derived tables so far, which it leaves alone
}

// PrintTableStats describes the columns of Table, or of all tables if it is nil.
type PrintTableStats struct {
	At
	Table *Table
}

// Leaves yields commands in written order, with each Fail and Block replaced by what it holds.
func Leaves(commands ...Command) iter.Seq[Command] {
	return func(yield func(Command) bool) { eachLeaf(commands, yield) }
}

func eachLeaf(commands []Command, yield func(Command) bool) bool {
	return !slices.ContainsFunc(commands, func(command Command) bool {
		switch c := command.(type) {
		case nil:
			return false
		case *Fail:
			return !eachLeaf([]Command{c.Command}, yield)
		case *Block:
			return !eachLeaf(c.Body, yield)
		}
		return !yield(command)
	})
}
