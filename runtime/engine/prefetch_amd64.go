//go:build !purego

package engine

//go:noescape
func prefetchSlots(slots *Slot, hashes []uint32, shift uint32)

//go:noescape
func prefetchRows(slots *Slot, hashes []uint32, shift uint32, words *uint32, rowBytes int)

// prefetch starts loading the words.
//
//go:noescape
func prefetch(words []*uint32)

// warmSlots starts loading the home slots of the hashes.
func (t *Table) warmSlots(hashes []uint32) { prefetchSlots(&t.Slots[0], hashes, t.Shift) }

// warmRows starts loading the rows that those slots, or their neighbours, name.
func (t *Table) warmRows(hashes []uint32) {
	prefetchRows(&t.Slots[0], hashes, t.Shift, &t.words[:1][0], 4*t.Stride)
}
