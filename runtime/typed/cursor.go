package typed

import (
	"runtime"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// Selection is rows of a table, some of which may be dead. It is valid until the graph changes.
type Selection struct {
	g      *Graph
	table  *engine.Table
	listed []uint32 // nil for all rows
	n      uint32
}

func (s *Selection) row(i uint32) uint32 {
	if s.listed == nil {
		return i
	}
	return s.listed[i]
}

// All selects a whole table.
//
//go:noinline
func (g *Graph) All(table engine.TableID) Selection {
	t := &g.Read().db.Tables[table]
	return Selection{g, t, nil, t.Len()}
}

// group is the rows with a word in a column.
type group struct {
	table  engine.TableID
	column int
	word   uint32
}

// Where selects the rows with a word in a column. It follows Read.
//
//go:noinline
func (g *Graph) Where(table engine.TableID, column int, word uint32) Selection {
	t, rows := &g.db.Tables[table], g.db.RowsWith(table, column, word)
	// Rows that come and go would make their group ever dearer, in a table too large to be compacted for them.
	if n := len(rows); n > fewRows && t.IsDead(rows[n/3]) && t.IsDead(rows[n-n/3]) {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.littered == nil {
			g.littered = map[group]bool{}
		}
		g.littered[group{table, column, word}] = true
	}
	return Selection{g, t, rows, uint32(len(rows))}
}

// fewRows is the most rows that Each decodes before it yields any. That needs no Cursor, and so no lock.
const fewRows = 32

// Each yields the selected rows that are not dead. The graph may change meanwhile.
func Each[R any](s Selection, decode func(row []uint32) R, yield func(R) bool) {
	if s.n > fewRows {
		c := s.open()
		defer c.Close()
		for c.Next() && yield(decode(c.Row)) {
		}
		return
	}
	var sum uint32
	for _, r := range s.listed {
		sum += s.table.Row(r)[0] // so that the cache misses overlap
	}
	runtime.KeepAlive(sum)
	rows := make([]R, 0, fewRows)
	for i := range s.n {
		if r := s.row(i); !s.table.IsDead(r) {
			rows = append(rows, decode(s.table.Row(r)))
		}
	}
	Yield(s.g, rows, yield)
}

// Yield yields rows that were decoded beforehand.
func Yield[R any](g *Graph, rows []R, yield func(R) bool) {
	for i, began := 0, g.lineage.current; i < len(rows) && yield(rows[i]); i++ {
		g.resume(began)
	}
}

// Cursor walks a selection. It reads the rows in place, and copies those still to come only if the graph is about to change.
type Cursor struct {
	// Row is the current row, valid until the graph is next used.
	Row []uint32

	rows   Selection
	life   *life
	next   uint32
	copied copied // has a table once the cursor is detached
}

func (s Selection) open() *Cursor {
	c := &Cursor{rows: s, life: s.g.lineage.current}
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	s.g.cursors = append(s.g.cursors, c)
	return c
}

// Scan starts a walk over a table. Packages of earlier releases call it.
func (g *Graph) Scan(table engine.TableID) *Cursor { return g.All(table).open() }

// Next moves to the next row, and reports whether there is one.
func (c *Cursor) Next() bool {
	c.rows.g.resume(c.life)
	for t := c.rows.table; c.next < c.rows.n; {
		c.next++
		if c.copied.tables != nil {
			c.Row, c.copied.words = c.copied.words[:t.Stride], c.copied.words[t.Stride:]
			return true
		}
		if r := c.rows.row(c.next - 1); !t.IsDead(r) {
			c.Row = t.Row(r)
			return true
		}
	}
	return false
}

// Close ends the walk. A cursor that is never closed costs one copy, and keeps the values in it.
//
//go:noinline
func (c *Cursor) Close() { c.rows.g.release(&c.copied) }

func (g *Graph) release(rows *copied) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cursors = slices.DeleteFunc(g.cursors, func(c *Cursor) bool { return &c.copied == rows })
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
		var words []uint32
		var rows uint32
		for ; c.Next(); rows++ {
			words = append(words, c.Row...)
		}
		c.copied, g.copies = copied{[]engine.TableID{c.rows.table.ID}, words}, append(g.copies, &c.copied)
		c.next, c.rows.n = 0, rows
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
	g.mu.Lock()
	g.copies = append(g.copies, rows)
	g.mu.Unlock()
	defer g.release(rows)
	for _, id := range rows.tables {
		g.resume(began)
		row := rows.words[:g.db.Tables[id].Stride]
		if rows.tables, rows.words = rows.tables[1:], rows.words[len(row):]; !yield(id, row) {
			return
		}
	}
}
