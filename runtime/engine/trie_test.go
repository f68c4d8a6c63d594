package engine

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNodesGroupRowsByValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	a := Access{worker: new(Worker)}
	for _, size := range []int{1, 2, Small, Small + 1, maxInsertionSort, maxInsertionSort + 1, 300, maxSpreadSort, maxSpreadSort + 1} {
		for _, spread := range []uint32{1, 5, 300, 1 << 16, 1 << 17, 1<<32 - 1} {
			rows, want := make([]uint32, size), map[uint32][]uint32{}
			var pairs []uint64
			for i := range rows {
				value := random.Uint32N(spread)
				if spread == 1<<17 && i > 0 {
					value %= 1 << 6 // crowded by one outlier
				}
				rows[i] = uint32(3 * i)
				want[value], pairs = append(want[value], rows[i]), append(pairs, Entry(value, rows[i]))
			}
			missing, room := a.Trie(rows, 1)
			copy(room, pairs)
			nodes := []Node{a.Pack(room)}
			if cached, _ := a.Trie(rows, 1); missing != nil || &cached[0] != &nodes[0][0] {
				t.Fatal("a node is not built exactly once")
			}
			if size <= Small {
				nodes = append(nodes, new(Residual).Pack(pairs))
			}
			for _, node := range nodes {
				if len(node.Keys()) != len(want) || !slices.IsSorted(node.Keys()) || node.Find(spread) != nil {
					t.Fatalf("%d rows under %d: keys %v", size, spread, node.Keys())
				}
				for value, rows := range want {
					if got := node.Find(value); !slices.Equal(got, rows) {
						t.Fatalf("%d rows under %d: value %d has %v, want %v", size, spread, value, got, rows)
					}
				}
			}
		}
	}
}

func TestTriesAreKeptApartByColumnAndReleasedTogether(t *testing.T) {
	a, rows := Access{worker: new(Worker)}, []uint32{1, 2, 3}
	_, pairs := a.Trie(rows, 0)
	a.Pack(pairs)
	for _, other := range []struct {
		rows   []uint32
		column int
	}{{rows, 1}, {rows[:2], 0}, {rows[1:], 0}} {
		node, pairs := a.Trie(other.rows, other.column)
		if node != nil {
			t.Errorf("%v shares a node", other)
		}
		a.Pack(pairs)
	}
	a.worker.tries.release()
	if node, _ := a.Trie(rows, 0); node != nil {
		t.Error("a node outlived its iteration")
	}
}

func ascending(random *rand.Rand, n int, below uint32) []uint32 {
	values := make([]uint32, n)
	for i := range values {
		values[i] = random.Uint32N(below)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func nodeOf(keys []uint32) Node {
	pairs := make([]uint64, len(keys))
	for i, key := range keys {
		pairs[i] = Entry(key, uint32(i))
	}
	if len(keys) <= Small {
		return new(Residual).Pack(pairs)
	}
	a := Access{worker: new(Worker)}
	a.Trie(keys, 0)
	return a.Pack(pairs)
}

func TestIntersections(t *testing.T) {
	random, sizes := rand.New(rand.NewPCG(5, 6)), []int{0, 1, 7, 60, 900}
	for range 400 {
		var lists [3][]uint32
		for i := range lists {
			lists[i] = ascending(random, sizes[random.IntN(len(sizes))], 1000)
		}
		a, b, c := lists[0], lists[1], lists[2]
		x, y, z := nodeOf(a), nodeOf(b), nodeOf(c)
		var wantTwo, wantThree, two, three []uint32
		for _, v := range a {
			if slices.Contains(b, v) {
				if wantTwo = append(wantTwo, v); slices.Contains(c, v) {
					wantThree = append(wantThree, v)
				}
			}
		}
		for i, j := Meet(x, y, 0, 0); i >= 0; i, j = Meet(x, y, i+1, j+1) {
			two = append(two, a[i]&b[j])
		}
		for i, j, k := Meet3(x, y, z, 0, 0, 0); i >= 0; i, j, k = Meet3(x, y, z, i+1, j+1, k+1) {
			three = append(three, a[i]&b[j]&c[k])
		}
		if !slices.Equal(two, wantTwo) || !slices.Equal(three, wantThree) {
			t.Fatalf("%v: got %v and %v, want %v and %v", lists, two, three, wantTwo, wantThree)
		}
	}
}

func TestClip(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		rows, lo := ascending(random, random.IntN(200), 300), random.Uint32N(2)*random.Uint32N(300)
		hi := lo + random.Uint32N(310-lo)
		want := slices.DeleteFunc(slices.Clone(rows), func(r uint32) bool { return r < lo || r >= hi })
		if got := clip(rows, lo, hi); !slices.Equal(got, want) {
			t.Fatalf("clip(%v, %d, %d) = %v", rows, lo, hi, got)
		}
	}
}
