package prims

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// Unused returns the implementations of primitives that program does not call.
func Unused(program *ir.Program) []string {
	var unused []string
	for name, families := range NewCatalog(program.Sorts).families {
		for _, f := range families {
			for _, function := range []string{f.code.Func, f.code.forI64} {
				calls := func(p *ir.Primitive) bool { return p.Name == name && p.Builtin.Func == function }
				if function != "" && !slices.ContainsFunc(program.Primitives, calls) {
					unused = append(unused, name+" ("+function+")")
				}
			}
		}
	}
	return unused
}
