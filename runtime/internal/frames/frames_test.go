package frames

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQueueAgainstASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q Queue
	var want []uint32
	var lent [][]uint32
	for step := range 5000 {
		switch op := random.IntN(20); {
		case op < 9:
			piece := make([]uint32, random.IntN(6))
			for i := range piece {
				piece[i] = random.Uint32()
			}
			q.Add(piece)
			want, lent = append(want, piece...), append(lent, piece)
		case op < 14:
			n := random.IntN(len(want) + 1)
			q.Consume(n)
			want = want[n:]
		case op < 19:
			q.Settle()
			for _, piece := range lent {
				clear(piece) // as its worker may now do
			}
			if lent = nil; len(q.Pieces) > 1 || q.Bytes() < 4*int64(len(want)) {
				t.Fatalf("step %d: %d words are settled in %d pieces of %d bytes", step, len(want), len(q.Pieces), q.Bytes())
			}
		default:
			q.Drop()
			want = nil
		}
		if got := slices.Concat(q.Pieces...); !slices.Equal(got, want) || q.Words != len(want) {
			t.Fatalf("step %d: the queue has %v and counts %d, want %v", step, got, q.Words, want)
		}
	}
}
