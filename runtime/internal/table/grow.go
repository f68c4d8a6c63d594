package table

import (
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// The sizes from which work is split across threads.
const (
	parallelScanRows    = 1 << 14
	parallelRehashSlots = 1 << 14
	parallelCopyWords   = 1 << 16
)

// Budget says whether a table may spend the time and the memory to grow its index by so many bytes.
type Budget interface{ Affords(bytes int64) bool }

// Reserve makes room for n more rows. An index that the budget, if there is
// one, does not let grow fills up further, and [Table.Bytes] counts what it is owed.
func (t *Table) Reserve(n int, pool *par.Pool, budget Budget) {
	rows := len(t.states) + n
	if rows > t.capacity {
		t.growRows(rows, pool)
	}
	if slots := len(t.Slots); rows > slots-slots/4 && (budget == nil || rows >= slots-slots/8 || budget.Affords(8*int64(slots))) {
		t.rehash(slotsFor(rows), nil, pool)
	}
}

func (t *Table) growRows(rows int, pool *par.Pool) {
	t.capacity = max(rows, 2*t.capacity, min(8, 1<<min(3, 3*t.Keys)))
	words := arena.Make[uint32](len(t.words), max(1, t.capacity*t.Stride))
	old := t.words
	// Page faults are most of the copy and vary tenfold, so equal shares would not end together.
	pieces := min(len(old)/(1<<20)+pool.Workers(), len(old))
	pool.For(len(old), parallelCopyWords).Tasks(pieces, func(_, piece int) {
		lo, hi := par.Share(len(old), piece, pieces)
		copy(words[lo:hi], old[lo:hi])
		arena.Release(old[lo:hi:hi]) // so that the two arrays are never resident together
	})
	par.Touch(pool, words[len(old):rows*t.Stride])
	arena.Release(old)
	t.words = words
	t.states = append(arena.Make[State](0, t.capacity), t.states...)
}

// rehash moves t's slots to an array of the given size. Slots are ordered by
// the top bits of their hashes, so both arrays are walked front to back. With
// live, it drops dead rows and renumbers the others.
func (t *Table) rehash(size int, live *Ranks, pool *par.Pool) {
	old := t.Slots
	t.setSlots(arena.Make[Slot](size, size))
	if len(old) == 0 {
		par.Touch(pool, t.Slots)
		return
	}
	if pool := pool.For(len(old), parallelRehashSlots); pool == nil {
		t.place(t.drain(old, live, 0, size))
	} else {
		strays := make([][]Slot, pool.Workers())
		pool.Ranges(len(old), func(worker, lo, hi int) {
			from, to := par.Share(size, worker, pool.Workers())
			strays[worker] = t.drain(old[lo:hi], live, from, to)
		})
		for _, slots := range strays {
			t.place(slots)
		}
	}
	arena.Release(old)
}

// drain is placeWithin that releases the old slots as it goes, so that the two arrays are never resident together.
func (t *Table) drain(old []Slot, live *Ranks, from, to int) (strays []Slot) {
	const step = 1 << 19
	for lo := 0; lo < len(old); lo += step {
		arena.Release(old[:lo:lo])
		strays = append(strays, t.placeWithin(old[lo:min(lo+step, len(old))], live, uint32(from), uint32(to))...)
	}
	return strays
}

func (t *Table) place(slots []Slot) {
	for _, slot := range slots {
		at := slot.Hash() >> t.Shift
		for t.Slots[at] != 0 {
			at = (at + 1) & uint32(len(t.Slots)-1)
		}
		t.Slots[at] = slot
	}
}

// placeWithin places the slots that fit in [from, to), and returns the others.
func (t *Table) placeWithin(old []Slot, live *Ranks, from, to uint32) (strays []Slot) {
	slots, shift := t.Slots[:to], t.Shift&31
	var block [256]Slot
	for len(old) > 0 {
		// Free slots lie at random: squeezing them out first avoids a branch that cannot be predicted.
		n, taken := 0, min(len(old), len(block))
		for _, slot := range old[:taken] {
			block[n&255] = slot
			n += int((uint32(slot) | -uint32(slot)) >> 31)
		}
		old = old[taken:]
		if live != nil {
			n = live.renumber(block[:n])
		}
		for _, slot := range block[:n] {
			at := int(slot.Hash() >> shift)
			if at < int(from) {
				at = len(slots)
			}
			for at < len(slots) && slots[at] != 0 {
				at++
			}
			if at < len(slots) {
				slots[at] = slot
			} else {
				strays = append(strays, slot)
			}
		}
	}
	return strays
}
