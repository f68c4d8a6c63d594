package main

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

// A callGraph is the part of a program that is reachable from its roots.
type callGraph struct {
	reached map[*ssa.Function]bool
	edges   map[edge]bool
}

func vtaGraph(program *ssa.Program, roots []*ssa.Function) callGraph {
	nodes := vta.CallGraph(ssautil.AllFunctions(program), nil).Nodes
	g := callGraph{map[*ssa.Function]bool{}, map[edge]bool{}}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		fn := pending[0]
		if g.reached[fn] {
			continue
		}
		g.reached[fn] = true
		if node := nodes[fn]; node != nil {
			for _, out := range node.Out {
				g.edges[edge{out.Site, out.Callee.Func}] = true
				pending = append(pending, out.Callee.Func)
			}
		}
	}
	return g
}

// without lists the dynamic edges that other lacks although it reaches their caller.
func (g callGraph) without(other callGraph) []string {
	return listEdges(g.edges, func(e edge) bool {
		return e.dynamic() && other.reached[e.site.Parent()] && !other.edges[e]
	})
}

// compare lists the edges on which the graphs differ, and then their sizes.
func compare(ours, theirs callGraph) []string {
	onlyOurs, onlyTheirs := ours.without(theirs), theirs.without(ours)
	var lines []string
	for _, line := range onlyOurs {
		lines = append(lines, "only pointsto: "+line)
	}
	for _, line := range onlyTheirs {
		lines = append(lines, "only vta: "+line)
	}
	row := func(name string, ours, theirs int) string { return fmt.Sprintf("%-46s %8d %8d", name, ours, theirs) }
	return append(lines,
		fmt.Sprintf("%-46s %8s %8s", "", "pointsto", "vta"),
		row("reachable functions", len(ours.reached), len(theirs.reached)),
		row("edges", len(ours.edges), len(theirs.edges)),
		row("dynamic edges", len(listEdges(ours.edges, edge.dynamic)), len(listEdges(theirs.edges, edge.dynamic))),
		row("of those, missing from a caller in the other", len(onlyOurs), len(onlyTheirs)))
}
