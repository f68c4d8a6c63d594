package typed

import "github.com/joingen/joingen/runtime/engine"

// Construct returns the class of a constructor row, which it adds if need be. It follows Build.
//
//go:noinline
func (g *Graph) Construct(table engine.TableID, key ...uint32) Value {
	g.staged = true
	return g.Value(g.db.Construct(table, key...))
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
func (g *Graph) InsertAll(table engine.TableID, rows []uint32, n int) {
	g.db.Insert(table, rows, n)
	g.mustCommit()
}

// SetAll writes n function rows. It follows Write.
//
//go:noinline
func (g *Graph) SetAll(table engine.TableID, rows []uint32, n int) error {
	g.db.Insert(table, rows, n)
	return g.commit()
}

// Lookup returns the output of a row. It follows Read.
//
//go:noinline
func (g *Graph) Lookup(table engine.TableID, key ...uint32) (uint32, bool) {
	if g.missed {
		return 0, false
	}
	return g.db.Lookup(table, key...)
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
	_, ok := g.Lookup(table, key...)
	return ok
}

// Global returns the word of a global.
//
//go:noinline
func (g *Graph) Global(table engine.TableID) uint32 {
	word, ok := g.Read().db.Lookup(table)
	if !ok {
		panic(Misuse("the global %s has been deleted", g.pkg.Program.Tables[table].Name))
	}
	return word
}

// Delete removes a row if it exists. It follows Remove.
//
//go:noinline
func (g *Graph) Delete(table engine.TableID, key ...uint32) {
	if !g.missed {
		g.db.Delete(table, key...)
		g.mustCommit()
	}
}

// Subsume hides a row from rules and extraction, adding it if need be. It follows Write.
//
//go:noinline
func (g *Graph) Subsume(table engine.TableID, key ...uint32) {
	g.db.Subsume(table, key...)
	g.mustCommit()
}

// Subsumed reports whether a row exists and is subsumed. It follows Read.
//
//go:noinline
func (g *Graph) Subsumed(table engine.TableID, key ...uint32) bool {
	return !g.missed && g.db.Subsumed(table, key...)
}

// Len returns the number of rows in a table.
//
//go:noinline
func (g *Graph) Len(table engine.TableID) int { return g.Read().db.Tables[table].Size() }
