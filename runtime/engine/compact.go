package engine

import (
	"math/bits"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// rankedBits is a bit set that can count the members below any position.
type rankedBits struct {
	words []uint64
	below []uint32 // members in earlier words
}

// resize makes room for positions up to and including n, with undefined bits.
func (b *rankedBits) resize(n int) {
	b.words = arena.Resize(b.words, n/64+1)
	b.below = arena.Resize(b.below, n/64+1)
}

// count prepares rank and returns the number of members.
func (b *rankedBits) count() uint32 {
	var total uint32
	for i, word := range b.words {
		b.below[i] = total
		total += uint32(bits.OnesCount64(word))
	}
	return total
}

func (b *rankedBits) has(i uint32) bool { return b.words[i>>6]>>(i&63)&1 != 0 }

func (b *rankedBits) rank(i uint32) uint32 {
	return b.below[i>>6] + uint32(bits.OnesCount64(b.words[i>>6]&(1<<(i&63)-1)))
}

// renumber keeps the slots whose rows are members, now numbered by rank, and returns how many.
func (b *rankedBits) renumber(slots []Slot) int {
	n := 0
	for _, slot := range slots {
		row := slot.Row()
		slots[n] = NewSlot(slot.Hash(), b.rank(row))
		n += int(b.words[row>>6] >> (row & 63) & 1)
	}
	return n
}

func (t *Table) wantsCompaction() bool { return t.dead > max(16, len(t.states)/2) }

// compact drops t's dead rows, keeps the order of the others, and gives memory back.
func (db *DB) compact(t *Table) {
	pool := db.pool.For(len(t.states), parallelScanRows)
	live := &db.liveRows
	live.resize(len(t.states))
	pool.Ranges(len(live.words), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			var word uint64
			for bit, state := range t.states[i*64 : min(i*64+64, len(t.states))] {
				word |= uint64(^state>>1&1) << (bit & 63)
			}
			live.words[i] = word
		}
	})
	size := int(live.count())
	capacity := 2*size + 8
	words := arena.Make[uint32](size*t.Stride, max(1, capacity*t.Stride))
	states := arena.Make[RowState](size, capacity)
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
	t.words, t.states, t.capacity, t.dead = words, states, capacity, 0
	db.rehash(t, slotsFor(size+size/4), live)
	t.forgetIndexes()
	db.uses.forget(t)
	db.renumberMarks(t, live)
}

// renumberMarks moves the row numbers that rules hold to their place after a compaction.
func (db *DB) renumberMarks(t *Table, live *rankedBits) {
	for _, reader := range db.readersOf(t.id) {
		rule, atom := &db.rules[reader.rule], reader.atom
		if rule.marks != nil {
			rule.marks[atom] = live.rank(rule.marks[atom])
		}
		if resume := rule.resume; resume != nil {
			resume.Ends[atom] = live.rank(resume.Ends[atom])
			if resume.Start == atom {
				resume.From, resume.To = live.rank(resume.From), live.rank(resume.To)
			}
		}
	}
}

// reader is an atom of a rule.
type reader struct {
	rule RuleID
	atom int
}

func (db *DB) readersOf(t TableID) []reader {
	if db.readers == nil {
		db.readers = make([][]reader, len(db.Tables))
		for r := range db.Program.Rules {
			for i, atom := range db.Program.Rules[r].Query.Atoms {
				db.readers[atom.Table] = append(db.readers[atom.Table], reader{RuleID(r), i})
			}
		}
	}
	return db.readers[t]
}
