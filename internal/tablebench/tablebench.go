// Package tablebench holds the generated tables that sequence tables are measured
// against. The benchmarks themselves are in runtime/internal/seq.
package tablebench

import (
	"slices"
	"strconv"

	"github.com/joingen/joingen/runtime/engine"
)

//go:generate go run ../../cmd/joingen generate tables.egg

// NewDB returns a graph of tables.egg with every rule active, in a program that
// has so many unrelated functions more. Each of those holds a row.
func NewDB(threads, unrelated int) (*engine.DB, error) {
	program := jgProgram
	program.Tables = slices.Clone(program.Tables)
	for i := range unrelated {
		def := program.Tables[TableNamed("unrelated")]
		def.Name += strconv.Itoa(i)
		program.Tables = append(program.Tables, def)
	}
	db := engine.New(&program, engine.Options{Threads: threads})
	for t := range program.Tables {
		db.Declare(engine.TableID(t))
		if t >= len(jgProgram.Tables) {
			db.Set(engine.TableID(t), 0, db.FreshID())
		}
	}
	for r := range program.Rules {
		db.Activate(engine.RuleID(r))
	}
	return db, db.Commit()
}

// TableNamed returns a table of tables.egg.
func TableNamed(name string) engine.TableID {
	return engine.TableID(slices.IndexFunc(jgProgram.Tables, func(t engine.TableDef) bool { return t.Name == name }))
}

// RulesetNamed returns a ruleset of tables.egg.
func RulesetNamed(name string) engine.RulesetID {
	return engine.RulesetID(slices.IndexFunc(jgProgram.Rulesets, func(r engine.Ruleset) bool { return r.Name == name }))
}
