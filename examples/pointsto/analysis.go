package main

import (
	"context"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/joingen/joingen/examples/pointsto/andersen"
)

// An analysis turns functions into facts as the rules find calls to them.
type analysis struct {
	program *ssa.Program
	graph   *andersen.Graph

	next     cell
	panicked cell // every value passed to panic
	values   map[ssa.Value]cell
	objects  []object // in order of their cells
	layouts  map[types.Type]*layout
	types    typeNumbers
	scalars  map[int64]cell // the one box of each type that holds no pointers

	frames    map[*ssa.Function]*frame
	functions map[cell]*ssa.Function
	reached   map[*ssa.Function]bool
	pending   []*ssa.Function // reached, but without facts so far

	sites         []ssa.CallInstruction
	methods       []*types.Func
	methodNumbers map[string]int64

	dispatched map[andersen.AskDispatchRow]bool
	checked    map[andersen.AskImplementsRow]bool
	rounds     int
}

// An object stands for everything that one instruction allocates, or for a global or function.
type object struct {
	start  cell
	origin ssa.Value
	layout *layout // nil for a function or a box
}

// analyze finds what is reachable from the roots, and what its pointers point to.
func analyze(ctx context.Context, program *ssa.Program, roots []*ssa.Function) (*analysis, error) {
	a := &analysis{
		program: program, graph: andersen.New(),
		values: map[ssa.Value]cell{}, layouts: map[types.Type]*layout{}, scalars: map[int64]cell{},
		frames: map[*ssa.Function]*frame{}, functions: map[cell]*ssa.Function{}, reached: map[*ssa.Function]bool{},
		methodNumbers: map[string]int64{},
		dispatched:    map[andersen.AskDispatchRow]bool{}, checked: map[andersen.AskImplementsRow]bool{},
	}
	a.panicked = a.reserve(1)
	for _, root := range roots {
		a.reach(root)
	}
	// Each run pays only for the facts that were added since the last.
	for {
		for len(a.pending) > 0 {
			fn := a.pending[0]
			a.pending = a.pending[1:]
			a.addBody(fn)
		}
		if _, err := a.graph.Run(ctx, andersen.Saturate(andersen.DefaultRules), andersen.Limits{}); err != nil {
			return nil, err
		}
		a.rounds++
		rows := a.graph.NumRows()
		a.answer()
		if len(a.pending) == 0 && a.graph.NumRows() == rows {
			return a, nil
		}
	}
}

// answer settles the questions that the rules have for the type checker, and queues new callees.
func (a *analysis) answer() {
	for row := range a.graph.CallsTable().All() {
		a.reach(a.functions[row.Callee])
	}
	for row := range a.graph.AskDispatchTable().All() {
		if a.dispatched[row] {
			continue
		}
		a.dispatched[row] = true
		method := a.methods[row.Method]
		if selection := a.program.MethodSets.MethodSet(a.types.types[row.Type]).Lookup(method.Pkg(), method.Name()); selection != nil {
			fn := a.program.MethodValue(selection)
			f := a.frameOf(fn)
			a.graph.DispatchTable().Insert(row.Type, row.Method, f.start, f.receiver)
			a.reach(fn)
		}
	}
	for row := range a.graph.AskImplementsTable().All() {
		if !a.checked[row] && types.AssignableTo(a.types.types[row.Type], a.types.types[row.Iface]) {
			a.graph.ImplementsTable().Insert(row.Type, row.Iface)
		}
		a.checked[row] = true
	}
}

func (a *analysis) reach(fn *ssa.Function) {
	if !a.reached[fn] {
		a.reached[fn] = true
		a.pending = append(a.pending, fn)
	}
}

func (a *analysis) reserve(size int64) cell {
	a.next += size
	return a.next - size
}

// cellOf returns the first cell of a value.
func (a *analysis) cellOf(v ssa.Value) cell {
	if c, ok := a.values[v]; ok {
		return c
	}
	c := a.reserve(a.layoutOf(v.Type()).size)
	a.values[v] = c
	switch v := v.(type) {
	case *ssa.Global:
		a.allocate(v)
	case *ssa.Function:
		a.graph.PointsToTable().Insert(c, a.frameOf(v).start)
	}
	return c
}

// allocate makes v point to an object of its own.
func (a *analysis) allocate(v ssa.Value) {
	l := a.layoutOf(pointee(v.Type()))
	start := a.reserve(l.size)
	a.objects = append(a.objects, object{start, v, l})
	for _, p := range l.parts {
		a.graph.StartsTable().Insert(start+p.offset, a.types.of(p.typ))
	}
	a.graph.PointsToTable().Insert(a.cellOf(v), start)
}

// box makes v point to a box that holds its operand.
func (a *analysis) box(v *ssa.MakeInterface) {
	t := v.X.Type()
	l, number := a.layoutOf(t), a.types.of(t)
	start, shared := a.scalars[number]
	if !shared {
		start = a.reserve(1 + l.size)
		a.objects = append(a.objects, object{start: start, origin: v})
		a.graph.BoxTable().Insert(start, number)
		for _, offset := range l.pointers {
			a.graph.PointerAtTable().Insert(number, offset)
		}
		a.assign(start+1, a.cellOf(v.X), t)
		if len(l.pointers) == 0 {
			a.scalars[number] = start
		}
	}
	a.graph.PointsToTable().Insert(a.cellOf(v), start)
}

func (a *analysis) assign(to, from cell, t types.Type) {
	for _, i := range a.layoutOf(t).pointers {
		a.graph.AssignTable().Insert(to+i, from+i)
	}
}

func (a *analysis) load(to cell, pointer ssa.Value, offset int64, t types.Type) {
	for _, i := range a.layoutOf(t).pointers {
		a.graph.LoadTable().Insert(to+i, a.cellOf(pointer), offset+i)
	}
}

func (a *analysis) store(pointer ssa.Value, offset int64, from cell, t types.Type) {
	for _, i := range a.layoutOf(t).pointers {
		a.graph.StoreTable().Insert(a.cellOf(pointer), offset+i, from+i)
	}
}
