//go:build !purego && !joingennoasm

package table

//go:noescape
func scanSlots(slots *Slot, last, shift uint32, hashes *uint32, p *Probes, words *uint32, rowBytes int, rows uint32)

// scan fills p.Slots and p.Rows, and starts loading those rows. The hashes have room
// for scanAhead more. Nobody may be writing to the slots.
func (t *Table) scan(p *Probes, hashes []uint32) {
	_ = hashes[:len(hashes)+scanAhead]
	scanSlots(&t.Slots[0], uint32(len(t.Slots)-1), t.Shift, &hashes[0], p, &t.words[:1][0], 4*t.Stride, t.Len())
}
