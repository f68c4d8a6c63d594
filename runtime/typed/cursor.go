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

	rows     Selection
	life     *life
	next     uint32
	detached bool
	copied   []uint32 // the rows to come, once detached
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
		if c.detached {
			c.Row, c.copied = c.copied[:t.Stride], c.copied[t.Stride:]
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
func (c *Cursor) Close() {
	g := c.rows.g
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cursors = slices.DeleteFunc(g.cursors, func(open *Cursor) bool { return open == c })
}

// resume checks that a walk which began in the given life may go on.
func (g *Graph) resume(began *life) {
	if g.requireReadable(); began != g.lineage.current {
		panic(Misuse("the graph was compacted or Reset during a loop over its rows"))
	}
}

func (g *Graph) detachCursors() {
	for _, c := range g.cursors {
		if !c.detached {
			var rows uint32
			for ; c.Next(); rows++ {
				c.copied = append(c.copied, c.Row...)
			}
			c.next, c.rows.n, c.detached = 0, rows, true
		}
	}
}

// Nodes calls yield with each constructor row that the class of v has now, in
// order of constructor and then of row, until yield returns false.
func (g *Graph) Nodes(sort engine.SortID, v Value, yield func(table engine.TableID, row []uint32) bool) {
	class, cursors := g.Read().ValueWord(v), make([]*Cursor, 0, 8)
	defer func() {
		for _, c := range cursors {
			c.Close()
		}
	}()
	for _, id := range g.pkg.constructors(sort) {
		if t := &g.db.Tables[id]; t.Size() > 0 {
			if rows := g.Where(id, t.Keys, class); rows.n > 0 {
				cursors = append(cursors, rows.open())
			}
		}
	}
	for _, c := range cursors {
		for c.Next() {
			if !yield(c.rows.table.ID, c.Row) {
				return
			}
		}
	}
}
