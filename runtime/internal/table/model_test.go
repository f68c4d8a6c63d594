package table_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/tabletest"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/tablecheck"
)

const maxKeys = 3

type key [maxKeys]uint32

type row struct {
	key    key
	output uint32
	state  table.State
}

// pair is a table and its model, to which the same is done.
type pair struct {
	*testing.T
	table   *table.Table
	rows    []row
	index   map[key]uint32 // of the rows that are not dead
	visible uint32

	random *rand.Rand
	pool   *par.Pool
	domain uint32
	batch  table.Write // reused, as in a graph
}

func newPair(t *testing.T, subject *table.Table, random *rand.Rand, domain uint32) *pair {
	return &pair{T: t, table: subject, index: map[key]uint32{}, random: random, domain: domain}
}

func (p *pair) randomKey() (k key) {
	for c := range p.table.Keys {
		k[c] = 1 + p.random.Uint32N(p.domain)
	}
	return k
}

func (p *pair) find(k key) uint32 {
	if r, found := p.index[k]; found {
		return r
	}
	return table.NoRow
}

func (p *pair) append(k key, output uint32) {
	if !p.table.HasOutput() {
		output = 0
	}
	p.index[k], p.rows = uint32(len(p.rows)), append(p.rows, row{key: k, output: output})
}

func (p *pair) add() {
	k, output := p.randomKey(), 1+p.random.Uint32N(p.domain)
	at := p.table.Locate(k[:])
	if expect.Equal(p, "located row", at.Row, p.find(k)); at.Row == table.NoRow {
		p.table.Reserve(1, p.pool, nil)
		expect.Equal(p, "added row", p.table.Add(at, k[:], output), uint32(len(p.rows)))
		p.append(k, output)
	}
}

// randomWrite returns a batch that has room in the table.
func (p *pair) randomWrite(n int) (*table.Write, []key) {
	in, keys := &p.batch, make([]key, n)
	in.N, in.Keys, in.Given, in.Outputs, in.Fresh = n, make([][]uint32, p.table.Keys), nil, make([]uint32, n), p.random.Uint32()/2
	given := p.random.IntN(2) == 0
	for i := range keys {
		keys[i] = p.randomKey()
		for c := range in.Keys {
			in.Keys[c] = append(in.Keys[c], keys[i][c])
		}
		if given {
			in.Given = append(in.Given, p.random.Uint32())
		}
	}
	p.table.Reserve(n, p.pool, nil)
	return in, keys
}

func (p *pair) write(n int, write func(in *table.Write) int) {
	in, keys := p.randomWrite(n)
	added, before := write(in), len(p.rows)
	for i, k := range keys {
		hit := uint8(1)
		if p.find(k) == table.NoRow {
			output := in.Fresh + uint32(len(p.rows)-before)
			if hit = 0; in.Given != nil {
				output = in.Given[i]
			}
			p.append(k, output)
		}
		if want := p.rows[p.find(k)].output; p.table.HasOutput() && (in.Outputs[i] != want || in.Hits[i] != hit) {
			p.Fatalf("key %d of %d: output %d and hit %d, want %d and %d", i, n, in.Outputs[i], in.Hits[i], want, hit)
		}
	}
	expect.Equal(p, "rows added", added, len(p.rows)-before)
}

func (p *pair) kill(r uint32) {
	alive := p.rows[r].state != table.Dead
	if expect.Equal(p, "killed", p.table.Kill(r), alive); alive {
		p.rows[r].state = table.Dead
		delete(p.index, p.rows[r].key)
	}
}

// change kills, subsumes or overwrites a share of the rows.
func (p *pair) change(share float64) {
	for range int(share * float64(len(p.rows))) {
		switch r := p.random.Uint32N(uint32(len(p.rows))); {
		case p.rows[r].state != table.Live || p.random.IntN(3) > 0:
			p.kill(r)
		case p.table.HasOutput() && p.random.IntN(2) == 0:
			if expect.Equal(p, "overwritten", p.table.Overwrite(r, 7), r >= p.visible); r >= p.visible {
				p.rows[r].output = 7
			}
		default:
			p.table.Subsume(r)
			p.rows[r].state = table.Subsumed
		}
	}
}

func (p *pair) publish() {
	p.table.Publish()
	p.visible = uint32(len(p.rows))
}

