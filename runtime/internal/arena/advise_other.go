//go:build !linux

package arena

func alignsSlabs() bool { return false }

func adviseHuge([]byte) {}

func adviseFree([]byte) {}
