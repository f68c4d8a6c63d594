package prims

import (
	"go/token"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/ir"
)

// The import paths of what serves Go sorts, and of the engine.
const (
	GoSortPath = "github.com/joingen/joingen/runtime/gosort"
	enginePath = "github.com/joingen/joingen/runtime/engine"
)

// TypeName returns what generated code calls one of the user's types. An unexported
// name could be hidden by a local variable, so it goes by an alias.
func TypeName(name string) string {
	if token.IsExported(name) || ir.IntegerType(name) != nil {
		return name
	}
	return "jgType_" + name
}

// SortVar returns the variable that holds a Go sort's *gosort.Sort.
func SortVar(sort *ir.Sort) *jen.Statement {
	return jen.Id("jgSort" + string(naming.TypeStem(sort.Name)))
}

// ReceiverType returns the type in which a graph holds a receiver.
func ReceiverType(r *ir.Receiver) *jen.Statement {
	if r.Pointer {
		return jen.Op("*").Id(TypeName(r.Type))
	}
	return jen.Id(TypeName(r.Type))
}

// Receiver picks a receiver from those of a graph.
func Receiver(r *ir.Receiver, all jen.Code) *jen.Statement {
	return jen.Qual(GoSortPath, "Receiver").Types(ReceiverType(r)).Call(all, jen.Lit(r.Option()))
}

// TypeOf returns the Go type of a value of the sort in some form.
func TypeOf(form Form, sort *ir.Sort) *jen.Statement {
	switch form {
	case Int:
		return jen.Int64()
	case Float:
		return jen.Float64()
	case Bool:
		return jen.Bool()
	case Go:
		return jen.Id(TypeName(sort.Name))
	}
	return jen.Uint32()
}

func values() *jen.Statement { return worker().Dot("Values") }

// ToWord interns a value of the sort that is in the given form.
func ToWord(form Form, sort *ir.Sort, value *jen.Statement) *jen.Statement {
	switch form {
	case Int:
		return values().Dot("IntWord").Call(value)
	case Float:
		return values().Dot("FloatWord").Call(value)
	case Bool:
		return jen.Qual(enginePath, "BoolWord").Call(value)
	case Go:
		return SortVar(sort).Dot("Word").Call(values(), value)
	}
	return value
}

// FromWord undoes ToWord.
func FromWord(form Form, sort *ir.Sort, word *jen.Statement) *jen.Statement {
	switch form {
	case Int:
		return values().Dot("Int").Call(word)
	case Float:
		return values().Dot("Float").Call(word)
	case Bool:
		return jen.Add(word).Op("!=").Lit(0)
	case Go:
		return SortVar(sort).Dot("Value").Call(values(), word)
	}
	return word
}

// Stored returns the word of a value and whether a table can hold it, without interning it. For some forms it is nil.
func Stored(form Form, sort *ir.Sort, value *jen.Statement) *jen.Statement {
	switch form {
	case Int:
		return values().Dot("StoredInt").Call(value)
	case Float:
		return values().Dot("StoredFloat").Call(value)
	case Go:
		return SortVar(sort).Dot("Stored").Call(values(), value)
	}
	return nil
}
