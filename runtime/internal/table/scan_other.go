//go:build !amd64 || purego || joingennoasm

package table

import "runtime"

// Go has no portable prefetch, but the misses of a tight loop of loads overlap too.
func (t *Table) scan(p *Probes, hashes []uint32) {
	var sum Slot
	for _, hash := range hashes {
		sum += t.Slots[hash>>(t.Shift&31)]
	}
	runtime.KeepAlive(sum)
	for k, hash := range hashes {
		at := hash >> (t.Shift & 31)
		slot := t.Slots[at]
		for ; slot != 0 && slot.Hash() != hash; slot = t.Slots[at] {
			at = (at + 1) & uint32(len(t.Slots)-1)
		}
		if p.Slots[k], p.Rows[k] = at, 0; slot.Row() < t.Len() {
			p.Rows[k] = slot.Row()
		}
	}
}