func (p *pair) compact() {
	var live table.Ranks
	p.table.Compact(&live, p.pool)
	old := p.rows
	p.rows = nil
	for r, row := range old {
		if got := live.Rank(uint32(r)); got != uint32(len(p.rows)) {
			p.Fatalf("row %d has rank %d, want %d", r, got, len(p.rows))
		}
		if row.state != table.Dead {
			p.index[row.key], p.rows = uint32(len(p.rows)), append(p.rows, row)
		}
	}
	expect.Equal(p, "rank of the end", live.Rank(uint32(len(old))), uint32(len(p.rows)))
	expect.Equal(p, "wants another compaction", p.table.WantsCompaction(), false)
	p.publish()
}

func (p *pair) reset() {
	p.table.Reset()
	p.rows, p.index, p.visible = nil, map[key]uint32{}, 0
}

// goOnWithCopy also spoils the original, which must share nothing with the copy.
func (p *pair) goOnWithCopy() {
	original := p.table
	p.table = &table.Table{Keys: original.Keys, Stride: original.Stride}
	p.table.CopyFrom(original)
	for r := range original.Len() {
		original.Kill(r)
	}
	clear(original.Words())
	clear(original.Slots)
}

func (p *pair) check() {
	t := p.table
	expect.NoError(p, tablecheck.Keys(t))
	expect.Equal(p, "rows, visible rows and size", [3]int{int(t.Len()), int(t.Visible()), t.Size()}, [3]int{len(p.rows), int(p.visible), len(p.index)})
	worst := table.Live
	for i, want := range p.rows {
		r := uint32(i)
		got := row{output: t.Output(r), state: t.State(r)}
		copy(got.key[:t.Keys], t.Row(r))
		if dead := want.state == table.Dead; got != want || t.IsDead(r) != dead || (t.DeadBit(r) == 1) != dead {
			p.Fatalf("row %d is %+v, want %+v", r, got, want)
		}
		worst = max(worst, want.state)
	}
	for _, from := range []table.State{table.Subsumed, table.Dead} {
		expect.Equal(p, "some row is hidden", t.States(from) != nil, worst >= from)
	}
	if least := int64(4 * t.Stride * len(p.rows)); t.Bytes() < least {
		p.Fatalf("%d bytes are counted for %d of rows alone", t.Bytes(), least)
	}
	p.checkLookups()
}

func (p *pair) checkLookups() {
	keys, want := make([][]uint32, p.table.Keys), make([]uint32, 50)
	for i := range want {
		k := p.randomKey()
		for c := range keys {
			keys[c] = append(keys[c], k[c])
		}
		if want[i] = p.find(k); p.table.Find(k[:]) != want[i] {
			p.Fatalf("key %v finds row %d, want %d", k, p.table.Find(k[:]), want[i])
		}
	}
	if len(p.rows) == 0 {
		return
	}
	found := make([]uint32, len(want))
	p.table.Kernels.Probe(p.table, keys, found)
	for i, r := range found {
		if r != want[i] && (want[i] != table.NoRow || !p.table.IsDead(r)) {
			p.Fatalf("a probe finds row %d, want %d", r, want[i])
		}
	}
}

func (p *pair) step(largest int) {
	switch p.random.IntN(16) {
	case 0, 1, 2:
		for range p.random.IntN(40) {
			p.add()
		}
	case 3, 4, 5, 6, 7, 8:
		sizes := []int{1, 9, table.Block, table.Block + 1, largest}
		p.write(1+p.random.IntN(sizes[p.random.IntN(len(sizes))]), func(in *table.Write) int { return p.table.Write(in, p.pool) })
	case 9, 10, 11:
		p.change(2 * p.random.Float64() * p.random.Float64())
	case 12:
		p.publish()
	case 13:
		p.compact()
	case 14:
		p.goOnWithCopy()
	case 15:
		p.reset()
	}
	p.check()
}

func TestRandomHistoriesAgreeWithAMap(t *testing.T) {
	layouts := [][2]int{{0, 0}, {0, 1}, {1, 1}, {1, 2}, {2, 2}, {2, 3}, {3, 4}}
	for seed := range uint64(12 * len(layouts)) {
		layout, threads, eager, crowded := layouts[int(seed)%len(layouts)], 1+int(seed/2%3), seed/6%2 == 0, seed%2 == 0
		t.Run(fmt.Sprintf("seed=%d,layout=%v,threads=%d,eager=%v,crowded=%v", seed, layout, threads, eager, crowded), func(t *testing.T) {
			random, hash, largest := rand.New(rand.NewPCG(seed, 1)), tabletest.Mixed, 3*table.ParallelWriteRows
			if crowded {
				hash, largest = tabletest.Crowded, 300
			}
			p := newPair(t, tabletest.New(layout[0], layout[1], hash), random, []uint32{5, 40, 3000}[random.IntN(3)])
			p.pool = par.New(threads, eager)
			defer p.pool.Stop()
			for range 30 {
				p.step(largest)
			}
		})
	}
}

