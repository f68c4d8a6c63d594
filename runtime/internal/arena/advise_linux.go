package arena

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// Advice belongs to addresses, and so outlasts a slab: the heap would hand the same
// addresses to the host program, whose sparse buffers would then fill whole huge pages.

// ownsProcess means that there is no host program. It is set before the first slab is made.
var ownsProcess bool

var hugeAllowed = sync.OnceValue(func() bool { return !disablesHugePages(os.Getenv("GODEBUG")) })

// hugeOnRequest reports whether the system gives huge pages only where they are asked
// for. Otherwise advice gains little, and MADV_NOHUGEPAGE would not restore the default.
var hugeOnRequest = sync.OnceValue(func() bool {
	mode, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled") // absent without huge pages
	return bytes.Contains(mode, []byte("[madvise]"))
})

// disablesHugePages reads GODEBUG as Go's runtime does: the last setting wins.
func disablesHugePages(godebug string) (disabled bool) {
	for setting := range strings.SplitSeq(godebug, ",") {
		if value, found := strings.CutPrefix(setting, "disablethp="); found {
			if n, err := strconv.Atoi(value); err == nil {
				disabled = n != 0
			}
		}
	}
	return disabled
}

// alignsSlabs reports whether only the huge pages wholly inside an allocation are advised,
// so that a slab should start on one.
func alignsSlabs() bool { return !ownsProcess && hugeAllowed() && hugeOnRequest() }

// adviseHuge asks for huge pages under a whole, new allocation.
func adviseHuge(slab []byte) {
	if !hugeAllowed() {
		return
	}
	if ownsProcess {
		// The neighbours are ours too, so slabs smaller than a huge page can gain as well.
		start := uintptr(unsafe.Pointer(unsafe.SliceData(slab)))
		advise(start&^(hugePage-1), (start+uintptr(len(slab))+hugePage-1)&^(hugePage-1), syscall.MADV_HUGEPAGE)
		return
	}
	from, to := hugePagesWithin(slab)
	if from >= to || !hugeOnRequest() {
		return
	}
	advise(from, to, syscall.MADV_HUGEPAGE)
	// A finalizer runs when no slice into the slab is left, released or not, and before
	// the heap reuses its addresses. A cleanup would run after that.
	runtime.SetFinalizer(&slab[0], func(first *byte) {
		advise(from, to, syscall.MADV_NOHUGEPAGE)
		advise(from, to, syscall.MADV_DONTNEED)
		runtime.KeepAlive(first)
	})
}

func adviseFree(slab []byte) {
	from, to := hugePagesWithin(slab)
	advise(from, to, syscall.MADV_DONTNEED)
	runtime.KeepAlive(slab)
}

// hugePagesWithin returns the addresses of the huge pages that lie wholly inside a slab.
func hugePagesWithin(slab []byte) (from, to uintptr) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(slab)))
	return (start + hugePage - 1) &^ (hugePage - 1), (start + uintptr(len(slab))) &^ (hugePage - 1)
}

func advise(from, to, advice uintptr) {
	if from < to {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, advice) // only a hint: a refusal costs speed alone
	}
}

// WarmHeap declares that the whole process is ours, and so is only for the start of func main.
// It asks for huge pages under the next few megabytes of the heap, whoever allocates them. Page
// faults are much of a short process's time, and a huge page costs about a tenth as much per byte.
func WarmHeap() {
	if ownsProcess = true; hugeAllowed() {
		adviseHuge(make([]byte, 16*hugePage))
		runtime.GC()
	}
}
