package taint

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/joingen/joingen/examples/flowcheck/taint/flows"
)

// translator turns the functions of a package into facts.
type translator struct {
	pass   *analysis.Pass
	graph  *flows.Graph
	ids    map[any]int64  // of values, calls, functions and the names of dynamic callees
	things []any          // by id
	seen   map[int64]bool // the functions that have their name and summary
}

func newTranslator(pass *analysis.Pass) *translator {
	return &translator{pass: pass, graph: flows.New(), ids: map[any]int64{}, seen: map[int64]bool{}}
}

func (t *translator) id(thing any) int64 {
	id, known := t.ids[thing]
	if !known {
		id = int64(len(t.things))
		t.ids[thing], t.things = id, append(t.things, thing)
		if _, isGlobal := thing.(*ssa.Global); isGlobal {
			t.graph.GlobalTable().Insert(id)
		}
	}
	return id
}

func (t *translator) flow(from, to ssa.Value) {
	if holdsText(from) && holdsText(to) {
		t.graph.FlowTable().Insert(t.id(from), t.id(to))
	}
}

func (t *translator) addFunction(function *ssa.Function) {
	id := t.function(function)
	if function.Blocks == nil {
		t.graph.OpaqueTable().Insert(id)
	}
	for slot, parameter := range function.Params {
		if holdsText(parameter) {
			t.graph.ParameterTable().Insert(id, int64(slot), t.id(parameter))
			t.graph.OutcomeTable().Insert(id, int64(slot), t.id(parameter))
			t.graph.NamedTable().Insert(t.id(parameter), types.Unalias(parameter.Type()).String())
		}
	}
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			t.addInstruction(instruction)
		}
	}
}

func (t *translator) addInstruction(instruction ssa.Instruction) {
	switch in := instruction.(type) {
	case ssa.CallInstruction:
		t.addCall(in)
	case *ssa.Store:
		t.flow(in.Val, owner(in.Addr))
	case *ssa.MapUpdate:
		t.flow(in.Key, owner(in.Map))
		t.flow(in.Value, owner(in.Map))
	case *ssa.Send:
		t.flow(in.X, owner(in.Chan))
	case *ssa.Select:
		for _, state := range in.States {
			if t.flow(state.Chan, in); state.Send != nil {
				t.flow(state.Send, owner(state.Chan))
			}
		}
	case *ssa.Lookup:
		t.flow(in.X, in) // to pick from a table of one's own is a way to be safe
	case *ssa.Extract:
		if _, isCall := in.Tuple.(*ssa.Call); !isCall {
			t.flow(in.Tuple, in)
		}
	case *ssa.MakeClosure:
		for i, free := range in.Fn.(*ssa.Function).FreeVars {
			t.flow(in.Bindings[i], in)
			t.flow(in.Bindings[i], free)
			t.flow(free, in.Bindings[i])
		}
	case *ssa.Return:
		for i, result := range in.Results {
			if function := in.Parent(); holdsText(result) {
				t.graph.OutcomeTable().Insert(t.id(function), int64(len(function.Params)+i), t.id(result))
			}
		}
	case ssa.Value:
		for _, operand := range instruction.Operands(nil) {
			if *operand != nil {
				t.flow(*operand, in)
			}
		}
	}
}

