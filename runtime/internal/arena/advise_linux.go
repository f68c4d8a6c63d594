package arena

import (
	"runtime"
	"syscall"
	"unsafe"
)

// adviseHuge covers every huge page that the bytes touch, so that slabs smaller
// than one gain too. The neighbours are the heap's, whose contents advice leaves alone.
func adviseHuge(bytes []byte) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))
	advise(start&^(hugePage-1), (start+uintptr(len(bytes))+hugePage-1)&^(hugePage-1), syscall.MADV_HUGEPAGE)
}

// adviseFree frees only the huge pages that lie wholly inside the bytes.
func adviseFree(bytes []byte) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))
	advise((start+hugePage-1)&^(hugePage-1), (start+uintptr(len(bytes)))&^(hugePage-1), syscall.MADV_DONTNEED)
	runtime.KeepAlive(bytes)
}

func advise(from, to, advice uintptr) {
	if from < to {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, advice) // only a hint: a refusal costs speed alone
	}
}

// WarmHeap asks for huge pages under the next few megabytes of the heap, whoever
// allocates them. Page faults are much of a short process's time, and a huge page
// costs about a tenth as much per byte. It runs a collection, so it is for func main.
func WarmHeap() {
	const bytes = 16 * hugePage
	adviseHuge(make([]byte, bytes))
	runtime.GC()
}
