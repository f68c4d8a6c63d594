package prims

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// Unused returns the entries of the tables of builtins that program does not call.
func Unused(program *ir.Program) []string {
	tables := []map[string]builtin{anySortBuiltins, containerBuiltins}
	for _, table := range baseBuiltins {
		tables = append(tables, table)
	}
	var unused []string
	for _, table := range tables {
		for name, b := range table {
			calls := func(p *ir.Primitive) bool { return p.Name == name && builtinFor(p).function == b.function }
			if !slices.ContainsFunc(program.Primitives, calls) {
				unused = append(unused, name+" ("+b.function+")")
			}
		}
	}
	return unused
}
