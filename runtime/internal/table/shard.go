package table

import (
	"slices"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// shard is one worker's run of the keys of a Write. A worker has the same run in
// every step of a batch, so columns stay in its cache and only slots are shared.
//
// Key i claims a slot as row t.Len()+i, and takes it from any later equal key.
// Whatever the timing, the first of equal keys ends with the slot, and ranking
// those gives each the row and the id that one thread would have given it.
type shard struct {
	lo, hi  uint32
	probes  *Probes
	claims  []Claim
	toggled []uint64 // a bit per key, flipped when it gains a slot and when it loses one
	repeats []uint32 // keys that met an earlier equal one
	_       [64]byte
}

// Claim is a slot that a key of a Write has taken.
type Claim struct{ Key, Slot uint32 }

// writeInParallel returns the number of rows added. All workers finish looking
// before any starts claiming, so the slots are scanned only while nobody writes to them.
func (t *Table) writeInParallel(in *Write, pool *par.Pool) uint32 {
	pool.Ranges(in.N, func(worker, lo, hi int) { in.shards[worker].look(t, in, lo, hi) })
	if !slices.ContainsFunc(in.shards, func(s shard) bool { return len(s.claims) > 0 }) {
		return 0
	}
	in.earlier = arena.Resize(in.earlier, in.N)
	in.added.resize(in.N)
	pool.Each(func(worker int) { in.shards[worker].claim(t, in) })
	added := in.rankClaims()
	if added > 0 {
		pool.Each(func(worker int) { in.shards[worker].settle(t, in) })
	}
	return added
}

// look finds the keys [lo, hi), and lists those that it missed, each with the slot to go on from.
func (s *shard) look(t *Table, in *Write, lo, hi int) {
	s.lo, s.hi, s.claims = uint32(lo), uint32(hi), s.claims[:0]
	for p := range s.probes.blocks(t, in, lo, hi) {
		for _, k := range p.Missed[:p.Misses] {
			s.claims = append(s.claims, Claim{uint32(p.First) + uint32(k), p.Slots[k%Block]})
		}
	}
}

// claim takes slots for the missed keys, and leaves in s.claims those that got one.
func (s *shard) claim(t *Table, in *Write) {
	missed, slots, first := s.claims, t.Slots, t.Len()
	s.claims, s.repeats = s.claims[:0], s.repeats[:0]
	s.toggled = arena.Resize(s.toggled, len(in.added.words))
	clear(s.toggled)
	for _, miss := range missed {
		i, hash, at := miss.Key, in.Hashes[miss.Key], miss.Slot
		for {
			slot := slots[at].load()
			rival := slot.Row() - first // past the keys unless the slot is claimed
			if slot != 0 {
				if slot.Hash() != hash || !in.hasKey(t, slot.Row(), i) {
					at = (at + 1) & uint32(len(slots)-1)
					continue
				}
				if slot.Row() < first && !t.IsDead(slot.Row()) {
					if t.HasOutput() {
						in.Outputs[i], in.Hits[i] = t.Output(slot.Row()), 1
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
	first, end := in.added.Rank(s.lo), in.added.Rank(s.hi)
	if int(end-first) < len(s.claims) {
		s.claims = slices.DeleteFunc(s.claims, func(c Claim) bool {
			lost := !in.added.has(c.Key)
			if lost {
				s.repeats = append(s.repeats, c.Key)
			}
			return lost
		})
	}
	t.Kernels.Store(t, in, s.claims, t.Len()+first)
	if !t.HasOutput() {
		return
	}
	for _, i := range s.repeats {
		winner := in.earlier[i]
		for !in.added.has(winner) {
			winner = in.earlier[winner]
		}
		in.Outputs[i], in.Hits[i] = in.Fresh+in.added.Rank(winner), 1
		if in.Given != nil {
			in.Outputs[i] = in.Given[winner]
		}
	}
}
