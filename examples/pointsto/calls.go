package main

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A frame holds a function's own cell, results, parameters and receiver, in that order.
// With the receiver last, a call site needs only a signature to find the rest.
type frame struct{ start, receiver cell }

func (a *analysis) frameOf(fn *ssa.Function) *frame {
	if f := a.frames[fn]; f != nil {
		return f
	}
	sig := fn.Signature
	params := a.layoutOf(sig.Params())
	f := &frame{start: a.reserve(1 + a.layoutOf(sig.Results()).size)}
	first := a.reserve(params.size)
	var cells []cell
	if sig.Recv() != nil {
		f.receiver = a.reserve(a.layoutOf(sig.Recv().Type()).size)
		cells = append(cells, f.receiver)
	}
	for _, offset := range params.fields {
		cells = append(cells, first+offset)
	}
	for i, param := range fn.Params {
		a.values[param] = cells[i]
	}
	a.frames[fn], a.functions[f.start] = f, fn
	a.objects = append(a.objects, object{start: f.start, origin: fn})
	return f
}

func (a *analysis) addCall(in ssa.CallInstruction) {
	call := in.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		a.addBuiltin(builtin.Name(), in)
		return
	}
	site, sig, args := a.newSite(in), call.Signature(), call.Args
	switch callee := call.StaticCallee(); {
	case call.IsInvoke():
		a.graph.CallMethodTable().Insert(site, a.cellOf(call.Value), a.methodNumber(call.Method))
	case callee != nil:
		f := a.frameOf(callee)
		a.reach(callee)
		a.graph.CallsTable().Insert(site, f.start)
		a.addSummary(callee, in)
		if sig.Recv() != nil {
			a.assign(f.receiver, a.cellOf(args[0]), args[0].Type())
			args = args[1:]
		}
	default:
		a.graph.CallValueTable().Insert(site, a.cellOf(call.Value))
	}

	results, params := a.layoutOf(sig.Results()), a.layoutOf(sig.Params())
	for i, arg := range args {
		for _, offset := range a.layoutOf(arg.Type()).pointers {
			a.graph.ArgumentTable().Insert(site, 1+results.size+params.fields[i]+offset, a.cellOf(arg)+offset)
		}
	}
	for _, offset := range results.pointers {
		a.graph.ResultTable().Insert(site, 1+offset, a.resultOf(in)+offset)
	}
}

func (a *analysis) newSite(in ssa.CallInstruction) int64 {
	a.sites = append(a.sites, in)
	return int64(len(a.sites) - 1)
}

// resultOf returns the cells of a call's result. Those of go and defer are read by nobody.
func (a *analysis) resultOf(in ssa.CallInstruction) cell {
	if v := in.Value(); v != nil {
		return a.cellOf(v)
	}
	return a.reserve(a.layoutOf(in.Common().Signature().Results()).size)
}

func (a *analysis) methodNumber(method *types.Func) int64 {
	number, ok := a.methodNumbers[method.Id()]
	if !ok {
		number = int64(len(a.methods))
		a.methodNumbers[method.Id()] = number
		a.methods = append(a.methods, method)
	}
	return number
}

func (a *analysis) addBuiltin(name string, in ssa.CallInstruction) {
	args := in.Common().Args
	switch name {
	case "append":
		a.allocate(in.Value())
		a.assign(a.resultOf(in), a.cellOf(args[0]), args[0].Type())
		for _, arg := range args {
			a.copyElements(in.Value(), arg)
		}
	case "copy":
		a.copyElements(args[0], args[1])
	case "panic": // under go or defer
		a.assign(a.panicked, a.cellOf(args[0]), args[0].Type())
	case "recover":
		a.graph.AssignTable().Insert(a.resultOf(in), a.panicked)
	case "ssa:wrapnilchk", "Slice", "SliceData":
		a.assign(a.resultOf(in), a.cellOf(args[0]), args[0].Type())
	}
}

func (a *analysis) copyElements(to, from ssa.Value) {
	element := pointee(to.Type())
	through := a.reserve(a.layoutOf(element).size)
	a.load(through, from, 0, element)
	a.store(to, 0, through, element)
}

// addSummary adds the effect of library functions that work through assembly, uintptr or the runtime.
func (a *analysis) addSummary(callee *ssa.Function, in ssa.CallInstruction) {
	args := in.Common().Args
	read := func(offset int64) { a.graph.LoadTable().Insert(a.resultOf(in), a.cellOf(args[0]), offset) }
	write := func(offset int64) {
		a.graph.StoreTable().Insert(a.cellOf(args[0]), offset, a.cellOf(args[len(args)-1]))
	}
	switch callee.String() {
	case "sync/atomic.LoadPointer", "(*sync/atomic.Value).Load":
		read(0)
	case "sync/atomic.StorePointer", "sync/atomic.CompareAndSwapPointer",
		"(*sync/atomic.Value).Store", "(*sync/atomic.Value).CompareAndSwap":
		write(0)
	case "sync/atomic.SwapPointer", "(*sync/atomic.Value).Swap":
		read(0)
		write(0)
	case "(*sync.Pool).Get":
		read(a.spareCell(args[0]))
	case "(*sync.Pool).Put":
		write(a.spareCell(args[0]))
	case "internal/abi.NoEscape":
		a.assign(a.resultOf(in), a.cellOf(args[0]), args[0].Type())
	case "time.AfterFunc":
		a.graph.CallValueTable().Insert(a.newSite(in), a.cellOf(args[1]))
	}
}

// spareCell finds an offset in an object where the program keeps no pointer, so that a summary can.
func (a *analysis) spareCell(pointer ssa.Value) int64 {
	taken, offset := a.layoutOf(pointee(pointer.Type())).pointers, int64(0)
	for slices.Contains(taken, offset) {
		offset++
	}
	return offset
}
