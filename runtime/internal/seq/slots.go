package seq

import (
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// slots maps keys to rows by linear probing, with at most one slot for a key.
// A key's home is the top bits of its hash, so resizing reads and writes in
// order, and a range of hashes is a range of slots that one worker can own.
type slots struct {
	cells []uint64 // hash<<32 | row+1, or 0
	shift uint8
	used  int // dead rows included
}

const minSlots = 16

func makeCell(hash, row uint32) uint64 { return uint64(hash)<<32 | uint64(row+1) }

func hashIn(cell uint64) uint32 { return uint32(cell >> 32) }

func rowIn(cell uint64) uint32 { return uint32(cell) - 1 }

// newSlots returns slots that rows would fill by half at most.
func newSlots(rows int) slots {
	order := bits.Len(uint(max(2*rows, minSlots) - 1))
	return slots{cells: arena.Make[uint64](1<<order, 1<<order), shift: uint8(32 - order)}
}

func (s *slots) home(hash uint32) int { return int(hash >> (s.shift & 31)) }

// lacks reports whether extra more keys would make probes too long.
func (s *slots) lacks(extra int) bool { return s.used+extra > len(s.cells)/8*5 }

func (s *slots) reset() {
	if s.used < len(s.cells)/64 {
		*s = slots{} // cheaper to grow again than to clear
		return
	}
	clear(s.cells)
	s.used = 0
}

// rehash moves the live rows to slots with room for extra more keys. If there
// are ranks, rows take the numbers that compaction gives them.
func (t *Table) rehash(pool *par.Pool, extra int, ranks []uint32) {
	old := t.slots
	t.slots = newSlots(t.Size() + extra)
	t.slots.used = t.Size()
	if t.Size() > 0 {
		pool = pool.For(old.used, parallelRows)
		shares := t.sharesFor(pool)
		pool.Ranges(len(t.slots.cells), func(worker, lo, hi int) {
			shares[worker].spilled = t.fillRegion(&old, lo, hi, ranks, shares[worker].spilled[:0])
		})
		for i := range shares {
			for _, cell := range shares[i].spilled {
				t.slots.place(cell)
			}
		}
	}
	arena.Release(old.cells)
}

// fillRegion copies from old the live rows whose home is in [lo, hi), and
// appends to spilled those that find no room before hi.
func (t *Table) fillRegion(old *slots, lo, hi int, ranks []uint32, spilled []uint64) []uint64 {
	if lo == hi {
		return spilled
	}
	cells, from, dead := t.slots.cells[:hi], old.cells, t.dead
	first, last := old.home(uint32(lo)<<t.slots.shift), old.home(uint32(hi)<<t.slots.shift-1)
	var block [blockSize]uint64
	// Probing may have carried a row past the last home, but not past an empty slot.
	for last+1 < first+len(from) && from[last&(len(from)-1)] != 0 {
		last++
	}
	for i := first; i <= last; {
		// Whether a slot is empty or dead is unpredictable, so they are dropped without branching.
		n := 0
		for end := min(i+blockSize, last+1); i < end; i++ {
			cell := from[i&(len(from)-1)]
			filled := uint32((cell | -cell) >> 63)
			row := uint32(cell) - filled
			block[n%blockSize] = cell
			n += int(filled &^ uint32(dead[row/64]>>(row%64)))
		}
		for _, cell := range block[:n] {
			at := t.slots.home(hashIn(cell))
			if at < lo || at >= hi {
				continue
			}
			if ranks != nil {
				cell = makeCell(hashIn(cell), t.rank(ranks, rowIn(cell)))
			}
			for at < hi && cells[at] != 0 {
				at++
			}
			if at == hi {
				spilled = append(spilled, cell)
			} else {
				cells[at] = cell
			}
		}
	}
	return spilled
}

// place stores the cell of a key that has no slot.
func (s *slots) place(cell uint64) {
	at := s.home(hashIn(cell))
	for s.cells[at] != 0 {
		at = (at + 1) & (len(s.cells) - 1)
	}
	s.cells[at] = cell
}

// remove empties a slot, and moves back the cells that were probed past it.
func (s *slots) remove(gap int) {
	mask := len(s.cells) - 1
	for at := (gap + 1) & mask; s.cells[at] != 0; at = (at + 1) & mask {
		if (at-s.home(hashIn(s.cells[at])))&mask >= (at-gap)&mask {
			s.cells[gap], gap = s.cells[at], at
		}
	}
	s.cells[gap] = 0
	s.used--
}

// blockSize is how many probes are prepared together.
const blockSize = 64

// touch loads the homes of the hashes, so that their cache misses overlap. It
// is not inlined, lest the compiler see that nobody needs the result.
//
//go:noinline
func (s *slots) touch(hashes []uint32) (sum uint64) {
	for _, hash := range hashes {
		sum += s.cells[s.home(hash)]
	}
	return sum
}
