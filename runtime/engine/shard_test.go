package engine

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/runtime/internal/par"
)

// crowdedHash gives three keys each hash, and homes so near the end of the slots that paths wrap.
func crowdedHash(key uint32) uint32 { return ^(key / 3 << 18) }

// crowded is the layout of a unary constructor with that hash, less Insert.
var crowded = Layout{
	Keys: 1, Stride: 2,
	Find: func(t *Table, key []uint32) (row, at, hash uint32) { return findOneKey(t, key[0], crowdedHash(key[0])) },
	Hash: func(in *Write, lo, hi int) {
		for i := lo; i < hi; i++ {
			in.Hashes[i] = crowdedHash(in.Keys[0][i])
		}
	},
	Sift: func(t *Table, in *Write, p *Probes) {
		p.Misses = 0
		for k, r := range p.Rows[:p.N] {
			in.Outputs[p.First+k], in.Hits[p.First+k] = t.output(r), 1
			p.Misses = p.MissUnlessZero(p.Misses, k, t.DeadBit(r)|(t.Row(r)[0]^in.Keys[0][p.First+k]))
		}
	},
	Store: func(t *Table, in *Write, claims []Claim, next uint32) {
		for k, claim := range claims {
			i, row := claim.Key, next+uint32(k)
			t.Slots[claim.Slot] = NewSlot(in.Hashes[i], row)
			in.Outputs[i], in.Hits[i] = in.Fresh+row-t.Len(), 0
			View[[2]uint32](t)[row] = [2]uint32{in.Keys[0][i], in.Outputs[i]}
		}
	},
}

// crowdedGraph returns a table of the keys below n, in which every fifth is dead.
func crowdedGraph(n uint32) (*DB, *Table) {
	db := unaryGraph(&crowded)
	for key := range n {
		db.Construct(0, key)
	}
	for row := uint32(0); row < n; row += 5 {
		db.kill(&db.Tables[0], row)
	}
	return db, &db.Tables[0]
}

func randomWrite(random *rand.Rand, n int, limit uint32) *Write {
	in := &Write{N: n, Keys: [][]uint32{make([]uint32, n)}, Outputs: make([]uint32, n)}
	for i := range n {
		in.Keys[0][i] = random.Uint32N(limit)
	}
	in.prepare()
	return in
}

func TestScanStopsAtTheFirstFreeSlotOrEqualHash(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, rows := range []uint32{1, 6, 90, 700} {
		db, table := crowdedGraph(rows)
		in, scanned := randomWrite(random, 2*Block+1, 2*rows+3), 0
		for p := range db.main.probe(table, in, 0, in.N) {
			for k, hash := range in.Hashes[p.First:][:p.N] {
				at, row := hash>>table.Shift, uint32(0)
				for table.Slots[at] != 0 && table.Slots[at].Hash() != hash {
					at = (at + 1) % uint32(len(table.Slots))
				}
				if table.Slots[at] != 0 {
					row = table.Slots[at].Row()
				}
				if scanned++; p.Slots[k] != at || p.Rows[k] != row {
					t.Fatalf("%d rows, hash %#x: slot %d and row %d, want %d and %d", rows, hash, p.Slots[k], p.Rows[k], at, row)
				}
			}
		}
		if scanned != in.N {
			t.Errorf("scanned %d keys of %d", scanned, in.N)
		}
	}
}

func TestShardsInAnyOrderGiveWhatOneThreadDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for trial := range 200 {
		rows, workers := random.Uint32N(100), 1+random.IntN(5)
		in := randomWrite(random, 1+random.IntN(3*Block), 2*rows+3)
		db, table := crowdedGraph(rows)
		db.reserve(table, in.N)
		in.Fresh = uint32(db.IDs())
		in.share(workers)
		for _, worker := range random.Perm(workers) {
			lo, hi := par.Share(in.N, worker, workers)
			in.shards[worker].claim(db.main, table, in, lo, hi)
		}
		added := in.rankClaims()
		for _, worker := range random.Perm(workers) {
			in.shards[worker].settle(table, in)
		}
		table.extend(table.Len() + added)

		serial, want := crowdedGraph(rows)
		for i, key := range in.Keys[0] {
			var hit uint8
			if want.find([]uint32{key}) != NoRow {
				hit = 1
			}
			if id := serial.Construct(0, key); in.Outputs[i] != id || in.Hits[i] != hit {
				t.Fatalf("trial %d, key %d: id %d and hit %d, want %d and %d", trial, i, in.Outputs[i], in.Hits[i], id, hit)
			}
			if got, want := table.find([]uint32{key}), want.find([]uint32{key}); got != want {
				t.Fatalf("trial %d, key %d: row %d, want %d", trial, i, got, want)
			}
		}
		if !slices.Equal(table.words, want.words) {
			t.Fatalf("trial %d: rows %v, want %v", trial, table.words, want.words)
		}
	}
}
