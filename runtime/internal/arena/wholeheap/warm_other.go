//go:build !linux

package wholeheap

// Warm has nothing to ask of this system.
func Warm() {}
