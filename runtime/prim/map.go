package prim

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/container"
)

// search returns the position of the entry that starts with key, or where it would go.
func search(entries []uint32, stride int, key uint32) (at int, found bool) {
	lo, hi := 0, len(entries)/stride
	for lo < hi {
		if mid := int(uint(lo+hi) / 2); entries[mid*stride] < key {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	at = lo * stride
	return at, at < len(entries) && entries[at] == key
}

// MapGet is map-get.
func MapGet(w *engine.Worker, sort int32, m, key uint32) (uint32, bool) {
	entries := store(w).Contents(sort, m)
	if at, found := search(entries, container.MapStride, key); found {
		return entries[at+1], true
	}
	return 0, false
}

// MapContains is map-contains.
func MapContains(w *engine.Worker, sort int32, m, key uint32) bool {
	_, found := MapGet(w, sort, m, key)
	return found
}

// MapLength is map-length.
func MapLength(w *engine.Worker, sort int32, m uint32) int64 {
	return int64(len(store(w).Contents(sort, m))) / container.MapStride
}

// MapInsert is map-insert.
func MapInsert(w *engine.Worker, sort int32, m, key, value uint32) uint32 {
	entries := store(w).Contents(sort, m)
	at, found := search(entries, container.MapStride, key)
	if found {
		return spliced(w, sort, entries, at+1, at+2, value)
	}
	return spliced(w, sort, entries, at, at, key, value)
}

// MapRemove is map-remove.
func MapRemove(w *engine.Worker, sort int32, m, key uint32) uint32 {
	entries := store(w).Contents(sort, m)
	at, found := search(entries, container.MapStride, key)
	if !found {
		return m
	}
	return spliced(w, sort, entries, at, at+container.MapStride)
}
