package table

import (
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Ranks is a bit set that can count the members below any position.
type Ranks struct {
	words []uint64
	below []uint32 // members in earlier words
}

// resize makes room for positions up to and including n, with undefined bits.
func (b *Ranks) resize(n int) {
	b.words = arena.Resize(b.words, n/64+1)
	b.below = arena.Resize(b.below, n/64+1)
}

// count prepares Rank and returns the number of members.
func (b *Ranks) count() uint32 {
	var total uint32
	for i, word := range b.words {
		b.below[i] = total
		total += uint32(bits.OnesCount64(word))
	}
	return total
}

func (b *Ranks) has(i uint32) bool { return b.words[i>>6]>>(i&63)&1 != 0 }

// Rank returns how many members are less than i.
func (b *Ranks) Rank(i uint32) uint32 {
	return b.below[i>>6] + uint32(bits.OnesCount64(b.words[i>>6]&(1<<(i&63)-1)))
}

// renumber keeps the slots whose rows are members, now numbered by rank, and returns how many.
func (b *Ranks) renumber(slots []Slot) int {
	n := 0
	for _, slot := range slots {
		row := slot.Row()
		slots[n] = NewSlot(slot.Hash(), b.Rank(row))
		n += int(b.words[row>>6] >> (row & 63) & 1)
	}
	return n
}

// WantsCompaction reports whether over half the rows are dead and can be dropped.
func (t *Table) WantsCompaction() bool { return t.dead-t.scope.deadBefore > max(16, len(t.states)/2) }

// Live makes the set that of the rows which are not dead, and of all before the floor. It returns how many.
func (t *Table) Live(live *Ranks, floor uint32, pool *par.Pool) int {
	live.resize(len(t.states))
	pool.Ranges(len(live.words), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			var word uint64
			for bit, state := range t.states[i*64 : min(i*64+64, len(t.states))] {
				word |= uint64(^state>>1&1) << (bit & 63)
			}
			if kept := int(floor) - 64*i; kept > 0 {
				word |= 1<<min(kept, 64) - 1
			}
			live.words[i] = word
		}
	})
	return int(live.count())
}

// Compact drops the dead rows of the innermost scope, keeps the order of the others, and gives memory back.
// Afterwards live.Rank turns an old row number into the new one, and the caller must tell Uses.
func (t *Table) Compact(live *Ranks, pool *par.Pool) {
	pool = pool.For(len(t.states), parallelScanRows)
	size := t.Live(live, t.scope.Rows, pool)
	capacity := 2*size + 8
	words := arena.Make[uint32](size*t.Stride, max(1, capacity*t.Stride))
	states := arena.Make[State](size, capacity)
	pool.Ranges(len(live.words), func(_, lo, hi int) {
		from, stride := t.words, t.Stride
		for i := lo; i < hi; i++ {
			to := int(live.below[i])
			for word := live.words[i]; word != 0; word &= word - 1 {
				row := i*64 + bits.TrailingZeros64(word)
				for c := range stride {
					words[to*stride+c] = from[row*stride+c]
				}
				states[to] = t.states[row]
				to++
			}
		}
	})
	arena.Release(t.words)
	arena.Release(t.states)
	t.words, t.states, t.capacity, t.dead = words, states, capacity, t.scope.deadBefore
	t.rehash(slotsFor(size+size/4), live, pool)
}

// Rekey follows a change to the keys of a table without dead rows. They must still differ.
func (t *Table) Rekey() {
	clear(t.Slots)
	for row := range t.Len() {
		_, slot, hash := t.Kernels.Find(t, t.Row(row))
		t.Slots[slot] = NewSlot(hash, row)
	}
}
