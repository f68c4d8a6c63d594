package wholeheap

import (
	"runtime"
	"syscall"
	"unsafe"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// Warm declares that the whole process is ours, and so is only for the start of func main.
// It asks for huge pages under the next few megabytes of the heap, whoever allocates them. Page
// faults are much of a short process's time, and a huge page costs about a tenth as much per byte.
func Warm() {
	if arena.HugeAllowed() {
		arena.AdviseAround = adviseAround
		adviseAround(make([]byte, 16*arena.HugePage))
		runtime.GC()
	}
}

// adviseAround includes a slab's neighbours, so that slabs smaller than a huge page can gain as well.
func adviseAround(slab []byte) {
	const mask = arena.HugePage - 1
	start := uintptr(unsafe.Pointer(unsafe.SliceData(slab)))
	arena.Advise(start&^mask, (start+uintptr(len(slab))+mask)&^mask, syscall.MADV_HUGEPAGE)
}
