// Package query answers named queries, for any number of goroutines at once.
//
// A query must not change the graph, not even by making a value. So it runs on a
// frozen view of the graph's values and, if it turns out to need a new one, again
// on a shadow of the graph, which has the same tables and values of its own.
//
// Only generated code may use this package: see the engine package's contract.
package query

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/typed"
)

// Query describes a named query.
type Query struct {
	Name string
	// Query has the outputs as its frame, and a constant for each of the Inputs.
	Query  engine.Query
	Inputs []Input
	// Outputs is the layout of a table with the outputs as its key, if matches can repeat them.
	Outputs *engine.Layout
	// Builds means that it may make a container or a big number, which no view can prevent.
	Builds bool
}

// Input is an argument of a query.
type Input struct {
	Reg engine.Reg
	// Compared means that the facts have equated it with a literal or an earlier input, whose register it has.
	Compared bool
}

// Graph is the support of a generated Graph, in whichever layer.
type Graph[G any] interface {
	*G
	Basic() *typed.Graph
}

// Holds reports whether a query has a match. Encode gives the words of its inputs.
func Holds[G any, P Graph[G]](q *Query, g P, encode func(c P, inputs []uint32)) (found bool) {
	ask(q, g, encode, 0, func(_ P, e *evaluator) { found = e.found })
	return found
}

// Each yields a query's distinct outputs. It finds them all first, so the graph may change meanwhile.
func Each[G any, P Graph[G], R any](q *Query, g P, encode func(c P, inputs []uint32), decode func(c P, outputs []uint32) R, yield func(R) bool) {
	const few = 16
	results := make([]R, 0, few)
	ask(q, g, encode, all, func(c P, e *evaluator) {
		width := len(q.Query.Frame)
		if len(e.outputs) > few*width {
			results = make([]R, 0, len(e.outputs)/width)
		}
		for words := e.outputs; len(words) > 0; words = words[width:] {
			results = append(results, decode(c, words))
		}
	})
	typed.Yield(g.Basic(), results, yield)
}

// ask runs a query, and passes its result to use with the graph that can decode that.
func ask[G any, P Graph[G]](q *Query, g P, encode func(P, []uint32), most int, use func(P, *evaluator)) {
	graph := g.Basic().Read()
	pool := stateOf(graph).poolOf(q)
	r, _ := pool.Get().(*reader)
	if r == nil {
		r = &reader{inputs: make([]uint32, len(q.Inputs))}
	}
	graph.Lend()
	defer graph.Restore()
	r.follow(graph.DB())
	if encode(g, r.inputs); r.askView(q, most) {
		use(g, r.view)
	} else {
		shadow, e := P(new(G)), r.shadowFor(q)
		release := graph.Shade(shadow.Basic(), e.worker.DB())
		encode(shadow, r.inputs)
		e.run(r.inputs, most)
		use(shadow, e)
		release()
	}
	pool.Put(r) // not after a panic, which may have left it half way
}
