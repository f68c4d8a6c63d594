package engine

import (
	"slices"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// shard is one worker's run of the keys of a Write. A worker has the same run in
// every step of a batch, so columns stay in its cache and only slots are shared.
//
// Key i claims a slot as row t.Len()+i, and takes it from any later equal key.
// Whatever the timing, the first of equal keys ends with the slot, and ranking
// those gives each the row and the id that one thread would have given it.
type shard struct {
	lo, hi  uint32
	claims  []Claim
	toggled []uint64 // a bit per key, flipped when it gains a slot and when it loses one
	repeats []uint32 // keys that met an earlier equal one
	_       [64]byte
}

// Claim is a slot that a key of a Write has taken.
type Claim struct{ Key, Slot uint32 }

// insertInParallel returns t's new number of rows.
func (db *DB) insertInParallel(t *Table, in *Write) uint32 {
	in.share(db.pool.Workers())
	db.pool.Ranges(in.N, func(worker, lo, hi int) { in.shards[worker].claim(db.workers[worker], t, in, lo, hi) })
	added := in.rankClaims()
	if added > 0 {
		db.pool.Each(func(worker int) { in.shards[worker].settle(t, in) })
	}
	return t.Len() + added
}

func (in *Write) share(workers int) {
	if len(in.shards) != workers {
		in.shards = make([]shard, workers)
	}
	in.earlier = arena.Resize(in.earlier, in.N)
	in.added.resize(in.N)
}

// claim finds the keys [lo, hi), or claims slots for them.
func (s *shard) claim(w *Worker, t *Table, in *Write, lo, hi int) {
	s.lo, s.hi, s.claims, s.repeats = uint32(lo), uint32(hi), s.claims[:0], s.repeats[:0]
	s.toggled = arena.Resize(s.toggled, len(in.added.words))
	clear(s.toggled)
	for p := range w.probe(t, in, lo, hi) {
		s.claimMissed(t, in, p)
	}
}

func (s *shard) claimMissed(t *Table, in *Write, p *Probes) {
	slots, first := t.Slots, t.Len()
	for _, k := range p.Missed[:p.Misses] {
		i := uint32(p.First) + uint32(k)
		hash, at := in.Hashes[i], p.Slots[k%Block]
		for {
			slot := slots[at].load()
			rival := slot.Row() - first // past the keys unless the slot is claimed
			if slot != 0 {
				if slot.Hash() != hash || !in.hasKey(t, slot.Row(), i) {
					at = (at + 1) & uint32(len(slots)-1)
					continue
				}
				if slot.Row() < first && !t.IsDead(slot.Row()) {
					if t.hasOutput() {
						in.Outputs[i], in.Hits[i] = t.output(slot.Row()), 1
					}
					break
				}
				if rival < i {
					in.earlier[i], s.repeats = rival, append(s.repeats, i)
					break
				}
			}
			if atomic.CompareAndSwapUint64((*uint64)(&slots[at]), uint64(slot), uint64(NewSlot(hash, first+i))) {
				s.claims = append(s.claims, Claim{i, at})
				s.toggled[i>>6] ^= 1 << (i & 63)
				if rival < uint32(in.N) {
					in.earlier[rival] = i
					s.toggled[rival>>6] ^= 1 << (rival & 63)
				}
				break
			}
		}
	}
}

// hasKey reports whether a row, stored or claimed, has key i.
func (in *Write) hasKey(t *Table, row, i uint32) bool {
	for c, values := range in.Keys {
		if row < t.Len() && t.words[int(row)*t.Stride+c] != values[i] || row >= t.Len() && values[row-t.Len()] != values[i] {
			return false
		}
	}
	return true
}

// rankClaims finds the keys whose claims stand, and returns their number.
func (in *Write) rankClaims() uint32 {
	clear(in.added.words)
	for i := range in.shards {
		for j, word := range in.shards[i].toggled {
			in.added.words[j] ^= word
		}
	}
	return in.added.count()
}

// settle turns the claims that stand into rows, and reports the outputs of the keys that repeat them.
func (s *shard) settle(t *Table, in *Write) {
	first, end := in.added.rank(s.lo), in.added.rank(s.hi)
	if int(end-first) < len(s.claims) {
		s.claims = slices.DeleteFunc(s.claims, func(c Claim) bool {
			lost := !in.added.has(c.Key)
			if lost {
				s.repeats = append(s.repeats, c.Key)
			}
			return lost
		})
	}
	t.Def.Layout.Store(t, in, s.claims, t.Len()+first)
	if !t.hasOutput() {
		return
	}
	for _, i := range s.repeats {
		winner := in.earlier[i]
		for !in.added.has(winner) {
			winner = in.earlier[winner]
		}
		in.Outputs[i], in.Hits[i] = in.Fresh+in.added.rank(winner), 1
		if in.Given != nil {
			in.Outputs[i] = in.Given[winner]
		}
	}
}
