package typed

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// Cursor walks the rows that a table had when the walk began. It reads them in
// place, and copies those still to come only if the graph is about to change.
type Cursor struct {
	// Row is the current row, valid until the graph is next used.
	Row []uint32

	g         *Graph
	life      *life
	table     *engine.Table // nil once detached
	next, end uint32
	stride    int
	copied    copied
}

// Scan starts a walk over a table.
//
//go:noinline
func (g *Graph) Scan(table engine.TableID) *Cursor {
	t := &g.Read().db.Tables[table]
	c := &Cursor{g: g, life: g.lineage.current, table: t, end: t.Len(), stride: t.Stride}
	g.cursors = append(g.cursors, c)
	return c
}

// Next moves to the next row, and reports whether there is one.
func (c *Cursor) Next() bool {
	c.g.resume(c.life)
	for c.next < c.end {
		r := c.next
		c.next++
		if c.table == nil {
			c.Row, c.copied.words = c.copied.words[:c.stride], c.copied.words[c.stride:]
			return true
		}
		if c.table.State(r) != engine.Dead {
			c.Row = c.table.Row(r)
			return true
		}
	}
	return false
}

// Close ends the walk. A cursor that is never closed costs one copy, and keeps the values in it.
//
//go:noinline
func (c *Cursor) Close() {
	if i := slices.Index(c.g.cursors, c); i >= 0 {
		c.g.cursors = slices.Delete(c.g.cursors, i, i+1)
	} else {
		c.g.release(&c.copied)
	}
}

func (g *Graph) release(rows *copied) {
	g.copies = slices.DeleteFunc(g.copies, func(c *copied) bool { return c == rows })
}

// resume checks that a walk which began in the given life may go on.
func (g *Graph) resume(began *life) {
	if g.state != reading {
		g.require(idle)
	}
	if began != g.lineage.current {
		panic(Misuse("the graph was compacted or Reset during a loop over its rows"))
	}
}

func (g *Graph) detachCursors() {
	for _, c := range g.cursors {
		rows := uint32(0)
		for r := c.next; r < c.end; r++ {
			if c.table.State(r) != engine.Dead {
				c.copied.words = append(c.copied.words, c.table.Row(r)...)
				rows++
			}
		}
		c.copied.tables, g.copies = []engine.TableID{c.table.ID}, append(g.copies, &c.copied)
		c.table, c.next, c.end = nil, 0, rows
	}
	g.cursors = nil
}

// Nodes calls yield with each constructor row that the class of v has now, in
// order of constructor and then of row, until yield returns false.
func (g *Graph) Nodes(sort engine.SortID, v Value, yield func(table engine.TableID, row []uint32) bool) {
	class, began := g.Read().ValueWord(v), g.lineage.current
	rows := new(copied)
	for _, id := range g.constructors(sort) {
		t := &g.db.Tables[id]
		if t.Size() == 0 {
			continue
		}
		for _, r := range g.db.RowsWith(id, t.Keys, class) {
			if t.State(r) != engine.Dead {
				rows.tables, rows.words = append(rows.tables, id), append(rows.words, t.Row(r)...)
			}
		}
	}
	g.copies = append(g.copies, rows)
	defer g.release(rows)
	for _, id := range rows.tables {
		g.resume(began)
		row := rows.words[:g.db.Tables[id].Stride]
		if rows.tables, rows.words = rows.tables[1:], rows.words[len(row):]; !yield(id, row) {
			return
		}
	}
}
