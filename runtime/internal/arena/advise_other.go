//go:build !linux

package arena

func adviseHuge([]byte) {}

func adviseFree([]byte) {}
