package arena

// Arena hands out runs of words that never move and are released together.
// The zero value is ready to use.
type Arena struct {
	chunks [][]uint32
	next   int      // the first chunk not in use
	free   []uint32 // the rest of the current chunk
}

const (
	firstChunkWords = 1 << 8
	maxChunkShift   = 12
)

// Alloc returns n words with undefined contents.
func (a *Arena) Alloc(n int) []uint32 {
	if n > len(a.free) {
		a.refill(n)
	}
	words := a.free[:n:n]
	a.free = a.free[n:]
	return words
}

func (a *Arena) refill(n int) {
	if a.next == len(a.chunks) {
		a.chunks = append(a.chunks, nil)
	}
	if len(a.chunks[a.next]) < n {
		a.chunks[a.next] = Resize(a.chunks[a.next], max(n, firstChunkWords<<min(a.next, maxChunkShift)))
	}
	a.free = a.chunks[a.next]
	a.next++
}

// Reset releases everything that was allocated, and keeps the memory for reuse.
func (a *Arena) Reset() {
	for i := 0; Poison != nil && i < a.next; i++ {
		Poison(bytesOf(a.chunks[i]))
	}
	a.next, a.free = 0, nil
}

// Bytes returns the memory that the arena holds.
func (a *Arena) Bytes() int64 {
	var words int64
	for _, chunk := range a.chunks {
		words += int64(cap(chunk))
	}
	return 4 * words
}
