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

// AdviseAround, if package wholeheap has set it before the first slab is made, gives the advice instead.
var AdviseAround func(slab []byte)

// HugeAllowed reports whether the user has left huge pages on.
var HugeAllowed = sync.OnceValue(func() bool { return !disablesHugePages(os.Getenv("GODEBUG")) })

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
func alignsSlabs() bool { return AdviseAround == nil && HugeAllowed() && hugeOnRequest() }

// adviseHuge asks for huge pages under a whole, new allocation.
func adviseHuge(slab []byte) {
	if AdviseAround != nil {
		AdviseAround(slab)
		return
	}
	from, to := hugePagesWithin(slab)
	if from >= to || !alignsSlabs() {
		return
	}
	Advise(from, to, syscall.MADV_HUGEPAGE)
	// A finalizer runs when no slice into the slab is left, released or not, and before
	// the heap reuses its addresses. A cleanup would run after that.
	runtime.SetFinalizer(&slab[0], func(first *byte) {
		Advise(from, to, syscall.MADV_NOHUGEPAGE)
		Advise(from, to, syscall.MADV_DONTNEED)
		runtime.KeepAlive(first)
	})
}

func adviseFree(slab []byte) {
	from, to := hugePagesWithin(slab)
	Advise(from, to, syscall.MADV_DONTNEED)
	runtime.KeepAlive(slab)
}

// hugePagesWithin returns the addresses of the huge pages that lie wholly inside a slab.
func hugePagesWithin(slab []byte) (from, to uintptr) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(slab)))
	return (start + HugePage - 1) &^ (HugePage - 1), (start + uintptr(len(slab))) &^ (HugePage - 1)
}

// Advise is madvise.
func Advise(from, to, advice uintptr) {
	if from < to {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, advice) // only a hint: a refusal costs speed alone
	}
}
