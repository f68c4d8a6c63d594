// Package arena manages flat, pointer-free memory: slabs that grow by doubling
// and give their pages back at once, and a bump allocator that is released whole.
package arena

import "unsafe"

// Word is an element that the collector need not scan.
type Word interface {
	~uint8 | ~uint32 | ~uint64
}

// HugePage is the size of one in bytes.
const HugePage = 2 << 20

// Poison, if package verify has set it, is given all memory that is released.
var Poison func([]byte)

// Make returns a zeroed slab. Large ones ask for huge pages, which spares most
// of the page faults and TLB misses of a big hash table.
func Make[T Word](length, capacity int) []T {
	var element T
	size := int(unsafe.Sizeof(element))
	if capacity < HugePage/4/size {
		return make([]T, length, capacity)
	}
	margin := 0
	if capacity >= HugePage/size && alignsSlabs() {
		margin = HugePage / size
	}
	whole := make([]T, capacity+margin)
	adviseHuge(bytesOf(whole))
	start := min(margin, int(-uintptr(unsafe.Pointer(&whole[0]))%HugePage)/size)
	return whole[start : start+length : start+capacity]
}

// Release gives the pages of a large slab back without waiting for the
// collector. The slab's contents are undefined afterwards.
func Release[T Word](slab []T) {
	if bytes := bytesOf(slab); Poison != nil {
		Poison(bytes)
	} else if len(bytes) >= HugePage {
		adviseFree(bytes)
	}
}

// Reserve returns slab with room for extra more elements. If it has to move,
// the old slab is released, so nothing else may still refer to it.
func Reserve[T Word](slab []T, extra int) []T {
	if extra <= cap(slab)-len(slab) {
		return slab
	}
	grown := Moved(slab, extra)
	Release(slab)
	return grown
}

// Moved returns a copy of slab with room for extra more elements, and at least
// twice the capacity. The old slab stays readable.
func Moved[T Word](slab []T, extra int) []T {
	grown := Make[T](len(slab), max(len(slab)+extra, 2*cap(slab), 16))
	copy(grown, slab)
	return grown
}

// Resize returns a slab of length n with undefined contents, reusing slab if it fits.
func Resize[T Word](slab []T, n int) []T {
	return Reserve(slab[:0], n)[:n]
}

// Clone returns a copy of slab.
func Clone[T Word](slab []T) []T {
	if len(slab) == 0 {
		return nil
	}
	clone := Make[T](len(slab), len(slab))
	copy(clone, slab)
	return clone
}

func bytesOf[T Word](slab []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(slab))), cap(slab)*int(unsafe.Sizeof(element)))
}