func (t *translator) addCall(instruction ssa.CallInstruction) {
	call, result := instruction.Common(), instruction.Value() // there is no result for go and defer
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		if builtin.Name() == "copy" {
			t.flow(call.Args[1], owner(call.Args[0]))
		} else if result != nil {
			for _, arg := range call.Args {
				t.flow(arg, result)
			}
		}
		return
	}
	id, args, callee := t.id(call), call.Args, staticCallee(call)
	if callee != nil {
		t.graph.CallsTable().Insert(id, t.function(callee))
	} else {
		args = append([]ssa.Value{call.Value}, args...)
		unknown := t.id(calleeName(call))
		t.graph.CallsTable().Insert(id, unknown)
		t.graph.NamedTable().Insert(unknown, calleeName(call))
		t.graph.OpaqueTable().Insert(unknown)
	}
	for slot, arg := range args {
		if !holdsText(arg) {
			continue
		}
		t.graph.ArgumentTable().Insert(id, int64(slot), t.id(arg))
		// Of the unknown functions, only a method is taken to change something: its receiver, and what it reads into.
		if isReference(arg.Type()) && (callee != nil || call.IsInvoke() && (slot == 0 || strings.HasPrefix(call.Method.Name(), "Read"))) {
			t.graph.ReceivesTable().Insert(id, int64(slot), t.id(owner(arg)))
		}
	}
	if result != nil {
		t.addResults(id, len(args), result)
	}
}

func (t *translator) addResults(call int64, firstSlot int, result *ssa.Call) {
	receive := func(i int, value ssa.Value) {
		if holdsText(value) {
			t.graph.ReceivesTable().Insert(call, int64(firstSlot+i), t.id(value))
		}
	}
	if result.Call.Signature().Results().Len() == 1 {
		receive(0, result)
	}
	for _, user := range *result.Referrers() {
		if part, ok := user.(*ssa.Extract); ok {
			receive(part.Index, part)
		}
	}
}

// function returns the id of a function, which it gives its name and, if it is another package's, its summary.
func (t *translator) function(function *ssa.Function) int64 {
	id := t.id(function)
	if !t.seen[id] {
		t.seen[id] = true
		t.graph.NamedTable().Insert(id, function.String())
		if s, object := new(summary), function.Object(); object != nil && object.Pkg() != t.pass.Pkg && t.pass.ImportObjectFact(object, s) {
			s.addTo(t.graph, id)
		}
	}
	return id
}

// staticCallee returns the function of the source that a call calls, or nil if that is not known.
func staticCallee(call *ssa.CallCommon) *ssa.Function {
	callee := call.StaticCallee()
	switch {
	case callee == nil, callee.Parent() == nil && strings.Contains(callee.Name(), "$"): // a method value or expression
		return nil
	case callee.Origin() != nil:
		return callee.Origin()
	}
	return callee
}

func calleeName(call *ssa.CallCommon) string {
	if callee := staticCallee(call); callee != nil {
		return callee.String()
	}
	if call.IsInvoke() {
		return call.Method.FullName()
	}
	return "a function value"
}

// owner returns the value that an address was reached from. What is written there counts as part of it.
func owner(address ssa.Value) ssa.Value {
	for {
		switch a := address.(type) {
		case *ssa.FieldAddr:
			address = a.X
		case *ssa.IndexAddr:
			address = a.X
		case *ssa.Field:
			address = a.X
		case *ssa.Slice:
			address = a.X
		case *ssa.MakeInterface:
			address = a.X
		case *ssa.ChangeInterface:
			address = a.X
		case *ssa.ChangeType:
			address = a.X
		case *ssa.UnOp:
			if a.Op != token.MUL {
				return a
			}
			address = a.X
		default:
			return address
		}
	}
}

func isReference(t types.Type) bool {
	_, isBasic := t.Underlying().(*types.Basic)
	return !isBasic
}

// holdsText reports whether a value could hold an attack. Constants, numbers other than bytes and runes, errors and contexts cannot.
func holdsText(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.Const, *ssa.Function, *ssa.Builtin:
		return false
	case *ssa.Range: // whose type has no underlying one
		return true
	}
	if named, ok := types.Unalias(v.Type()).(*types.Named); ok {
		if name := named.Obj(); name.Pkg() == nil || name.Name() == "Context" && name.Pkg().Path() == "context" {
			return false
		}
	}
	basic, isBasic := v.Type().Underlying().(*types.Basic)
	return !isBasic || basic.Info()&types.IsString != 0 || basic.Kind() == types.Byte || basic.Kind() == types.Rune || basic.Kind() == types.UnsafePointer
}
