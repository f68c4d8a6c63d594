package table

import (
	"runtime"
	"sync/atomic"
)

// Kernels are the loops that touch rows. The templates stamp them out once for each
// shape of row, so that arity, stride and hash are constants to the Go compiler.
type Kernels struct {
	// Find returns the row with the key, dead or not, or NoRow. It also returns
	// the key's hash and the slot where the key is or belongs.
	Find func(t *Table, key []uint32) (row, slot, hash uint32)
	// Hash fills in.Hashes[lo:hi].
	Hash func(in *Write, lo, hi int)
	// Sift lists as missed the keys that their candidate rows do not hold, and
	// reports the outputs of the others.
	Sift func(t *Table, in *Write, p *Probes)
	// Insert finds or adds the missed keys. New rows count from next, whose new value it returns.
	Insert func(t *Table, in *Write, p *Probes, next uint32) uint32
	// Store writes the rows of the claims that stand, from row next on, and points their slots at them.
	Store func(t *Table, in *Write, claims []Claim, next uint32)
	// Stale appends the rows in [lo, hi) that hold a marked id.
	Stale func(t *Table, marks IDSet, lo, hi uint32, out []uint32) []uint32

	// Probe is Find for many keys, given by column. The table has rows.
	Probe func(t *Table, keys [][]uint32, found []uint32)
	// Gather pairs each row with its value in a column, for one level of a trie.
	Gather func(t *Table, column int, rows []uint32, pairs []uint64)
	// Residual keeps each rows[k], with its from[k], if its column holds values[from[k]]. It returns how many are left.
	Residual func(t *Table, column int, rows, from, values []uint32) int
	// Bind reads a column of the rows.
	Bind func(t *Table, column int, rows, values []uint32)
}

// Mix folds two key words into a hash state, which starts at zero.
func Mix(state uint64, a, b uint32) uint64 {
	state = (state ^ uint64(a) ^ uint64(b)<<32) * 0x9e3779b97f4a7c15
	return state ^ state>>32
}

// Sum turns a hash state into a hash. Its top bits choose the slot.
func Sum(state uint64) uint32 { return uint32(state * 0xd6e8feb86659fd93 >> 32) }

// Slot is an entry of a primary-key index: a hash above a row number plus one,
// or zero if free.
type Slot uint64

// NewSlot returns the slot for a row.
func NewSlot(hash, row uint32) Slot { return Slot(hash)<<32 | Slot(row+1) }

// load reads a slot that other workers may be claiming.
func (s *Slot) load() Slot { return Slot(atomic.LoadUint64((*uint64)(s))) }

// Hash returns the hash of the slot's key.
func (s Slot) Hash() uint32 { return uint32(s >> 32) }

// Row returns the slot's row, which is NoRow if the slot is free.
func (s Slot) Row() uint32 { return uint32(s) - 1 }

// cachedSlots is the size up to which an index is likely to be in the CPU's cache.
const cachedSlots = 1 << 15

// Candidates replaces each hash by the first row whose key has that hash, or by NoRow.
func (t *Table) Candidates(hashes []uint32) {
	slots, shift := t.Slots, t.Shift&31
	if len(slots) > cachedSlots {
		// The cache misses of a loop without branches overlap.
		var sum Slot
		for _, hash := range hashes {
			sum += slots[hash>>shift]
		}
		runtime.KeepAlive(sum)
	}
	for i, hash := range hashes {
		at := hash >> shift
		for slots[at] != 0 && slots[at].Hash() != hash {
			at = (at + 1) & uint32(len(slots)-1)
		}
		hashes[i] = slots[at].Row()
	}
}

// IDSet is a bit per id. It never holds id 0, which is issued to no one, so a
// column that holds no ids can be masked to 0 instead of tested.
type IDSet []uint64

// Bit returns 1 in its lowest bit if id is in the set.
func (s IDSet) Bit(id uint32) uint64 { return s[id>>6] >> (id & 63) }
