package facts

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/base"
)

// parsed holds a run of a file's rows whose values have yet to be interned.
type parsed struct {
	columns []Column
	words   []uint32  // row after row
	pending []pending // in file order
	text    []byte
	before  Position // of the rows that this pass is done with
}

// pending is a value that is not its own word.
type pending struct {
	cell   int
	bits   uint64 // of a number, or where a string starts in the text
	length uint32 // of a string
	column Column
}

// maxField bounds the bytes of a field.
const maxField = math.MaxInt32

func (t *parsed) rows() int { return len(t.words) / len(t.columns) }

func (t *parsed) clear() { t.words, t.pending, t.text = t.words[:0], t.pending[:0], t.text[:0] }

func (t *parsed) release() {
	arena.Release(t.words)
	arena.Release(t.text)
	t.words, t.pending, t.text = nil, nil, nil
}

// pendingIn returns the pending values of the rows from lo up to hi.
func (t *parsed) pendingIn(lo, hi int) []pending {
	find := func(row int) int {
		i, _ := slices.BinarySearchFunc(t.pending, row*len(t.columns), func(p pending, cell int) int { return cmp.Compare(p.cell, cell) })
		return i
	}
	return t.pending[find(lo):find(hi)]
}

// intern returns the finished words of the rows from lo up to hi.
func (t *parsed) intern(values *base.Values, lo, hi int) []uint32 {
	for _, p := range t.pendingIn(lo, hi) {
		switch p.column {
		case Int:
			t.words[p.cell] = values.IntWord(int64(p.bits))
		case Float:
			t.words[p.cell] = values.FloatWord(math.Float64frombits(p.bits))
		case Text:
			t.words[p.cell] = values.BytesWord(t.text[p.bits:][:p.length])
		}
	}
	return t.words[lo*len(t.columns) : hi*len(t.columns)]
}

// pass moves t.before over the rows from lo up to hi. Saved graphs hold the
// digest, so the way it is computed must not change.
func (t *parsed) pass(lo, hi int) {
	digest, waiting := t.before.Digest, t.pendingIn(lo, hi)
	for cell := lo * len(t.columns); cell < hi*len(t.columns); cell++ {
		value := uint64(t.words[cell])
		if len(waiting) > 0 && waiting[0].cell == cell {
			p := waiting[0]
			if value, waiting = p.bits, waiting[1:]; p.column == Text {
				value = xxhash.Sum64(t.text[p.bits:][:p.length])
			}
		}
		digest = (digest + value + 1) * 0x9E3779B97F4A7C15
		digest ^= digest >> 32
	}
	t.before = Position{t.before.Rows + uint64(hi-lo), digest}
}

// end returns the position after the rows.
func (t *parsed) end() Position {
	after := *t
	after.pass(0, t.rows())
	return after.before
}

// discard is done with the rows without inserting them.
func (t *parsed) discard() {
	t.before = t.end()
	t.clear()
}
