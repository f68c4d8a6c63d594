package typed

import (
	"sync"

	"github.com/joingen/joingen/runtime/engine"
)

// Construct returns the class of a constructor row, which it adds if need be. It follows Build.
//
//go:noinline
func (g *Graph) Construct(table engine.TableID, key ...uint32) Value {
	g.staged = true
	id := g.db.Construct(table, key...)
	g.collector.Pinned = max(g.collector.Pinned, id+1) // cheaper than the readers' way
	return g.Value(id)
}

// Insert adds a relation row. It follows Build.
//
//go:noinline
func (g *Graph) Insert(table engine.TableID, key ...uint32) {
	g.staged = true
	g.db.Construct(table, key...)
}

// Set writes a function row. It follows Write.
//
//go:noinline
func (g *Graph) Set(table engine.TableID, row ...uint32) error {
	g.db.Set(table, row...)
	return g.commit()
}

// InsertAll adds n relation rows. It follows Write.
//
//go:noinline
func (g *Graph) InsertAll(table engine.TableID, rows []uint32, n int) { must(g.SetAll(table, rows, n)) }

// SetAll writes n function rows. It follows Write.
//
//go:noinline
func (g *Graph) SetAll(table engine.TableID, rows []uint32, n int) error {
	g.db.Insert(table, rows, n)
	return g.commit()
}

// keys has the readers' copies of keys. The caller's own would escape through the table's kernel.
var keys = sync.Pool{New: func() any { return new([]uint32) }}

// find returns the row with a key, or NoRow.
func (g *Graph) find(table engine.TableID, key []uint32) uint32 {
	own := keys.Get().(*[]uint32)
	*own = append((*own)[:0], key...)
	row := g.db.Tables[table].Find(*own)
	keys.Put(own)
	return row
}

// Lookup returns the output of a row. It follows Read.
//
//go:noinline
func (g *Graph) Lookup(table engine.TableID, key ...uint32) (uint32, bool) {
	if row := g.find(table, key); row != engine.NoRow {
		return g.db.Tables[table].Output(row), true
	}
	return 0, false
}

// Class returns the class of a constructor row, or the zero Value. It follows Read.
//
//go:noinline
func (g *Graph) Class(table engine.TableID, key ...uint32) (Value, bool) {
	if id, ok := g.Lookup(table, key...); ok {
		return g.Value(id), true
	}
	return Value{}, false
}

// Has reports whether a row exists. It follows Read.
//
//go:noinline
func (g *Graph) Has(table engine.TableID, key ...uint32) bool {
	return g.find(table, key) != engine.NoRow
}

// Global returns the word of a global.
//
//go:noinline
func (g *Graph) Global(table engine.TableID) uint32 {
	word, ok := g.Read().Lookup(table)
	if !ok {
		panic(Misuse("the global %s has been deleted", g.pkg.Program.Tables[table].Name))
	}
	return word
}

// Delete removes a row if it exists. It follows Remove.
//
//go:noinline
func (g *Graph) Delete(table engine.TableID, key ...uint32) {
	g.db.Delete(table, key...)
	must(g.commit())
}

// Clear removes every row of a table.
//
//go:noinline
func (g *Graph) Clear(table engine.TableID) {
	g.Write().db.Clear(table)
	must(g.commit())
}

// Subsume hides a row from rules and extraction, adding it if need be. It follows Write.
//
//go:noinline
func (g *Graph) Subsume(table engine.TableID, key ...uint32) {
	g.db.Subsume(table, key...)
	must(g.commit())
}

// Subsumed reports whether a row exists and is subsumed. It follows Read.
//
//go:noinline
func (g *Graph) Subsumed(table engine.TableID, key ...uint32) bool {
	row := g.find(table, key)
	return row != engine.NoRow && g.db.Tables[table].State(row) == engine.Subsumed
}

// Len returns the number of rows in a table.
//
//go:noinline
func (g *Graph) Len(table engine.TableID) int { return g.Read().db.Tables[table].Size() }
