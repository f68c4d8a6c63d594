package engine

import (
	"math/bits"
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Write is a batch of keys to find or add. New rows, and their fresh ids, are
// numbered in order of first appearance however many threads do the work.
type Write struct {
	N    int
	Keys [][]uint32 // by column
	// Given holds the outputs of new rows. If it is nil they get ids counting up from Fresh.
	Given []uint32
	Fresh uint32

	Hashes []uint32
	// For a table with outputs, the stored output of each key, and 1 if it was already there.
	Outputs []uint32
	Hits    []uint8

	shards []Shard
	added  rankedBits
}

// Prefetch overlaps the cache misses of probing the hashes in turn. Called before
// each Block of them, with i its first, it starts on the slots of the block after
// next and on the rows of the next.
func (t *Table) Prefetch(hashes []uint32, i int) {
	if len(t.Slots) < prefetchFromSlots {
		return
	}
	n := len(hashes)
	if i == 0 {
		t.warmSlots(hashes[:min(n, 2*Block)])
	}
	t.warmSlots(hashes[min(n, i+2*Block):min(n, i+3*Block)])
	t.warmRows(hashes[min(n, i+Block):min(n, i+2*Block)])
}

// write finds or adds in.Keys, and reports false if t is full.
func (db *DB) write(t *Table, in *Write) bool {
	if !db.reserve(t, in.N) {
		return false
	}
	in.Hashes = arena.Resize(in.Hashes, in.N)
	in.Hits = arena.Resize(in.Hits, in.N)
	in.Fresh = uint32(db.ids.Len())
	before := t.Len()
	var after uint32
	if db.pool.Worth(in.N, parallelWriteRows) {
		after = in.insertInParallel(t, db.pool)
	} else {
		t.Def.Layout.Hash(in, 0, in.N)
		after = t.Def.Layout.Insert(t, in)
	}
	if added := int(after - before); added > 0 {
		t.extend(after)
		db.rows += added
		db.changed = true
		if in.Given == nil && t.hasOutput() {
			db.ids.Fresh(added)
		}
	}
	return true
}

// Shard is the part of a Write whose home slots lie in one worker's region.
// Until the rows are numbered, key i claims a slot as row t.Len()+i.
type Shard struct {
	Keys   []uint32 // places in the Write, ascending
	Hashes []uint32
	// End is the slot at which a probe leaves the region and its key goes to Strays.
	End    uint32
	Strays []uint32
	// For each of Keys, its row, or NoRow for a stray, and the output of an old row.
	Rows, Outputs []uint32
	Claimed       []uint32 // slots

	added []uint64
	_     [64]byte
}

func (in *Write) insertInParallel(t *Table, pool *par.Pool) uint32 {
	workers := pool.Workers()
	if len(in.shards) != workers+1 {
		in.shards = make([]Shard, workers+1)
	}
	pool.Ranges(in.N, func(_, lo, hi int) { t.Def.Layout.Hash(in, lo, hi) })
	pool.Each(func(worker int) {
		from, to := par.Share(len(t.Slots), worker, workers)
		s := &in.shards[worker]
		s.take(in, t.Shift, uint32(from), uint32(to))
		s.claim(t, in)
	})

	// Equal keys leave a region together, so their order survives.
	last := &in.shards[workers]
	last.Keys, last.Hashes, last.End = last.Keys[:0], last.Hashes[:0], NoRow
	for i := range workers {
		last.Keys = append(last.Keys, in.shards[i].Strays...)
	}
	slices.Sort(last.Keys)
	for _, i := range last.Keys {
		last.Hashes = append(last.Hashes, in.Hashes[i])
	}
	last.claim(t, in)

	in.added.resize(in.N)
	clear(in.added.words)
	for i := range in.shards {
		for j, word := range in.shards[i].added {
			in.added.words[j] |= word
		}
	}
	added := in.added.count()
	if added > 0 || t.hasOutput() {
		last.number(t, &in.added)
		pool.Ranges(len(in.added.words), func(worker, lo, hi int) {
			in.shards[worker].number(t, &in.added)
			in.finish(t, lo, hi)
		})
	}
	return t.Len() + added
}

// take selects the keys whose home lies in [from, to).
func (s *Shard) take(in *Write, shift, from, to uint32) {
	keys, hashes := arena.Resize(s.Keys, in.N), arena.Resize(s.Hashes, in.N)
	n := 0
	for i, hash := range in.Hashes {
		keys[n], hashes[n] = uint32(i), hash
		n += int((uint64(hash>>(shift&31)-from) - uint64(to-from)) >> 63)
	}
	s.Keys, s.Hashes, s.End = keys[:n], hashes[:n], to
}

func (s *Shard) claim(t *Table, in *Write) {
	s.Rows, s.Outputs = arena.Resize(s.Rows, len(s.Keys)), arena.Resize(s.Outputs, len(s.Keys))
	s.Strays, s.Claimed = s.Strays[:0], s.Claimed[:0]
	t.Def.Layout.Claim(t, in, s)
	s.added = arena.Resize(s.added, in.N/64+1)
	clear(s.added)
	for _, at := range s.Claimed {
		i := t.Slots[at].Row() - t.Len()
		s.added[i>>6] |= 1 << (i & 63)
	}
}

// number gives the claimed slots their final rows.
func (s *Shard) number(t *Table, added *rankedBits) {
	first := t.Len()
	for _, at := range s.Claimed {
		slot := t.Slots[at]
		t.Slots[at] = NewSlot(slot.Hash(), first+added.rank(slot.Row()-first))
	}
}

// finish writes the new rows and the results of keys [64*lo, 64*hi).
func (in *Write) finish(t *Table, lo, hi int) {
	if lo == hi {
		return
	}
	first, stride := t.Len(), t.Stride
	words := t.words[:cap(t.words)][int(first+in.added.below[lo])*stride:]
	if t.hasOutput() {
		for i := range in.shards {
			in.report(&in.shards[i], first, uint32(64*lo), uint32(64*hi))
		}
	}
	for c := range stride {
		values, at := in.Outputs, c
		if c < t.Keys {
			values = in.Keys[c]
		}
		for i := lo; i < hi; i++ {
			for word := in.added.words[i]; word != 0; word &= word - 1 {
				words[at] = values[i*64+bits.TrailingZeros64(word)]
				at += stride
			}
		}
	}
}

func (in *Write) report(s *Shard, first, lo, hi uint32) {
	k, _ := slices.BinarySearch(s.Keys, lo)
	for ; k < len(s.Keys) && s.Keys[k] < hi; k++ {
		i, row := s.Keys[k], s.Rows[k]
		output, hit := s.Outputs[k], uint8(1)
		switch {
		case row == NoRow:
			continue
		case row < first:
		case in.Given != nil:
			output = in.Given[row-first]
		default:
			output = in.Fresh + in.added.rank(row-first)
		}
		if row-first == i {
			hit = 0
		}
		in.Outputs[i], in.Hits[i] = output, hit
	}
}
