package typed

import "github.com/joingen/joingen/runtime/engine"

// For each base sort, the value of a word and the word of a value.

func (g *Graph) Unit(uint32) struct{}     { return struct{}{} }
func (g *Graph) UnitWord(struct{}) uint32 { return 0 }
func (g *Graph) Bool(word uint32) bool    { return word != 0 }
func (g *Graph) BoolWord(b bool) uint32   { return engine.BoolWord(b) }

//go:noinline
func (g *Graph) Int(word uint32) int64 { return g.db.Values.Int(word) }

//go:noinline
func (g *Graph) IntWord(n int64) uint32 {
	if g.Probing() {
		return g.Found(g.db.Values.FindInt(n))
	}
	return g.db.Values.IntWord(n)
}

//go:noinline
func (g *Graph) Float(word uint32) float64 { return g.db.Values.Float(word) }

func (g *Graph) FloatWord(f float64) uint32 {
	if g.Probing() {
		return g.Found(g.db.Values.FindFloat(f))
	}
	return g.db.Values.FloatWord(f)
}

//go:noinline
func (g *Graph) String(word uint32) string { return g.db.Values.String(word) }

func (g *Graph) StringWord(s string) uint32 {
	if g.Probing() {
		return g.Found(g.db.Values.FindString(s))
	}
	return g.db.Values.StringWord(s)
}

// Probing reports whether conversions must only find their words, so that
// looking for what is not there does not grow the graph.
func (g *Graph) Probing() bool { return !g.writing.Load() }

// Found passes on the result of such a search. A value without a word gets one that no row or container holds.
func (g *Graph) Found(word uint32, ok bool) uint32 {
	if !ok {
		return ^uint32(0)
	}
	return word
}
