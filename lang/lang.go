// Package lang turns egglog text into a checked, flattened program.
package lang

import (
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// Options changes how a program is loaded.
type Options struct {
	ReadFile func(name string) ([]byte, error) // nil reads from the file system
	Hosts    []*ir.Host                        // Go primitives
	Naive    bool                              // every rule is :naive
}

// Load reads and checks files, in order, as one program. The error is a diag.List.
func Load(files []string, opts Options) (*ir.Program, error) {
	return nil, diag.List{diag.New(ir.Pos{}, "the checker is not written yet")}
}

// Vet returns advice about a valid program.
func Vet(p *ir.Program) diag.List { return nil }
