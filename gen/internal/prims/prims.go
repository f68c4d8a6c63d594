// Package prims turns a primitive into a Go call: of a function in runtime/prim,
// or of the user's own.
package prims

import (
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// Path is the import path of the package at or below which the built-in primitives are.
const Path = "github.com/joingen/joingen/runtime/prim"

// NameImports tells f what to call those packages. No name of the user's starts with jg.
func NameImports(f *jen.File) {
	f.ImportName(Path, "prim")
	f.ImportAlias(GoSortPath, "jggosort")
	for _, name := range []string{"ints", "floats", "texts", "patterns", "transient", "integers", "rationals", "sizes"} {
		f.ImportAlias(Path+"/"+name, "jg"+name)
	}
}

// Form is the Go type in which a primitive takes or gives a value.
type Form uint8

// The forms.
const (
	Word  Form = iota // uint32
	Int               // int64
	Float             // float64
	Bool              // bool
	Go                // the type of a sort of that kind
	None              // the result of a test, which reports only whether it succeeded
)

// Signature returns the forms of p's arguments and of its result.
func Signature(p *ir.Primitive) (params []Form, result Form) {
	b := p.Builtin
	params = make([]Form, len(p.Inputs))
	for i, sort := range p.Inputs {
		if !b.WordInputs || slices.Contains(b.Numbers, i) {
			params[i] = nativeForm(sort)
		}
	}
	switch {
	case b.WordOutput:
		return params, Word
	case p.Output.Kind == ir.Unit && p.Fails:
		return params, None
	}
	return params, nativeForm(p.Output)
}

func nativeForm(sort *ir.Sort) Form {
	switch sort.Kind {
	case ir.I64:
		return Int
	case ir.F64:
		return Float
	case ir.Bool:
		return Bool
	case ir.Go:
		return Go
	}
	return Word
}

// Call returns an expression that applies p to args, which are in the forms that
// Signature gives, and in which w is the *engine.Worker. Its value is the result
// if p cannot fail, a bool if the result's form is None, and else both. Target
// is the index into Program.Targets of what an unstable-fn names.
func Call(p *ir.Primitive, target int, args []jen.Code) *jen.Statement {
	if p.Host != nil {
		return hostCall(p, args)
	}
	b := p.Builtin
	var all []jen.Code
	if b.Worker {
		all = append(all, worker())
	}
	for _, position := range b.Sorts {
		sort := p.Output
		if position != ir.OutputPosition {
			sort = p.Inputs[position]
		}
		all = append(all, jen.Lit(sort.Index))
	}
	if p.TargetTable != nil || p.TargetPrimitive != nil {
		all = append(all, jen.Lit(target))
	}
	if b.Swapped {
		args = []jen.Code{args[1], args[0]}
	}
	call := jen.Qual(path.Join(Path, b.Package), b.Func)
	if b.Generic {
		call.Types(TypeOf(nativeForm(p.Output), p.Output))
		args = []jen.Code{typed(p.Inputs[0], args[0])}
	}
	call.Call(append(all, args...)...)
	if b.Negated {
		return jen.Qual(Path+"/ints", "Not").Call(call)
	}
	return call
}

// typed is argument for a generic function, to which a bare constant would be an int.
func typed(sort *ir.Sort, arg jen.Code) jen.Code {
	if sort.Kind == ir.I64 {
		return jen.Int64().Call(arg)
	}
	return argument(sort, arg)
}

func worker() *jen.Statement { return jen.Id("w") }
