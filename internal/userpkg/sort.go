package userpkg

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

var builtinSorts = []string{"Unit", "i64", "f64", "String", "BigInt", "BigRat"}

// addType adds the sort that a marked type is, or says why it is none.
func (m *Marked) addType(marker Marker) (reason string) {
	name, declared := m.checked.Types.Scope().Lookup(marker.Func).(*types.TypeName)
	if !declared {
		return "other code cannot use it by that name"
	}
	t := name.Type()
	generic, _ := t.(interface{ TypeParams() *types.TypeParamList })
	constraint, _ := t.Underlying().(*types.Interface)
	switch same := m.sortOf(t); {
	case slices.Contains(builtinSorts, marker.Name) || types.Universe.Lookup(marker.Name) != nil:
		return "a built-in sort or type has that name"
	case generic != nil && generic.TypeParams().Len() > 0:
		return "it has type parameters"
	case holds(t, isInvalid):
		return "it is made of a type that is undefined, or that is generated"
	case constraint != nil && !constraint.IsMethodSet():
		return "it is a constraint"
	case !types.Comparable(t):
		return "== cannot compare its values"
	case same != "" && ir.IntegerType(same) == nil:
		return fmt.Sprintf("it is the same type as the sort %s; without the = it would be a type of its own", same)
	default:
		added := &ir.GoType{Name: marker.Name, Pos: marker.Pos, Aliases: same, Checked: holds(t, canDefeatEquality)}
		if basic, ok := t.Underlying().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
			// Not this machine's sizes, so that the output is the same on all.
			added.Bits, added.Signed = 8*int(types.SizesFor("gc", "amd64").Sizeof(basic)), basic.Info()&types.IsUnsigned == 0
		}
		m.Types, m.sorts = append(m.Types, added), append(m.sorts, t)
	}
	return ""
}

// holds reports whether a type, or one of those that == looks at within it, satisfies is.
func holds(t types.Type, is func(underlying types.Type) bool) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holds(t.Elem(), is)
	case *types.Struct:
		for field := range t.Fields() {
			if holds(field.Type(), is) {
				return true
			}
		}
		return false
	default:
		return is(t)
	}
}

func isInvalid(t types.Type) bool { return t == types.Typ[types.Invalid] }

func canDefeatEquality(t types.Type) bool {
	basic, ok := t.(*types.Basic)
	return ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 || types.IsInterface(t)
}

// sortOf returns the name of the sort whose Go type is t, as an ir.Host has it, or "".
func (m *Marked) sortOf(t types.Type) string {
	if i := slices.IndexFunc(m.sorts, func(sort types.Type) bool { return types.Identical(sort, t) }); i >= 0 {
		return m.Types[i].Name
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if name := types.Typ[t.Kind()].Name(); ir.IntegerType(name) != nil { // byte is uint8
			return name
		}
		return map[types.BasicKind]string{
			types.Int64: "i64", types.Float64: "f64", types.Bool: "bool", types.String: "String",
		}[t.Kind()]
	case *types.Pointer:
		return map[string]string{"math/big.Int": "BigInt", "math/big.Rat": "BigRat"}[qualifiedName(t.Elem())]
	case *types.Slice:
		if element := m.sortOf(t.Elem()); element != "" {
			return ir.SliceOf + element
		}
	}
	return ""
}

// valueSortOf is sortOf for a parameter or a result, which may also be of a defined slice type: Go assigns those to and from plain slices.
func (m *Marked) valueSortOf(t types.Type) string {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		t = slice
	}
	return m.sortOf(t)
}

func qualifiedName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}
