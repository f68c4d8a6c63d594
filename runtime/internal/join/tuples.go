package join

import (
	"math/bits"
	"runtime"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/table"
)

// tuples numbers tuples of words in order of first appearance.
type tuples struct {
	count int
	words []uint32
	slots []table.Slot // at most half full
}

// number sets numbers[i] to the number of the i-th tuple of the columns.
func (t *tuples) number(columns [][]uint32, numbers []uint32) {
	if need := 2 * (t.count + len(numbers)); need > len(t.slots) {
		t.grow(1 << bits.Len(uint(need)))
	}
	width := len(columns)
	t.words = arena.Reserve(t.words, width*len(numbers))
	hashAll(columns, numbers)
	slots, shift := t.slots, (32-bits.TrailingZeros(uint(len(t.slots))))&31
	if len(slots) > 1<<15 {
		// The cache misses of a loop without branches overlap.
		var sum table.Slot
		for _, hash := range numbers {
			sum += slots[hash>>shift]
		}
		runtime.KeepAlive(sum)
	}
	for i, hash := range numbers {
		at := hash >> shift
		for slots[at] != 0 && (slots[at].Hash() != hash || width > 1 && !t.holds(slots[at].Row(), columns, i)) {
			at = (at + 1) & uint32(len(slots)-1)
		}
		if slots[at] == 0 {
			slots[at] = table.NewSlot(hash, uint32(t.count))
			t.count++
			for _, values := range columns {
				t.words = append(t.words, values[i])
			}
		}
		numbers[i] = slots[at].Row()
	}
}

// hashAll gives different tuples of one word different hashes.
func hashAll(columns [][]uint32, hashes []uint32) {
	const golden = 0x9e3779b1
	clear(hashes)
	for c, values := range columns {
		for i, value := range values[:len(hashes)] {
			if c == 0 {
				value *= golden
				hashes[i] = (value ^ value>>15) * golden
			} else {
				hashes[i] = table.Sum(table.Mix(0, hashes[i], value))
			}
		}
	}
}

func (t *tuples) holds(number uint32, columns [][]uint32, i int) bool {
	for c, word := range t.words[int(number)*len(columns):][:len(columns)] {
		if word != columns[c][i] {
			return false
		}
	}
	return true
}

func (t *tuples) grow(size int) {
	old := t.slots
	if t.count == 0 {
		t.slots = arena.Resize(old, size)
		clear(t.slots)
		return
	}
	t.slots = arena.Make[table.Slot](size, size)
	shift := (32 - bits.TrailingZeros(uint(size))) & 31
	for _, slot := range old {
		if slot != 0 {
			at := slot.Hash() >> shift
			for t.slots[at] != 0 {
				at = (at + 1) & uint32(size-1)
			}
			t.slots[at] = slot
		}
	}
	arena.Release(old)
}

// reset empties the set, and leaves it the size that its last contents needed.
func (t *tuples) reset() {
	need := 2 * t.count
	t.count, t.words = 0, t.words[:0]
	t.grow(min(len(t.slots), 2<<bits.Len(uint(need))))
}

func (t *tuples) release() {
	arena.Release(t.words)
	arena.Release(t.slots)
}

// size returns the words in use.
func (t *tuples) size() int { return len(t.words) + 2*len(t.slots) }
