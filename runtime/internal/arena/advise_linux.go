package arena

import (
	"os"
	"syscall"
	"unsafe"
)

func adviseHuge(bytes []byte) { advise(bytes, syscall.MADV_HUGEPAGE) }

func adviseFree(bytes []byte) { advise(bytes, syscall.MADV_DONTNEED) }

// advise applies advice to the pages that lie wholly inside bytes.
func advise(bytes []byte, advice int) {
	page := os.Getpagesize()
	bytes = bytes[int(-uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))&uintptr(page-1)):]
	_ = syscall.Madvise(bytes[:len(bytes)&^(page-1)], advice) // only a hint: a refusal costs speed alone
}
