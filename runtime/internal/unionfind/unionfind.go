// Package unionfind issues ids and tracks which of them are equal.
package unionfind

import (
	"maps"
	"math/bits"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// MaxIDs bounds the ids issued, leaving the top bit of a word free for flags.
const MaxIDs = 1<<31 - 1<<24

// Forest is a union-find in which the id of higher rank wins, or else the smaller, so that
// leaders do not depend on the order of unions. Only Charge gives ranks. The zero value is ready to use.
type Forest struct {
	parent []uint32
	// Displaced lists the ids that have lost a union, until its reader empties it.
	Displaced []uint32
	Watch     func(loser, leader uint32) // if set, is told of each union

	floor uint32   // the first id of the innermost scope
	log   []uint32 // pairs: an earlier id, and the parent that it had

	burdens map[uint32]burden // by leader
	shared  bool              // with an outer scope
	ranked  bool              // some burden has a rank
}

// burden is what a class has cost by losing unions.
type burden struct{ losses, rows int }

// Programs can see which id leads, so a class gets a rank only once it has lost often, and at a high price.
const (
	costlyRows   = 16 // for each id that lost
	rankedLosses = 16
	rankedRows   = 1 << 12
)

func (b burden) rank() int {
	if b.losses < rankedLosses {
		return 0
	}
	return bits.Len(uint(b.rows / rankedRows))
}

// Charge records that so many rows were rewritten because the ids lost their unions.
// They share the blame equally: the class that is at fault stands out by being charged again and again.
func (f *Forest) Charge(losers []uint32, rows int) {
	if rows < costlyRows*len(losers) {
		return
	}
	if f.burdens == nil || f.shared {
		own := map[uint32]burden{}
		maps.Copy(own, f.burdens)
		f.burdens, f.shared = own, false
	}
	for _, id := range losers {
		leader := f.Find(id)
		lost, won := f.burdens[id], f.burdens[leader]
		sum := burden{max(lost.losses+1, won.losses), min(lost.rows+rows/len(losers), 1<<30-won.rows) + won.rows}
		f.burdens[leader], f.ranked = sum, f.ranked || sum.rank() > 0
		delete(f.burdens, id)
	}
}

// Len returns the number of ids issued.
func (f *Forest) Len() int { return len(f.parent) }

// Fresh issues n consecutive ids and returns the first. The caller keeps the total under MaxIDs.
func (f *Forest) Fresh(n int) uint32 {
	first := len(f.parent)
	if n > cap(f.parent)-first {
		f.parent = arena.Reserve(f.parent, n)
	}
	f.parent = f.parent[:first+n]
	for i := first; i < len(f.parent); i++ {
		f.parent[i] = uint32(i)
	}
	return uint32(first)
}

// Find returns the leader of id, halving the path to it.
func (f *Forest) Find(id uint32) uint32 {
	parent := f.parent
	for parent[id] != id {
		f.link(id, parent[parent[id]])
		id = parent[id]
	}
	return id
}

// Peek is Find for concurrent readers. They may all shorten a path, since any ancestor will do as a parent.
func (f *Forest) Peek(id uint32) uint32 {
	for before := id; ; {
		parent := atomic.LoadUint32(&f.parent[id])
		if parent == id {
			return id
		}
		if before != id && before >= f.floor {
			atomic.StoreUint32(&f.parent[before], parent)
		}
		before, id = id, parent
	}
}

// Flatten points id straight at its leader.
func (f *Forest) Flatten(id uint32) { f.link(id, f.Find(id)) }

// Parent returns the leader of an id that has been flattened since the last union.
func (f *Forest) Parent(id uint32) uint32 { return f.parent[id] }

// Union merges the classes of a and b and returns their leader.
func (f *Forest) Union(a, b uint32) uint32 {
	a, b = f.Find(a), f.Find(b)
	if a == b {
		return a
	}
	leader, loser := min(a, b), max(a, b)
	if f.ranked && f.burdens[loser].rank() > f.burdens[leader].rank() {
		leader, loser = loser, leader
	}
	if f.link(loser, leader); f.Watch != nil {
		f.Watch(loser, leader)
	}
	f.Displaced = append(arena.Reserve(f.Displaced, 1), loser)
	return leader
}

func (f *Forest) link(id, parent uint32) {
	if id < f.floor && f.parent[id] != parent {
		f.log = append(f.log, id, f.parent[id])
	}
	f.parent[id] = parent
}

// Truncate takes back the ids from n on, which have been in no union.
func (f *Forest) Truncate(n int) { f.parent = f.parent[:n] }

// Closure returns the least bound from n up under which every id has its leader.
func (f *Forest) Closure(n uint32) uint32 {
	for id := uint32(0); id < n; id++ {
		f.Flatten(id)
		n = max(n, f.parent[id]+1)
	}
	return n
}

// Renew keeps the ids under a Closure, and has fresh ones from there up to n. No scope may be open.
func (f *Forest) Renew(kept, n uint32) {
	maps.DeleteFunc(f.burdens, func(id uint32, _ burden) bool { return id >= kept })
	f.parent = arena.Clone(f.parent[:kept])
	f.Fresh(int(n - kept))
}

// Scope is a state of a Forest that it can return to.
type Scope struct{ outer Forest }

// Open starts a scope.
func (f *Forest) Open() Scope {
	s := Scope{*f}
	f.floor, f.shared = uint32(len(f.parent)), true
	return s
}

// Rollback undoes the innermost scope, which Open returned. Its ids are not issued again, since dead rows hold them.
func (f *Forest) Rollback(s Scope) {
	for i := len(f.log) - 2; i >= len(s.outer.log); i -= 2 {
		f.parent[f.log[i]] = f.log[i+1]
	}
	s.outer.parent, s.outer.log, s.outer.Displaced = f.parent, f.log[:len(s.outer.log)], f.Displaced
	*f = s.outer
}

// Reset forgets every id and keeps the memory.
func (f *Forest) Reset() { *f = Forest{parent: f.parent[:0], Displaced: f.Displaced[:0]} }

// Clone returns an independent copy. Others may Peek meanwhile.
func (f *Forest) Clone() Forest {
	parent := arena.Make[uint32](len(f.parent), len(f.parent))
	for id := range parent {
		parent[id] = atomic.LoadUint32(&f.parent[id])
	}
	return Forest{parent: parent, Displaced: arena.Clone(f.Displaced), burdens: maps.Clone(f.burdens), ranked: f.ranked}
}

// Bytes returns the memory in use.
func (f *Forest) Bytes() int64 { return 4 * int64(len(f.parent)+cap(f.Displaced)+8*len(f.burdens)) }
