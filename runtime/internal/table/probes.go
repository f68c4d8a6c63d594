package table

import "iter"

const (
	// Block is how many keys pass through each stage of a probe together. What they load must stay cached.
	Block = 256
	// scanAhead is how many keys ahead of its turn a key's slot is prefetched.
	scanAhead = 32
)

// Probes is a block of a Write's keys on their way through a primary-key index.
// Whether a slot is free and whether a key is there are both unpredictable, and
// each wrong guess would keep the next cache miss from starting. So the block is
// scanned and then sifted without branches, and only the keys missed go further.
type Probes struct {
	First, N int // its keys' places in the Write
	// For each key, the first slot on its path that is free or has its hash, and
	// a candidate row: that slot's if it is part of the table, and otherwise row 0.
	Slots, Rows [Block]uint32
	// The first Misses of Missed are the keys, ascending, that are not their candidate's.
	Missed [Block]uint16
	Misses int
}

// MissUnlessZero lists key k after the first missed ones unless the difference is zero, and returns their new number.
func (p *Probes) MissUnlessZero(missed, k int, difference uint32) int {
	p.Missed[uint(missed)%Block] = uint16(k)
	return missed + int((uint64(difference)+(1<<32-1))>>32)
}

// blocks hashes, scans and sifts the keys [lo, hi), a block at a time.
func (p *Probes) blocks(t *Table, in *Write, lo, hi int) iter.Seq[*Probes] {
	return func(yield func(*Probes) bool) {
		t.Kernels.Hash(in, lo, hi)
		for p.First = lo; p.First < hi; p.First += Block {
			p.N = min(Block, hi-p.First)
			t.scan(p, in.Hashes[p.First:p.First+p.N])
			p.sift(t, in)
			if !yield(p) {
				return
			}
		}
	}
}

func (p *Probes) sift(t *Table, in *Write) {
	if t.Len() > 0 {
		t.Kernels.Sift(t, in, p)
		return
	}
	for k := range p.N {
		p.Missed[k] = uint16(k)
	}
	p.Misses = p.N
}
