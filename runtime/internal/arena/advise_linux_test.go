package arena

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"
)

// advised returns how many bytes from one address up to another have asked for huge pages.
func advised(t *testing.T, from, to uintptr) (total uintptr) {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	var start, end uintptr
	for line := range strings.Lines(string(maps)) {
		var a, b uintptr
		if n, _ := fmt.Sscanf(line, "%x-%x", &a, &b); n == 2 {
			start, end = max(a, from), min(b, to)
		} else if strings.HasPrefix(line, "VmFlags:") && strings.Contains(line, " hg") && start < end {
			total += end - start
		}
	}
	return total
}

func awaitNoAdvice(t *testing.T) {
	t.Helper()
	for tries := 0; advised(t, 0, ^uintptr(0)) > 0; tries++ {
		if tries == 1000 {
			t.Fatal("advice outlasts the slabs")
		}
		runtime.GC()
		time.Sleep(5 * time.Millisecond)
	}
}

func TestAdviceLastsAsLongAsTheSlab(t *testing.T) {
	if !HugeAllowed() || !hugeOnRequest() {
		t.Skip("huge pages are not given on request")
	}
	awaitNoAdvice(t)
	const size = 5*HugePage + 100
	slab := Make[uint8](size, size)
	start := uintptr(unsafe.Pointer(&slab[0]))
	middle := slab[2*HugePage:][:1] // all that is kept of the slab, which is never released
	middle[0] = 7
	for range 3 {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	if inside, all := advised(t, start, start+size), advised(t, 0, ^uintptr(0)); inside < 5*HugePage || all > 6*HugePage {
		t.Errorf("%d bytes of the slab are advised, and %d of the process", inside, all)
	}
	if middle[0] != 7 {
		t.Error("a slab in use lost its contents")
	}
	awaitNoAdvice(t)
}

func TestDisableTHP(t *testing.T) {
	for godebug, want := range map[string]bool{
		"": false, "disablethp=1": true, "gctrace=1,disablethp=1": true, "disablethp=1,disablethp=0": false, "xdisablethp=1": false,
	} {
		if disablesHugePages(godebug) != want {
			t.Errorf("GODEBUG=%s: want %v", godebug, want)
		}
	}
	awaitNoAdvice(t)
	defer func(old func() bool) { HugeAllowed = old }(HugeAllowed)
	HugeAllowed = func() bool { return false }
	guest := Make[uint8](0, 4*HugePage)
	if n := advised(t, 0, ^uintptr(0)); n > 0 {
		t.Errorf("%d bytes are advised", n)
	}
	runtime.KeepAlive(guest)
}
