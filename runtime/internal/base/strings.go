package base

import (
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Strings are copied into shared chunks, to spare an allocation for each.
const (
	minChunk = 1 << 8
	maxChunk = 1 << 16
)

// String returns the text that word stands for.
func (v *Values) String(word uint32) string { return v.strings[word] }

// StringWord interns a copy of s.
func (v *Values) StringWord(s string) uint32 {
	hash := uint32(xxhash.Sum64String(s))
	if word, ok := v.findString(s, hash); ok {
		return word
	}
	missIf(v.Frozen)
	v.strings = append(v.strings, v.keep(s))
	return v.stringIndex.Add(hash)
}

// FindString returns the word of a String, if it has one.
func (v *Values) FindString(s string) (uint32, bool) {
	return v.findString(s, uint32(xxhash.Sum64String(s)))
}

// BytesWord interns a copy of b as a String.
func (v *Values) BytesWord(b []byte) uint32 {
	return v.StringWord(unsafe.String(unsafe.SliceData(b), len(b)))
}

func (v *Values) findString(s string, hash uint32) (uint32, bool) {
	for word, at, ok := v.stringIndex.Next(hash, hash); ok; word, at, ok = v.stringIndex.Next(hash, at) {
		if v.strings[word] == s {
			return word, true
		}
	}
	return 0, false
}

// keep returns a copy of s. Its bytes are never written again, not even after Reset.
func (v *Values) keep(s string) string {
	if s == "" {
		return ""
	}
	if len(s) > cap(v.chunk)-len(v.chunk) {
		v.chunk = make([]byte, 0, max(len(s), minChunk, min(2*cap(v.chunk), maxChunk)))
	}
	start := len(v.chunk)
	v.chunk = append(v.chunk, s...)
	v.heapedBytes += int64(len(s))
	return unsafe.String(&v.chunk[start], len(s))
}

// SwapChunk comes before and after strings that will be forgotten, so that those which stay do not keep them in memory.
func (v *Values) SwapChunk() { v.chunk, v.otherChunk = v.otherChunk, v.chunk }
