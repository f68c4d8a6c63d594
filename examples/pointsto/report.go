package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/ssa"
)

type edge struct {
	site   ssa.CallInstruction
	callee *ssa.Function
}

func (e edge) dynamic() bool { return e.site.Common().StaticCallee() != e.callee }

// position is that of the caller for an implicit call, such as the start of a range over a function.
func (e edge) position() token.Position {
	caller := e.site.Parent()
	return caller.Prog.Fset.Position(cmp.Or(e.site.Pos(), caller.Pos()))
}

func (e edge) String() string {
	return fmt.Sprintf("%s: %s -> %s", e.position(), e.site.Parent(), e.callee)
}

func (a *analysis) edges() map[edge]bool {
	edges := map[edge]bool{}
	for row := range a.graph.CallsTable().All() {
		edges[edge{a.sites[row.Site], a.functions[row.Callee]}] = true
	}
	return edges
}

func listEdges(edges map[edge]bool, keep func(edge) bool) []string {
	var lines []string
	for e := range edges {
		if keep(e) {
			lines = append(lines, e.String())
		}
	}
	slices.Sort(lines)
	return lines
}

// targetsAt lists what each variable named on a line may point to.
func (a *analysis) targetsAt(file string, line int) []string {
	mentions := map[cell][]*ssa.DebugRef{}
	for fn := range a.reached {
		for _, block := range fn.Blocks {
			for _, in := range block.Instrs {
				if ref, ok := in.(*ssa.DebugRef); ok && a.namesPointerAt(ref, file, line) {
					mentions[a.cellOf(ref.X)] = append(mentions[a.cellOf(ref.X)], ref)
				}
			}
		}
	}
	// A variable that lives in memory is mentioned by its address, which takes one more step.
	held, lines := map[cell][]*ssa.DebugRef{}, map[string]bool{}
	for row := range a.graph.PointsToTable().All() {
		for _, ref := range mentions[row.Cell] {
			holder := row.Cell
			if ref.IsAddr {
				holder = row.Target
			}
			if !slices.Contains(held[holder], ref) {
				held[holder] = append(held[holder], ref)
			}
		}
	}
	for row := range a.graph.PointsToTable().All() {
		for _, ref := range held[row.Cell] {
			lines[ref.Object().Name()+" -> "+a.describe(row.Target, ref.Object().Type())] = true
		}
	}
	return slices.Sorted(maps.Keys(lines))
}

func (a *analysis) namesPointerAt(ref *ssa.DebugRef, file string, line int) bool {
	if _, ok := ref.Expr.(*ast.Ident); !ok {
		return false
	}
	at := a.program.Fset.Position(ref.Pos())
	if at.Line != line || !strings.HasSuffix("/"+filepath.ToSlash(at.Filename), "/"+strings.TrimLeft(file, "/")) {
		return false
	}
	v, ok := ref.Object().(*types.Var)
	return ok && !is[*types.Struct](v.Type()) && !is[*types.Array](v.Type())
}

// describe names the target of a pointer of the given type.
func (a *analysis) describe(target cell, pointer types.Type) string {
	o := a.objects[sort.Search(len(a.objects), func(i int) bool { return a.objects[i].start > target })-1]
	name := func(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
	switch v := o.origin.(type) {
	case *ssa.Function:
		return "func " + v.String()
	case *ssa.MakeInterface:
		return "a value of type " + name(v.X.Type())
	}
	// A struct and its first field share a cell; the pointer's type tells them apart.
	path, want := "", pointee(pointer)
	for _, p := range slices.Backward(o.layout.parts) {
		if o.start+p.offset == target {
			path = p.path
			if want != nil && types.Identical(p.typ, want.Underlying()) {
				break
			}
		}
	}
	if global, ok := o.origin.(*ssa.Global); ok {
		return "var " + global.String() + path
	}
	made := o.origin.Type()
	if is[*types.Pointer](made) {
		made = pointee(made)
	}
	return fmt.Sprintf("(%s)%s made at %s", name(made), path, a.shortPosition(cmp.Or(o.origin.Pos(), o.origin.Parent().Pos())))
}

func (a *analysis) shortPosition(pos token.Pos) string {
	at := a.program.Fset.Position(pos)
	at.Filename = filepath.Base(at.Filename)
	return at.String()
}
