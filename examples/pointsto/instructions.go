package main

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

func (a *analysis) addBody(fn *ssa.Function) {
	f := a.frameOf(fn)
	for _, block := range fn.Blocks {
		for _, instruction := range block.Instrs {
			a.addInstruction(f, instruction)
		}
	}
}

func (a *analysis) addInstruction(f *frame, instruction ssa.Instruction) {
	switch in := instruction.(type) {
	case ssa.CallInstruction:
		a.addCall(in)
	case *ssa.Store:
		a.store(in.Addr, 0, a.cellOf(in.Val), in.Val.Type())
	case *ssa.Send:
		a.store(in.Chan, 0, a.cellOf(in.X), in.X.Type())
	case *ssa.MapUpdate:
		a.store(in.Map, 0, a.cellOf(in.Key), in.Key.Type())
		a.store(in.Map, a.layoutOf(in.Key.Type()).size, a.cellOf(in.Value), in.Value.Type())
	case *ssa.Panic:
		a.assign(a.panicked, a.cellOf(in.X), in.X.Type())
	case *ssa.Return:
		offsets := a.layoutOf(in.Parent().Signature.Results()).fields
		for i, result := range in.Results {
			a.assign(f.start+1+offsets[i], a.cellOf(result), result.Type())
		}
	case *ssa.Select:
		a.addSelect(in)
	case *ssa.Range:
		// Next reads the map itself.
	case ssa.Value:
		if len(a.layoutOf(in.Type()).pointers) > 0 {
			a.addValue(in)
		}
	}
}

// addValue describes an instruction whose result holds pointers.
// A "comma ok" result needs no case of its own, since the value comes first.
func (a *analysis) addValue(value ssa.Value) {
	to, t := a.cellOf(value), value.Type()
	switch v := value.(type) {
	case *ssa.Alloc:
		// The stack of deferred calls has an opaque type, and its calls are sites of their own.
		if v.Comment != "defer$stack" {
			a.allocate(v)
		}
	case *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
		a.allocate(v)
	case *ssa.MakeInterface:
		a.box(v)
	case *ssa.MakeClosure:
		a.assign(to, a.cellOf(v.Fn), t)
		for i, free := range v.Fn.(*ssa.Function).FreeVars {
			a.assign(a.cellOf(free), a.cellOf(v.Bindings[i]), free.Type())
		}
	case *ssa.Phi:
		for _, edge := range v.Edges {
			a.assign(to, a.cellOf(edge), t)
		}
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.Slice, *ssa.SliceToArrayPointer, *ssa.Index, *ssa.IndexAddr:
		// An array starts where its one element does, so these all copy their first operand.
		a.assign(to, a.cellOf(*v.(ssa.Instruction).Operands(nil)[0]), t)
	case *ssa.Field:
		a.assign(to, a.cellOf(v.X)+a.layoutOf(v.X.Type()).fields[v.Field], t)
	case *ssa.Extract:
		a.assign(to, a.cellOf(v.Tuple)+a.layoutOf(v.Tuple.Type()).fields[v.Index], t)
	case *ssa.FieldAddr:
		a.graph.FieldTable().Insert(to, a.cellOf(v.X), a.layoutOf(pointee(v.X.Type())).fields[v.Field])
	case *ssa.UnOp:
		if v.Op == token.MUL || v.Op == token.ARROW {
			a.load(to, v.X, 0, pointee(v.X.Type()))
		}
	case *ssa.Lookup:
		m := v.X.Type().Underlying().(*types.Map)
		a.load(to, v.X, a.layoutOf(m.Key()).size, m.Elem())
	case *ssa.Next:
		a.addNext(v)
	case *ssa.TypeAssert:
		if types.IsInterface(v.AssertedType) {
			a.graph.NarrowTable().Insert(to, a.cellOf(v.X), a.types.of(v.AssertedType))
		} else {
			a.graph.UnboxTable().Insert(to, a.cellOf(v.X), a.types.of(v.AssertedType))
		}
	case *ssa.Convert:
		a.addConvert(v)
	}
}

// addNext describes a step through a map. The type of a key or value that the loop ignores is invalid.
func (a *analysis) addNext(v *ssa.Next) {
	m, tuple := v.Iter.(*ssa.Range).X, v.Type().(*types.Tuple)
	to, offsets := a.cellOf(v), a.layoutOf(tuple).fields
	for i, from := range a.layoutOf(pointee(m.Type())).fields {
		a.load(to+offsets[1+i], m, from, tuple.At(1+i).Type())
	}
}

// addSelect describes a select, whose result is the chosen case, "ok" and a value for each receive.
func (a *analysis) addSelect(v *ssa.Select) {
	received := a.layoutOf(v.Type()).fields[2:]
	for _, state := range v.States {
		element := pointee(state.Chan.Type())
		if state.Dir == types.SendOnly {
			a.store(state.Chan, 0, a.cellOf(state.Send), element)
		} else {
			a.load(a.cellOf(v)+received[0], state.Chan, 0, element)
			received = received[1:]
		}
	}
}

func (a *analysis) addConvert(v *ssa.Convert) {
	switch to, from := a.cellOf(v), a.cellOf(v.X); {
	case is[*types.Slice](v.Type()): // from a string
		a.allocate(v)
	case is[*types.Pointer](v.Type()):
		a.graph.CastTable().Insert(to, from, a.types.of(pointee(v.Type()).Underlying()))
	default:
		a.assign(to, from, v.X.Type())
	}
}
