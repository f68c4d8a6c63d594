// Package gen turns a checked program into Go source files, in memory. The same
// program always gives the same bytes.
//
// It serves the joingen command, and promises nothing to other programs.
package gen

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/api"
	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/script"
	"github.com/joingen/joingen/internal/ir"
)

// Options configures the output.
type Options struct {
	Package string
	// Terms adds the API for many roots, views of nodes and terms, and parsing.
	Terms bool
	Questions
}

// Questions says what a graph can be asked, beyond what the program itself needs.
type Questions struct {
	Proofs bool // why a row or an equality holds, and all that Debug allows
	Debug  bool // why a rule has no match
}

func (q Questions) enable(source *ir.Program) *ir.Program {
	program := *source
	program.Proofs = program.Proofs || q.Proofs
	program.Debug = program.Proofs || q.Debug
	return &program
}

// File is a generated file.
type File struct {
	Name string
	Data []byte
}

// Package returns a package with a typed API. If the program does more than
// declare, its script is the package's test.
func Package(program *ir.Program, opts Options) ([]File, error) {
	program = opts.enable(program)
	e := emit.New(program)
	apiFiles, err := api.Files(program, e, opts.Package, opts.Terms)
	if err != nil {
		return nil, err
	}
	files := map[string]*jen.File{}
	if script.Acts(program) {
		files["script_joingen_test.go"] = script.Test(program, e, opts.Package)
	}
	for name, file := range apiFiles {
		files[name+"_joingen.go"] = file
	}
	return render(e, opts, files)
}

// Script returns a package whose function Main runs the whole program.
func Script(program *ir.Program, opts Options) ([]File, error) {
	program = opts.enable(program)
	e := emit.New(program)
	return render(e, opts, map[string]*jen.File{"script_joingen.go": script.Main(program, e, opts.Package)})
}

// Explain describes each rule's plan in words.
func Explain(program *ir.Program) string { return plan.New(program).Explain() }

// render adds the engine's files to the others, and formats them all.
func render(e *emit.Emitter, opts Options, files map[string]*jen.File) ([]File, error) {
	program, rules, tables, err := e.Engine(opts.Package)
	if err != nil {
		return nil, invalid("the tables", err)
	}
	files["program_joingen.go"], files["rules_joingen.go"] = program, rules
	var rendered []File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var source bytes.Buffer
		if err := files[name].Render(&source); err != nil {
			return nil, invalid(name, err)
		}
		rendered = append(rendered, File{name, source.Bytes()})
	}
	return append(rendered, File{"tables_joingen.go", tables}), nil
}

// invalid keeps the first line of an error that would otherwise quote the whole source.
func invalid(what string, err error) error {
	first, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("internal error: the Go generated for %s is not valid: %s", what, first)
}
