package seq

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Insert stages a row, key and tail together, until the next Merge.
func (t *Table) Insert(row []uint32) {
	if len(row) > cap(t.words)-len(t.words) {
		t.words = arena.Moved(t.words, len(row)) // not released: row may lie in it
	}
	t.words = append(t.words, row...)
	t.offsets = append(arena.Reserve(t.offsets, 1), offset(len(t.words)))
}

// InsertAll stages n rows of equal length, given one after another.
func (t *Table) InsertAll(pool *par.Pool, rows []uint32, n int) {
	t.words, t.offsets = pack(pool, t.words, t.offsets, rows, n)
}

// Delete stages the removal of the row with the given key, if there is one.
func (t *Table) Delete(key []uint32) { t.DeleteAll(nil, key, 1) }

// DeleteAll stages the removal of n keys of equal length, given one after another.
func (t *Table) DeleteAll(pool *par.Pool, keys []uint32, n int) {
	if len(t.doomedOffsets) == 0 {
		t.doomedOffsets = append(t.doomedOffsets, 0)
	}
	t.doomed, t.doomedOffsets = pack(pool, t.doomed, t.doomedOffsets, keys, n)
}

// pack appends n rows of equal length to words, and their ends to offsets.
func pack(pool *par.Pool, words, offsets, rows []uint32, n int) (_, _ []uint32) {
	if n == 0 {
		return words, offsets
	}
	start, first, width := len(words), len(offsets), len(rows)/n
	words = reserve(pool, words, len(rows))[:offset(start+len(rows))]
	offsets = reserve(pool, offsets, n)[:first+n]
	pool.For(len(rows), parallelWords).Ranges(n, func(_, lo, hi int) {
		copy(words[start+lo*width:], rows[lo*width:hi*width])
		for i := lo; i < hi; i++ {
			offsets[first+i] = uint32(start + (i+1)*width)
		}
	})
	return words, offsets
}

// Merge applies the staged deletions and then the staged insertions, and
// compacts the table if most of it is dead.
func (t *Table) Merge(pool *par.Pool) {
	if len(t.doomedOffsets) > 1 {
		t.mergeDeletions(pool)
	}
	// Compacting first spares the staged rows from being hashed into slots that are about to go.
	t.compactIfDue(pool)
	if t.staged() > 0 {
		t.mergeInsertions(pool)
		t.compactIfDue(pool)
	}
}

func (t *Table) staged() int { return len(t.offsets) - 1 - t.merged }

func (t *Table) mergeDeletions(pool *par.Pool) {
	const absent = math.MaxUint32
	keys, ends := t.doomed, t.doomedOffsets
	t.doomed, t.doomedOffsets = keys[:0], ends[:0]
	if t.Size() == 0 {
		return
	}
	n := len(ends) - 1
	t.hashes = arena.Resize(t.hashes, n)
	found := t.hashes // each key's hash, and then its row
	pool.For(n, parallelRows).Ranges(n, func(_, lo, hi int) {
		for ; lo < hi; lo += blockSize {
			end := min(lo+blockSize, hi)
			for i := lo; i < end; i++ {
				found[i] = hashKey(keys[ends[i]:ends[i+1]])
			}
			t.slots.touch(found[lo:end])
			for i := lo; i < end; i++ {
				row, ok := t.findHashed(keys[ends[i]:ends[i+1]], found[i])
				if !ok {
					row = absent
				}
				found[i] = row
			}
		}
	})
	for _, row := range found {
		if row != absent && t.Live(row) {
			t.kill(row)
		}
	}
}

// mergeInsertions gives each worker a region of the slots to fill. Rows with
// equal keys meet the same worker in staging order, so the first one gets the
// slot whatever the regions are.
func (t *Table) mergeInsertions(pool *par.Pool) {
	n := t.staged()
	t.coverRows(t.merged + n)
	if t.slots.lacks(n) {
		t.rehash(pool, n, nil)
	}
	pool = pool.For(n, parallelRows)
	t.hashes = arena.Resize(t.hashes, n)
	pool.Ranges(n, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			t.hashes[i] = hashKey(t.Key(uint32(t.merged + i)))
		}
	})
	shares := t.sharesFor(pool)
	pool.Ranges(len(t.slots.cells), func(worker, lo, hi int) { t.claimRegion(&shares[worker], lo, hi) })
	for i := range shares {
		s := &shares[i]
		for _, cell := range s.spilled {
			t.claim(s, t.probe(t.Key(rowIn(cell)), hashIn(cell)), cell)
		}
		t.slots.used += s.count
	}
	t.settleClashes(shares)
	t.merged += n
}

// claimRegion finds slots for the staged rows whose home is in [lo, hi). Those
// whose probe reaches hi are left in s.spilled.
func (t *Table) claimRegion(s *share, lo, hi int) {
	s.count, s.clashes, s.spilled = 0, s.clashes[:0], s.spilled[:0]
	cells, all := t.slots.cells[:hi], t.hashes
	var hashes, rows [blockSize]uint32
	for i := 0; i < len(all); {
		n := 0
		for ; n < blockSize && i < len(all); i++ {
			hashes[n], rows[n] = all[i], uint32(t.merged+i)
			n += oneIf(uint(t.slots.home(all[i])-lo) < uint(hi-lo))
		}
		t.slots.touch(hashes[:n])
		for j, hash := range hashes[:n] {
			at, row := t.slots.home(hash), rows[j]
			for at < hi && cells[at] != 0 && (hashIn(cells[at]) != hash || !t.sameKey(rowIn(cells[at]), row)) {
				at++
			}
			switch cell := makeCell(hash, row); {
			case at == hi:
				s.spilled = append(s.spilled, cell)
			case cells[at] == 0:
				cells[at] = cell
				s.count++
			default:
				t.claim(s, at, cell)
			}
		}
	}
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (t *Table) sameKey(a, b uint32) bool { return slices.Equal(t.Key(a), t.Key(b)) }

// claim stores cell in the slot of its key, or notes a clash if a live row has it.
func (t *Table) claim(s *share, at int, cell uint64) {
	switch holder := t.slots.cells[at]; {
	case holder == 0:
		s.count++
	case t.Live(rowIn(holder)):
		s.clashes = append(s.clashes, uint64(rowIn(cell))<<32|uint64(at))
		return
	}
	t.slots.cells[at] = cell
}

// settleClashes kills one row of each clash.
func (t *Table) settleClashes(shares []share) {
	if t.config.Merge == nil {
		for i := range shares {
			for _, clash := range shares[i].clashes {
				t.kill(uint32(clash >> 32))
			}
		}
		return
	}
	clashes := shares[0].clashes
	for i := 1; i < len(shares); i++ {
		clashes = append(clashes, shares[i].clashes...)
	}
	shares[0].clashes = clashes
	if !slices.IsSorted(clashes) {
		sortByHighHalf(nil, clashes)
	}
	for _, clash := range clashes {
		staged, cell := uint32(clash>>32), &t.slots.cells[uint32(clash)]
		if stored := rowIn(*cell); t.config.Merge(t.Tail(stored), t.Tail(staged)) {
			t.kill(stored)
			*cell = makeCell(hashIn(*cell), staged)
		} else {
			t.kill(staged)
		}
	}
}
