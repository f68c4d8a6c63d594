// Package tabletest makes tables of any layout without generating code. Its kernels
// do what the stamped ones do, in the plainest way, and name only what those can.
package tabletest

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// Hash says how a table hashes its keys.
type Hash uint8

const (
	// Mixed spreads keys evenly.
	Mixed Hash = iota
	// Crowded gives many keys each hash, and homes so near the end of the slots that paths wrap.
	Crowded
)

// Of returns the hash of a key.
func (h Hash) Of(key []uint32) uint32 {
	var state uint64
	for _, word := range key {
		state = engine.Mix(state, word, 0)
	}
	if h == Crowded {
		return ^(engine.Sum(state) % 61 << 22)
	}
	return engine.Sum(state)
}

// New returns an empty table with so many words in a key and in a row. No column holds ids.
func New(keys, stride int, hash Hash) *engine.Table {
	return &engine.Table{Keys: keys, Stride: stride, IDMasks: make([]uint32, stride), Kernels: &engine.Kernels{
		Find: hash.find, Hash: hash.all, Sift: sift, Insert: insert, Store: store, Stale: stale,
		Probe: hash.probe, Gather: gather, Residual: residual, Bind: bind,
	}}
}

// Add appends a row unless its key is taken, and reports whether it did.
func Add(t *engine.Table, row ...uint32) bool {
	at := t.Locate(row[:t.Keys])
	if at.Row != engine.NoRow {
		return false
	}
	t.Reserve(1, nil, nil)
	var output uint32
	if t.HasOutput() {
		output = row[t.Keys]
	}
	t.Add(at, row, output)
	return true
}

// stored returns the words of a row, which may be one that a Write is still adding.
func stored(t *engine.Table, row uint32) []uint32 {
	start := int(row) * t.Stride
	return t.Words()[start : start+t.Stride]
}

// keyOf returns key i of some columns, in room.
func keyOf(columns [][]uint32, i int, room []uint32) []uint32 {
	room = room[:0]
	for _, values := range columns {
		room = append(room, values[i])
	}
	return room
}

// seek returns the first slot from at on that is free or has the key.
func seek(t *engine.Table, at, hash uint32, key []uint32) uint32 {
	for ; ; at = (at + 1) % uint32(len(t.Slots)) {
		if slot := t.Slots[at]; slot == 0 || slot.Hash() == hash && slices.Equal(stored(t, slot.Row())[:t.Keys], key) {
			return at
		}
	}
}

func (h Hash) find(t *engine.Table, key []uint32) (row, at, hash uint32) {
	hash = h.Of(key[:t.Keys])
	at = seek(t, hash>>t.Shift, hash, key[:t.Keys])
	return t.Slots[at].Row(), at, hash
}

func (h Hash) all(in *engine.Write, lo, hi int) {
	var key []uint32
	for i := lo; i < hi; i++ {
		key = keyOf(in.Keys, i, key)
		in.Hashes[i] = h.Of(key)
	}
}

func sift(t *engine.Table, in *engine.Write, p *engine.Probes) {
	p.Misses = 0
	for k, row := range p.Rows[:p.N] {
		i, difference := p.First+k, t.DeadBit(row)
		for c, values := range in.Keys {
			difference |= values[i] ^ t.Row(row)[c]
		}
		reportHit(t, in, i, row)
		p.Misses = p.MissUnlessZero(p.Misses, k, difference)
	}
}

func reportHit(t *engine.Table, in *engine.Write, i int, row uint32) {
	if t.HasOutput() {
		in.Outputs[i], in.Hits[i] = stored(t, row)[t.Keys], 1
	}
}

func insert(t *engine.Table, in *engine.Write, p *engine.Probes, next uint32) uint32 {
	var key []uint32
	for _, k := range p.Missed[:p.Misses] {
		i := p.First + int(k)
		key = keyOf(in.Keys, i, key)
		at := seek(t, p.Slots[k], in.Hashes[i], key)
		if row := t.Slots[at].Row(); row != engine.NoRow && !t.IsDead(row) {
			reportHit(t, in, i, row)
			continue
		}
		write(t, in, i, at, next)
		next++
	}
	return next
}

func store(t *engine.Table, in *engine.Write, claims []engine.Claim, next uint32) {
	for k, claim := range claims {
		write(t, in, int(claim.Key), claim.Slot, next+uint32(k))
	}
}

func write(t *engine.Table, in *engine.Write, i int, slot, row uint32) {
	t.Slots[slot] = engine.NewSlot(in.Hashes[i], row)
	words := stored(t, row)
	keyOf(in.Keys, i, words)
	if !t.HasOutput() {
		return
	}
	if words[t.Keys] = in.Fresh + row - t.Len(); in.Given != nil {
		words[t.Keys] = in.Given[i]
	}
	in.Outputs[i], in.Hits[i] = words[t.Keys], 0
}

func stale(t *engine.Table, marks engine.IDSet, lo, hi uint32, out []uint32) []uint32 {
	for row := lo; row < hi; row++ {
		var marked uint64
		for c, word := range t.Row(row) {
			marked |= marks.Bit(word & t.IDMasks[c])
		}
		if marked&1 != 0 && !t.IsDead(row) {
			out = append(out, row)
		}
	}
	return out
}

func (h Hash) probe(t *engine.Table, keys [][]uint32, found []uint32) {
	var room [8]uint32 // so that a probe allocates nothing
	for i := range found {
		found[i] = h.Of(keyOf(keys, i, room[:]))
	}
	t.Candidates(found)
	for i, row := range found {
		if key := keyOf(keys, i, room[:]); row != engine.NoRow && !slices.Equal(t.Row(row)[:t.Keys], key) {
			found[i], _, _ = h.find(t, key)
		}
	}
}

func gather(t *engine.Table, column int, rows []uint32, entries []uint64) {
	for k, row := range rows {
		entries[k] = engine.Entry(t.Row(row)[column], row)
	}
}

func residual(t *engine.Table, column int, rows, from, values []uint32) (kept int) {
	for k, row := range rows {
		if t.Row(row)[column] == values[from[k]] {
			rows[kept], from[kept] = row, from[k]
			kept++
		}
	}
	return kept
}

func bind(t *engine.Table, column int, rows, values []uint32) {
	for k, row := range rows {
		values[k] = t.Row(row)[column]
	}
}
