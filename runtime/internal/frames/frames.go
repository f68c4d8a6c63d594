// Package frames queues the matches of a rule that await their actions, mostly without copying them.
package frames

import "slices"

// Queue is a sequence of words, in pieces.
type Queue struct {
	// Pieces holds them. Most still lie with the worker that matched them.
	Pieces [][]uint32
	Words  int
	buffer []uint32 // holds the first piece, once that is settled
}

// Add appends a piece, which must stay as it is until it is consumed or settled.
func (q *Queue) Add(frames []uint32) {
	if len(frames) > 0 {
		q.Pieces, q.Words = append(q.Pieces, frames), q.Words+len(frames)
	}
}

// Drop empties the queue.
func (q *Queue) Drop() { q.Pieces, q.Words = q.Pieces[:0], 0 }

// Settle copies the waiting frames into the queue's own buffer.
func (q *Queue) Settle() {
	if q.Words == 0 {
		return
	}
	pieces := q.Pieces
	if len(q.buffer) == len(pieces[0]) && &q.buffer[0] == &pieces[0][0] {
		pieces = pieces[1:]
	} else {
		q.buffer = q.buffer[:0]
	}
	for _, frames := range pieces {
		q.buffer = append(q.buffer, frames...)
	}
	q.Pieces = append(q.Pieces[:0], q.buffer)
}

// Consume removes the first words.
func (q *Queue) Consume(words int) {
	q.Words -= words
	whole := 0
	for ; whole < len(q.Pieces) && len(q.Pieces[whole]) <= words; whole++ {
		words -= len(q.Pieces[whole])
	}
	if q.Pieces = slices.Delete(q.Pieces, 0, whole); words > 0 {
		q.Pieces[0] = q.Pieces[0][words:]
	}
}

// Bytes returns the memory in use.
func (q *Queue) Bytes() int64 { return 4 * int64(cap(q.buffer)) }
