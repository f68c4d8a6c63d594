package base

import "github.com/joingen/joingen/runtime/internal/arena"

// Index finds the entries of an interner by hash. Entries are numbered in order
// of addition; the interner stores their values and compares them.
type Index struct {
	slots  []uint64 // hash<<32 | entry+1, or 0; probed linearly, at most half full
	hashes []uint32 // by entry
}

const minSlots = 16

// Next returns the first entry with the given hash at or after slot at, and the
// slot from which to go on. A search starts with at equal to the hash.
func (x *Index) Next(hash, at uint32) (entry, after uint32, ok bool) {
	if len(x.slots) == 0 {
		return 0, 0, false
	}
	for mask := uint32(len(x.slots) - 1); ; at++ {
		slot := x.slots[at&mask]
		if slot == 0 {
			return 0, 0, false
		}
		if uint32(slot>>32) == hash {
			return uint32(slot) - 1, at + 1, true
		}
	}
}

// Add returns the number of a new entry with the given hash.
func (x *Index) Add(hash uint32) uint32 {
	entry := len(x.hashes)
	x.reserve(1)
	x.hashes = append(x.hashes, hash)
	x.place(entry)
	return uint32(entry)
}

// reserve makes room for extra more entries.
func (x *Index) reserve(extra int) {
	need := 2 * (len(x.hashes) + extra)
	if need <= len(x.slots) {
		return
	}
	size := max(minSlots, len(x.slots))
	for size < need {
		size *= 2
	}
	arena.Release(x.slots)
	x.slots = arena.Make[uint64](size, size)
	x.hashes = arena.Reserve(x.hashes, size/2-len(x.hashes))
	for entry := range x.hashes { // in order of addition, which Truncate relies on
		x.place(entry)
	}
}

func (x *Index) place(entry int) {
	hash, mask := x.hashes[entry], uint32(len(x.slots)-1)
	at := hash & mask
	for x.slots[at] != 0 {
		at = (at + 1) & mask
	}
	x.slots[at] = uint64(hash)<<32 | uint64(entry+1)
}

// Truncate keeps the first n entries. No probe passes over a later entry to
// reach an earlier one, so the slots of the others can simply be emptied.
func (x *Index) Truncate(n int) {
	mask := uint32(len(x.slots) - 1)
	for entry := n; entry < len(x.hashes); entry++ {
		at := x.hashes[entry] & mask
		for uint32(x.slots[at]) != uint32(entry+1) {
			at = (at + 1) & mask
		}
		x.slots[at] = 0
	}
	x.hashes = x.hashes[:n]
}

// Clone returns an independent copy.
func (x *Index) Clone() Index {
	return Index{slots: arena.Clone(x.slots), hashes: arena.Clone(x.hashes)}
}

func (x *Index) bytes() int64 { return 8*int64(len(x.slots)) + 4*int64(len(x.hashes)) }
