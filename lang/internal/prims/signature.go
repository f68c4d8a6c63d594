// Package prims describes egglog's built-in primitives: the sorts of each overload,
// its properties, and the function of runtime/prim that computes it.
package prims

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// Signature is one overload. Every nil sort in it stands for the same sort,
// which may be any.
type Signature struct {
	Inputs               []*ir.Sort
	Output               *ir.Sort
	Variadic             bool // Inputs repeat, any number of times
	Fails, Reads, Writes bool
	Host                 *ir.Host
	Body                 *ir.Definition

	deletes, idempotent bool
	code                implementation
}

// Instance returns s as a primitive on the sorts that a call has settled on.
func (s *Signature) Instance(name string, inputs []*ir.Sort, output *ir.Sort) *ir.Primitive {
	code := s.code
	if code.forI64 != "" && inputs[0].Kind == ir.I64 {
		code = pure(code.Package + "." + code.forI64)
	}
	return &ir.Primitive{
		Name: name, Inputs: inputs, Output: output, Builtin: code.Builtin, Host: s.Host, Body: s.Body,
		Fails: s.Fails, Reads: s.Reads, Writes: s.Writes, Deletes: s.deletes, Idempotent: s.idempotent,
	}
}

// Takes reports whether s accepts n arguments.
func (s *Signature) Takes(n int) bool {
	if s.Variadic {
		return n%len(s.Inputs) == 0
	}
	return n == len(s.Inputs)
}

// Input returns the sort of argument i, counted from 0.
func (s *Signature) Input(i int) *ir.Sort { return s.Inputs[i%len(s.Inputs)] }

// Describe prints s as a call of name.
func (s *Signature) Describe(name string) string {
	words := []string{name}
	for _, sort := range append(slices.Clone(s.Inputs), s.Output) {
		if sort == nil {
			words = append(words, "T")
		} else {
			words = append(words, sort.Name)
		}
	}
	call, output := strings.Join(words[:len(words)-1], " "), words[len(words)-1]
	if s.Variadic {
		call += " ..."
	}
	return "(" + call + ") -> " + output
}
