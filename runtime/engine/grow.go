package engine

import (
	"fmt"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// reserve makes room for n more rows of t, and for an id each. It reports false,
// and fails the commit, if the numbers would not fit in a word.
func (db *DB) reserve(t *Table, n int) bool {
	if !t.touched {
		db.touch(t)
	}
	if n > db.maxRows-len(t.states) || n > db.maxRows-db.ids.Len() {
		db.fail(&Error{Pos: t.Def.Pos, Message: fmt.Sprintf(
			"%s is full: a table holds at most %d rows, and a graph as many ids", t.Def.Name, db.maxRows)})
		return false
	}
	rows := len(t.states) + n
	if rows > t.capacity {
		db.growRows(t, rows)
	}
	if rows > len(t.Slots)-len(t.Slots)/4 {
		db.rehash(t, slotsFor(rows), nil)
	}
	return true
}

// maxRows is the default of DB.maxRows.
const maxRows = unionfind.MaxIDs

// touch notes that t is about to change.
func (db *DB) touch(t *Table) {
	t.touched = true
	db.touched = append(db.touched, t)
	if !t.used {
		t.used = true
		db.used = append(db.used, t)
		t.IDMasks = make([]uint32, t.Stride)
		for c := range t.IDMasks {
			if db.Program.Sorts[t.Def.Column(c)].HoldsIDs {
				t.IDMasks[c], t.holdsIDs = ^uint32(0), true
			}
		}
	}
	db.uses.watch(t)
}

func (db *DB) growRows(t *Table, rows int) {
	t.capacity = max(rows, 2*t.capacity, min(8, 1<<min(3, 3*t.Keys)))
	words := arena.Make[uint32](len(t.words), max(1, t.capacity*t.Stride))
	old := t.words
	// Page faults are most of the copy and vary tenfold, so equal shares would not end together.
	pieces := min(len(old)/(1<<20)+db.pool.Workers(), len(old))
	db.pool.For(len(old), parallelCopyWords).Tasks(pieces, func(_, piece int) {
		lo, hi := par.Share(len(old), piece, pieces)
		copy(words[lo:hi], old[lo:hi])
	})
	// A loop nest further up the stack may still be reading the old rows.
	if db.matching {
		db.retired = append(db.retired, old)
	} else {
		arena.Release(old)
	}
	t.words = words
	t.states = append(arena.Make[RowState](0, t.capacity), t.states...)
}

func (db *DB) releaseRetired() {
	for _, slab := range db.retired {
		arena.Release(slab)
	}
	clear(db.retired)
	db.retired = db.retired[:0]
}

// rehash moves t's slots to an array of the given size. Slots are ordered by
// the top bits of their hashes, so both arrays are walked front to back. With
// live, it drops dead rows and renumbers the others.
func (db *DB) rehash(t *Table, size int, live *rankedBits) {
	old := t.Slots
	t.setSlots(arena.Make[Slot](size, size))
	if len(old) == 0 {
		return
	}
	if pool := db.pool.For(len(old), parallelRehashSlots); pool == nil {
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
func (t *Table) drain(old []Slot, live *rankedBits, from, to int) (strays []Slot) {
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
func (t *Table) placeWithin(old []Slot, live *rankedBits, from, to uint32) (strays []Slot) {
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
