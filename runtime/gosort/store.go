package gosort

import (
	"math"
	"slices"
	"unsafe"

	"github.com/joingen/joingen/runtime/internal/base"
)

// store is one graph's values of a sort. It has an index of its own, and not a base.Index,
// because Go inlines nothing from that package into the code that it compiles for T.
type store[T comparable] struct {
	sort   *Sort[T]
	values []T // by word
	// slots are probed linearly. One holds 0, or a word plus 1 under the bits of its hash that choose no slot.
	slots     []uint32
	stored    uint32 // see MarkStored
	textBytes int64  // of the strings in the values
	pending   []T    // empty, and lent to an action
	touched   byte   // keeps the compiler from dropping the loads that only warm the cache
}

const (
	none       = math.MaxUint32
	leastSlots = 16
	// slotsPerValue keeps nearly every value in its first slot, so that the branches of a search are predicted.
	slotsPerValue = 4
	// groupSize is how many values are looked for together. What they load must stay cached.
	groupSize = 128
)

// find returns the word of v or none, and its hash.
func (st *store[T]) find(v T) (word, hash uint32) {
	hash = hashOf(&st.sort.layout, &v)
	return st.search(&v, hash), hash
}

func (st *store[T]) search(v *T, hash uint32) uint32 {
	mask := uint32(len(st.slots) - 1)
	for at := hash; ; at++ {
		slot := st.slots[at&mask]
		if slot == 0 {
			return none
		}
		if word := slot ^ hash&^mask - 1; word < mask && st.values[word] == *v {
			return word
		}
	}
}

// internGroup guesses each word from its first slot, in loops without a branch that depends on what they load.
func (st *store[T]) internGroup(group []T, words []uint32) {
	var hashes [groupSize]uint32
	words, slots, mask := words[:len(group)], st.slots, uint32(len(st.slots)-1)
	hashAll(&st.sort.layout, group, hashes[:])
	for i, hash := range hashes[:len(group)] {
		words[i] = slots[hash&mask] ^ hash&^mask - 1
	}
	if known := st.values; len(known) > 0 && unsafe.Sizeof(known[0]) > 0 {
		var touched byte
		for _, word := range words {
			touched += *(*byte)(unsafe.Pointer(&known[min(word, uint32(len(known)-1))]))
		}
		st.touched = touched
	}
	for i, word := range words {
		if v := &group[i]; uint(word) >= uint(len(st.values)) || st.values[word] != *v {
			if words[i] = st.search(v, hashes[i]); words[i] == none {
				words[i] = st.add(*v, hashes[i])
			}
		}
	}
}

func (st *store[T]) add(v T, hash uint32) uint32 {
	word := len(st.values)
	if word == cap(st.values) {
		st.values = slices.Grow(st.values, max(word, 8)) // append alone would copy a long list five times over
	}
	if word >= len(st.slots)/slotsPerValue {
		st.grow()
	}
	st.values = append(st.values, v)
	for _, offset := range st.sort.layout.strings {
		st.textBytes += int64(len(*(*string)(unsafe.Add(unsafe.Pointer(&st.values[word]), offset))))
	}
	st.place(word, hash)
	return uint32(word)
}

func (st *store[T]) grow() {
	st.slots = make([]uint32, 2*len(st.slots))
	var hashes [groupSize]uint32
	for first := 0; first < len(st.values); first += groupSize {
		group := st.values[first:min(first+groupSize, len(st.values))]
		hashAll(&st.sort.layout, group, hashes[:])
		for i, hash := range hashes[:len(group)] {
			st.place(first+i, hash)
		}
	}
}

func (st *store[T]) place(word int, hash uint32) {
	at, mask := hash, uint32(len(st.slots)-1)
	for st.slots[at&mask] != 0 {
		at++
	}
	st.slots[at&mask] = hash&^mask | uint32(word+1)
}

func (st *store[T]) MarkStored() { st.stored = uint32(len(st.values)) }

// Reset takes time in proportion to the values, so slots that were made for far more are dropped.
func (st *store[T]) Reset() {
	const sparse = 64 * slotsPerValue
	if len(st.slots) > sparse*(len(st.values)+leastSlots) {
		st.slots = make([]uint32, leastSlots)
	}
	clear(st.slots)
	clear(st.values)
	st.values, st.textBytes = st.values[:0], 0
	for _, v := range st.sort.literals {
		_, hash := st.find(v)
		st.add(v, hash)
	}
}

func (st *store[T]) Clone() base.GoValues {
	return &store[T]{sort: st.sort, values: slices.Clone(st.values), slots: slices.Clone(st.slots), textBytes: st.textBytes}
}

func (st *store[T]) Bytes() int64 {
	var v T
	return st.textBytes + int64(len(st.values))*(base.EntryWeight+int64(unsafe.Sizeof(v)))
}
