package typed

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/collect"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// Handle points at a value that Compact carries across.
type Handle struct {
	Sort  engine.SortID
	Value *Value
}

// attach makes db the graph's database. The user may hold any id under pinned.
func (g *Graph) attach(db *engine.DB, pinned int) {
	g.db, g.state, g.cursors, g.littered = db, idle, nil, nil
	g.collector = collect.Collector{DB: db, Pinned: uint32(pinned), Held: g.visitCopies}
	db.BeforeIteration = g.collector.Tidy
}

// Compact frees all that no row mentions, and starts a new life in which only the kept values are valid.
func (g *Graph) Compact(keep []Handle) {
	g.Write()
	kept := make([]contents.Value, len(keep))
	for i, h := range keep {
		kept[i] = contents.Value{Sort: h.Sort, Word: g.ValueWord(*h.Value)}
	}
	g.collector = collect.Collector{DB: g.db, Held: func(visit contents.Visitor) {
		for i, v := range kept {
			kept[i].Word = visit(v.Sort, v.Word)
		}
	}}
	if !g.db.Remembers() {
		g.collector.Collect(0)
	}
	g.attach(g.db.Clone(), 0) // which leaves the buffers behind
	g.lineage.restart()
	for i, h := range keep {
		*h.Value = g.Value(kept[i].Word)
	}
}

// visitCopies visits the rows that loops have yet to yield.
func (g *Graph) visitCopies(visit contents.Visitor) {
	for _, c := range g.cursors {
		contents.Tuples(contents.Columns(g.db, c.rows.table.ID), c.copied, visit)
	}
}
