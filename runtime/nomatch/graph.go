package nomatch

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/internal/spell"
	"github.com/joingen/joingen/runtime/why"
)

// graph is the search.World of a committed graph, in which every stored word is canonical.
type graph struct {
	db      *engine.DB
	indexes []search.Indexes
	terms   *spell.Terms
	nodes   map[uint32]search.Ref // by class, once one is to be shown
	shown   map[contents.Value]*why.Term
}

func newGraph(db *engine.DB) *graph {
	return &graph{db: db, indexes: make([]search.Indexes, len(db.Tables)), terms: spell.New(db), shown: map[contents.Value]*why.Term{}}
}

func (g *graph) Rows(id engine.TableID) search.Rows {
	t := &g.db.Tables[id]
	return search.Rows{Words: t.Words(), Stride: t.Stride, N: t.Visible(), Def: g.db.Def(t), Indexes: &g.indexes[id], Table: t}
}

func (g *graph) Usable(table engine.TableID, row uint32, subsumed bool) bool {
	state := g.db.Tables[table].State(row)
	return state == engine.Live || subsumed && state == engine.Subsumed
}

func (g *graph) Canonical(_ engine.SortID, stored uint32) uint32 { return stored }

func (g *graph) Spellings(_ engine.SortID, word uint32, _ int) ([]uint32, bool) {
	return []uint32{word}, true
}

func (g *graph) view(sort engine.SortID, word uint32) contents.View {
	return contents.Of(g.db, sort, word)
}

// term shows a value, and a class by one of its lowest terms.
func (g *graph) term(sort engine.SortID, word uint32) *why.Term {
	v := contents.Value{Sort: sort, Word: word}
	if g.shown[v] == nil {
		g.shown[v] = g.newTerm(sort, word)
	}
	return g.shown[v]
}

func (g *graph) newTerm(sort engine.SortID, word uint32) *why.Term {
	var args []*why.Term
	switch kind := g.db.Program.Sorts[sort].Kind; {
	case kind > engine.Eq:
		elements := g.view(sort, word)
		for i := range elements.Len() {
			args = append(args, g.term(elements.At(i)))
		}
		return g.terms.Container(sort, elements, args)
	case kind == engine.Eq:
		if g.nodes == nil {
			g.nodes = search.Ground(g.db.Program, g.Rows, func(r search.Ref) bool { return !g.Usable(r.Table, r.Row, true) }, g.view)
		}
		if node, found := g.nodes[word]; found {
			for c, sort := range g.db.Program.Tables[node.Table].Inputs {
				args = append(args, g.term(sort, g.db.Tables[node.Table].Row(node.Row)[c]))
			}
			return g.terms.Row(node.Table, args)
		}
	}
	return g.terms.Literal(sort, word)
}