func TestTablesLargerThanTheCacheGrowCompactAndReset(t *testing.T) {
	for _, threads := range []int{1, 3} {
		p := newPair(t, tabletest.New(2, 3, tabletest.Mixed), rand.New(rand.NewPCG(3, 4)), 400)
		p.pool = par.New(threads, false)
		defer p.pool.Stop()
		write := func(in *table.Write) int { return p.table.Write(in, p.pool) }
		for range 3 {
			p.write(30_000, write)
			p.check()
		}
		expect.Equal(t, "wants compaction with no dead row", p.table.WantsCompaction(), false)
		p.change(2)
		expect.Equal(t, "wants compaction with most rows dead", p.table.WantsCompaction(), true)
		before := p.table.Bytes()
		p.compact()
		if p.check(); p.table.Bytes() > before/2 {
			t.Errorf("compaction left %d bytes of %d", p.table.Bytes(), before)
		}
		p.reset()
		p.write(3, write)
		// Clearing the large index for three rows would cost too much.
		if p.reset(); p.table.Bytes() > 1000 {
			t.Errorf("an empty table still has %d bytes to clear", p.table.Bytes())
		}
		p.write(100, write)
		p.check()
	}
}

// crowdedPair returns a table with colliding hashes and dead rows.
func crowdedPair(t *testing.T, random *rand.Rand, rows int) *pair {
	p := newPair(t, tabletest.New(1, 2, tabletest.Crowded), random, uint32(2*rows+3))
	for range rows {
		p.add()
	}
	p.change(0.3)
	return p
}

func TestScanStopsAtTheFirstFreeSlotOrEqualHash(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, rows := range []int{1, 6, 90, 700} {
		for _, n := range []int{1, 2*table.Block + 1} {
			p := crowdedPair(t, random, rows)
			in, keys := p.randomWrite(n)
			var wantSlots, wantRows []uint32
			for _, k := range keys {
				slots, hash := p.table.Slots, tabletest.Crowded.Of(k[:1])
				at, r := hash>>p.table.Shift, uint32(0)
				for slots[at] != 0 && slots[at].Hash() != hash {
					at = (at + 1) % uint32(len(slots))
				}
				if slots[at] != 0 {
					r = slots[at].Row()
				}
				wantSlots, wantRows = append(wantSlots, at), append(wantRows, r)
			}
			slots, candidates := p.table.Scans(in)
			expect.Same(t, "slots", slots, wantSlots)
			expect.Same(t, "candidates", candidates, wantRows)
		}
	}
}

func TestShardsInAnyOrderGiveWhatOneThreadDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		p := crowdedPair(t, random, random.IntN(100))
		p.write(1+random.IntN(3*table.Block), func(in *table.Write) int { return p.table.WriteInTurns(in, 1+random.IntN(5), random.Perm) })
		p.check()
	}
}

func TestVerifyNoticesAKeyThatIsLost(t *testing.T) {
	subject := tabletest.New(1, 1, tabletest.Mixed)
	tabletest.Add(subject, 4)
	subject.Row(0)[0] = 5
	expect.ErrorHas(t, tablecheck.Keys(subject), "the key of row 0")
}

func TestRowsAreViewedOnlyAsTheirWords(t *testing.T) {
	subject := tabletest.New(1, 2, tabletest.Mixed)
	tabletest.Add(subject, 4, 5)
	expect.Equal(t, "row", table.Rows[[2]uint32](subject)[0], [2]uint32{4, 5})
	expect.Equal(t, "view", table.View[[2]uint32](subject)[0], [2]uint32{4, 5})
	for _, view := range []func(){
		func() { table.View[[1]uint32](subject) },
		func() { table.View[[3]uint32](subject) },
		func() { table.View[[8]byte](subject) },
		func() { table.View[*int](subject) },
	} {
		expect.ErrorHas(t, expect.PanicOf(view), "other than its words")
	}
}
