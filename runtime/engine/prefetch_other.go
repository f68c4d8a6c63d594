//go:build !amd64 || purego

package engine

import "runtime"

// Go has no portable prefetch, but the misses of a tight loop of loads overlap too.

func prefetch(words []*uint32) {
	var sum uint32
	for _, word := range words {
		sum += *word
	}
	runtime.KeepAlive(sum)
}

func (t *Table) warmSlots(hashes []uint32) {
	var sum Slot
	for _, hash := range hashes {
		sum += t.Slots[hash>>(t.Shift&31)]
	}
	runtime.KeepAlive(sum)
}

func (t *Table) warmRows(hashes []uint32) {
	var sum uint32
	for _, hash := range hashes {
		slot := t.Slots[hash>>(t.Shift&31)]
		if at := uint(slot.Row()) * uint(t.Stride); slot.Hash() == hash && at < uint(len(t.words)) {
			sum += t.words[at]
		}
	}
	runtime.KeepAlive(sum)
}
