// Package lang turns egglog text into a checked, flattened program.
package lang

import (
	"io"
	"os"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/check"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/vet"
)

// Options changes how a program is loaded.
type Options struct {
	ReadFile func(name string) ([]byte, error) // nil reads from the file system
	Hosts    []*ir.Host                        // Go primitives: extra overloads, allowed everywhere
	Types    []*ir.GoType                      // the Go types that are marked as sorts
	Naive    bool                              // every rule is :naive
}

// Load reads and checks files, in order, as one program. The error is a diag.List.
func Load(files []string, opts Options) (*ir.Program, error) {
	if opts.ReadFile == nil {
		opts.ReadFile = ReadFile
	}
	program, errs := check.Program(files, check.Config(opts))
	if len(errs) > 0 {
		return nil, errs.Sorted().Quote(program.Sources)
	}
	return program, nil
}

// ReadFile is os.ReadFile, but stops as soon as the file is too large for Load.
func ReadFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	return io.ReadAll(io.LimitReader(file, limits.SourceBytes+1))
}

// Traps returns the part of Vet's advice that is about queries which match more than they seem to.
func Traps(p *ir.Program) diag.List { return vet.Traps(p).Sorted().Quote(p.Sources) }

// Vet returns advice about a valid program.
func Vet(p *ir.Program) diag.List { return vet.Program(p).Sorted().Quote(p.Sources) }

// Slips returns the Traps that would be errors anywhere but in an extension of egglog-experimental.
func Slips(p *ir.Program) diag.List { return vet.Slips(p).Sorted().Quote(p.Sources) }
