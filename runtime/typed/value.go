package typed

import (
	"slices"
	"sort"
	"strconv"
	"sync/atomic"
)

// Value is an id together with the life of the graph that issued it.
type Value struct {
	life *life
	id   uint32
}

// life is the time from the making of a graph, or a Reset or Compact, to the next of those.
// Only its address matters, which the field keeps distinct.
type life struct{ _ byte }

// lineage knows which life issued each id. A clone inherits the ids that were
// issued before it was made, and issues the later ones itself.
type lineage struct {
	current   *life
	first     uint32 // the first id of current
	ancestors []ancestor
}

// ancestor issued the ids from the end of the one before it up to end.
type ancestor struct {
	life *life
	end  uint32
}

func (l *lineage) restart() { *l = lineage{current: new(life)} }

func (l *lineage) fork(issued int) lineage {
	child := lineage{current: new(life), first: uint32(issued), ancestors: slices.Clip(l.ancestors)}
	if child.first > l.first {
		child.ancestors = append(child.ancestors, ancestor{l.current, child.first})
	}
	return child
}

func (l *lineage) issuer(id uint32) *life {
	if id >= l.first {
		return l.current
	}
	i := sort.Search(len(l.ancestors), func(i int) bool { return l.ancestors[i].end > id })
	return l.ancestors[i].life
}

// Label names a value of the given sort as the JSON and DOT exports name its class.
func (v Value) Label(sort string) string {
	if v.life == nil {
		return sort + "-zero"
	}
	return sort + "-" + strconv.FormatUint(uint64(v.id), 10)
}

// Value returns the current leader of an id.
//
//go:noinline
func (g *Graph) Value(id uint32) Value {
	id = g.db.Find(id)
	g.pin(id + 1)
	return Value{g.lineage.issuer(id), id}
}

// pin notes, beside other readers, that the user may hold the ids under a bound.
func (g *Graph) pin(bound uint32) {
	for old := atomic.LoadUint32(&g.collector.Pinned); old < bound; old = atomic.LoadUint32(&g.collector.Pinned) {
		atomic.CompareAndSwapUint32(&g.collector.Pinned, old, bound)
	}
}

// ValueWord returns the canonical id of a value, which must belong to g.
//
//go:noinline
func (g *Graph) ValueWord(v Value) uint32 {
	switch v.life {
	case g.lineage.issuer(v.id):
		return g.db.Find(v.id)
	case nil:
		panic(Misuse("a zero value was used: values must come from the graph"))
	}
	panic(Misuse("a value from another graph, or from before Reset or Compact, was used"))
}

// IssuedID is ValueWord without the step to the leader.
func (g *Graph) IssuedID(v Value) uint32 {
	g.ValueWord(v)
	return v.id
}

// Find returns the value that stands for the class of v.
//
//go:noinline
func (g *Graph) Find(v Value) Value { return g.Value(g.Read().ValueWord(v)) }

// Equal reports whether a and b are in one class.
//
//go:noinline
func (g *Graph) Equal(a, b Value) bool { return g.Read().ValueWord(a) == g.ValueWord(b) }

// Union merges two classes and restores congruence.
//
//go:noinline
func (g *Graph) Union(a, b Value) error {
	if g.Write().ValueWord(a) != g.ValueWord(b) {
		g.db.Union(a.id, b.id) // not their leaders, so that an explanation names the caller's terms
	}
	return g.commit()
}
