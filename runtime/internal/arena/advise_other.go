//go:build !linux

package arena

func alignsSlabs() bool { return false }

func adviseHuge([]byte) {}

func adviseFree([]byte) {}

// WarmHeap has nothing to ask of this system.
func WarmHeap() {}
