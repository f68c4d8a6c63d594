package trie

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/joingen/joingen/runtime/internal/table"
)

// Set is the values that some rows have in one column, ready to be intersected. Its words are
//
//	K, the number of values
//	F, the size of the filter
//	1 if the filter is exact
//	F words: a bit for each value from the least on, or else a Bloom filter
//	K ascending values
type Set []uint32

const (
	setHeader = 3
	// exactWordsPerValue is how much an exact filter may cost.
	exactWordsPerValue = 4
)

// Values returns the members, ascending.
func (s Set) Values() []uint32 { return s[setHeader+s[1]:] }

// Side says which values make up a Set: those in a column, of the rows whose state is before Hide.
type Side struct {
	Table  *table.Table
	Column int
	Hide   table.State
}

// form differs from that of every node, since a table has at most 256 columns.
func (s Side) form() uint32 { return uint32(s.Hide)<<8 | uint32(s.Column) }

// Values returns the side's distinct values among the rows, ascending, in room if they fit.
func (c *cache) Values(side Side, rows, room []uint32) []uint32 {
	pairs := c.gather(side.Table, rows, side.Column)
	if states := side.Table.States(side.Hide); states != nil {
		pairs = slices.DeleteFunc(pairs, func(pair uint64) bool { return states[uint32(pair)] >= side.Hide })
	}
	room = room[:0]
	for _, pair := range c.sort(pairs) {
		if value := uint32(pair >> 32); len(room) == 0 || room[len(room)-1] != value {
			room = append(room, value)
		}
	}
	return room
}

// Set returns the side's values among rows, of which there are some.
func (r *Reader) Set(side Side, rows []uint32) Set {
	e := r.entry(rows, side.form())
	if e.words != nil {
		return e.words
	}
	r.hashes = r.Values(side, rows, r.hashes)
	values := r.hashes
	size, exact := 1<<bits.Len(uint(len(values)/3)), uint32(0) // about 16 bits a value
	if len(values) > 0 {
		if span := int((values[len(values)-1]-values[0])/32) + 1; span <= exactWordsPerValue*len(values) {
			size, exact = span, 1
		}
	}
	s := Set(r.arena.Alloc(setHeader + size + len(values)))
	s[0], s[1], s[2] = uint32(len(values)), uint32(size), exact
	filter := s[setHeader:][:size]
	clear(filter)
	copy(s.Values(), values)
	for _, value := range values {
		if offset := value - values[0]; exact != 0 {
			filter[offset/32] |= 1 << (offset % 32)
		} else {
			word, bits := bloomBits(value)
			filter[word&uint32(size-1)] |= bits
		}
	}
	e.words = s
	return s
}

// BuiltSets gives each list of over so many rows its Set if that has been built, and any other list nil.
// It starts loading what it finds, in loops whose cache misses overlap.
func (r *Reader) BuiltSets(side Side, over int, lists, sets [][]uint32) {
	clear(sets)
	if len(r.filled) == 0 {
		return
	}
	form, sum := side.form(), uint32(0)
	for _, rows := range lists {
		if len(rows) > over {
			sum += r.entries[r.home(&rows[0], uint32(len(rows)), form)].rows
		}
	}
	for i, rows := range lists {
		if len(rows) > over {
			sets[i] = r.entries[r.locate(&rows[0], uint32(len(rows)), form)].words
		}
	}
	const lineWords = 16
	for _, s := range sets {
		if len(s) > 0 {
			sum += s[0] + s[min(lineWords, len(s)-1)] + s[len(s)-1]
		}
	}
	runtime.KeepAlive(sum)
}

// bloomBits returns a number that picks a value's word in a filter, and its two bits there.
func bloomBits(value uint32) (word, bits uint32) {
	hash := uint64(value) * 0x9e3779b97f4a7c15
	return uint32(hash >> 32), 1<<(hash>>59) | 1<<(hash>>54&31)
}

// Keep returns those of the ascending values that are members, in room, which may be values itself.
// Its tests of the filter are independent of each other, unlike the steps of a search or a merge.
func (s Set) Keep(values, room []uint32) []uint32 {
	filter, members := s[setHeader:][:s[1]], s.Values()
	room, n := room[:len(values)], 0
	if s[2] != 0 {
		least := members[0]
		for _, value := range values {
			if at := (value - least) / 32; at < uint32(len(filter)) {
				room[n] = value
				n += int(filter[at] >> ((value - least) % 32) & 1)
			}
		}
		return room[:n]
	}
	for _, value := range values {
		word, bits := bloomBits(value)
		room[n] = value
		n += int((uint64(bits&^filter[word&uint32(len(filter)-1)]) - 1) >> 63)
	}
	return Common(room[:n], members, room)
}

// Common returns the values that two ascending lists share, in room, which may be few itself.
func Common(few, many, room []uint32) []uint32 {
	room = room[:0]
	for _, value := range few {
		if many = many[seek(many, value):]; len(many) == 0 {
			break
		}
		if many[0] == value {
			room = append(room, value)
		}
	}
	return room
}

// seek is lowerBound for a place that is likely to be near the start.
func seek(values []uint32, v uint32) int {
	i, step := 0, 8
	for i+step < len(values) && values[i+step] < v {
		i += step
		step *= 4
	}
	return i + lowerBound(values[i:min(i+step, len(values))], v)
}
