package typed_test

import (
	"bytes"
	"math"
	"math/big"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/garbage"
)

// heapBytes returns the live heap. A dead slab on huge pages has a finalizer, and counts
// until the collection after that has run.
func heapBytes() int64 {
	var stats runtime.MemStats
	for range 2 { // the second round's finalizer is queued behind all of the first's
		finalized := make(chan struct{})
		runtime.SetFinalizer(new([64]byte), func(*[64]byte) { close(finalized) })
		runtime.GC()
		<-finalized
	}
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// wantGrowth requires that work leaves the heap at most so many bytes larger.
func wantGrowth(t *testing.T, g *garbage.Graph, most int64, work func()) {
	t.Helper()
	before := heapBytes()
	work()
	if growth := heapBytes() - before; growth > most {
		t.Errorf("the heap grew by %d bytes, want at most %d", growth, most)
	}
	runtime.KeepAlive(g)
}

func longName(i int) string { return strconv.Itoa(i) + strings.Repeat(".", 1000) }

// litter makes and drops enough strings for several collections.
func litter(g *garbage.Graph) {
	for i := range 20 {
		text := strconv.Itoa(i) + strings.Repeat("-", 1<<20)
		g.NameTable().Insert(text)
		g.NameTable().Delete(text)
	}
}

func saved(t *testing.T, g *garbage.Graph) []byte {
	t.Helper()
	var file bytes.Buffer
	expect.NoError(t, g.Save(&file))
	return file.Bytes()
}

func TestMemoryFollowsTheRows(t *testing.T) {
	const live = 10
	type row struct {
		insert, remove func()
		has            func() bool
	}
	g := garbage.New()
	leaves := []garbage.Node{g.Leaf("0"), g.Leaf("1")}
	for name, test := range map[string]struct {
		rows int
		row  func(i int) row
	}{
		"strings": {30_000, func(i int) row {
			table, s := g.NameTable(), longName(i)
			return row{func() { table.Insert(s) }, func() { table.Delete(s) }, func() bool { return table.Has(s) }}
		}},
		"numbers": {100_000, func(i int) row {
			table, n, f, z, q := g.ScalarsTable(), int64(-i), float64(i)/2, big.NewInt(int64(i)), big.NewRat(1, int64(i+1))
			return row{func() { table.Insert(n, f, z, q) }, func() { table.Delete(n, f, z, q) }, func() bool { return table.Has(n, f, z, q) }}
		}},
		"nested containers": {30_000, func(i int) row {
			table, c := g.CountsTable(), garbage.Counts{{Value: garbage.Names{longName(i), "a"}, Count: 2}, {Value: garbage.Names{"b"}, Count: 1 << 40}}
			return row{func() { table.Insert(c) }, func() { table.Delete(c) }, func() bool { return table.Has(c) }}
		}},
		"containers of classes": {30_000, func(i int) row {
			table, list := g.NodesTable(), make(garbage.Nodes, 200)
			for k := range list {
				list[k] = leaves[i>>k&1]
			}
			return row{func() { table.Insert(list) }, func() { table.Delete(list) }, func() bool { return table.Has(list) }}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			wantGrowth(t, g, 12<<20, func() {
				for i := range test.rows {
					if test.row(i).insert(); i >= live {
						old := test.row(i - live)
						if !old.has() {
							t.Fatalf("row %d is lost", i-live)
						}
						old.remove()
					}
				}
			})
			expect.Equal(t, "has a deleted row", test.row(test.rows-live-1).has(), false)
		})
	}
}

func TestMemoryComesBackWhenRowsGo(t *testing.T) {
	g := garbage.New()
	wantGrowth(t, g, 8<<20, func() {
		for i := range 30_000 {
			g.NameTable().Insert(longName(i))
		}
		for i := range 30_000 {
			g.NameTable().Delete(longName(i))
		}
	})
}

func TestLongRunStaysUnderAMemoryLimit(t *testing.T) {
	const iterations = 20_000
	var files [][]byte
	for _, threads := range []int{1, 3} {
		g := garbage.New(garbage.WithThreads(threads))
		g.StateTable().Insert(-1, "", nil, nil, new(big.Int))
		limits := garbage.Limits{Memory: 1 << 20, Iterations: iterations}
		fixtures.Run(t, g, garbage.Saturate(garbage.ChurnRules), limits, garbage.IterationLimit)
		last := strconv.Itoa(-iterations)
		expect.Equal(t, "rows", g.StateTable().Len(), 1)
		expect.Equal(t, "has the last state", g.StateTable().Has(
			-iterations-1, last, garbage.Names{"kept", last}, garbage.Nodes{g.Leaf(last)}, big.NewInt(iterations*iterations)), true)
		files = append(files, saved(t, g))
	}
	expect.Equal(t, "same at every thread count", bytes.Equal(files[0], files[1]), true)
}

func TestCollectionKeepsWhatTheCallerHolds(t *testing.T) {
	g := garbage.New()
	litter(g)
	a, b, gone := g.Leaf("a"), g.Leaf("b"), g.Leaf("gone")
	expect.NoError(t, g.UnionNode(a, b))
	g.LeafNodes().Delete("gone")
	g.LeafNodes().Subsume("a")
	g.NameTable().Insert("captured")
	fixtures.Run(t, g, garbage.Sequence(garbage.WrapRules), fixtures.Unlimited, garbage.Finished)
	maker := slices.Collect(g.MakerTable().All())[0].Arg0
	g.MakerTable().Delete(maker)
	g.NameTable().Delete("captured")
	extractor := g.NewExtractor(garbage.ExtractOptions{})
	clone := g.Clone()
	for _, g := range []*garbage.Graph{g, clone} {
		term, _, err := extractor.ExtractNode(a)
		expect.NoError(t, err)
		expect.Equal(t, "term", term.String(), `(Leaf "b")`)
		litter(g)
		expect.Equal(t, "united", g.EqualNode(a, b), true)
		expect.Equal(t, "apart", g.EqualNode(gone, g.Leaf("new")), false)
		expect.Equal(t, "subsumed", g.LeafNodes().Subsumed("a"), true)
		g.MakerTable().Insert(maker)
		fixtures.Run(t, g, garbage.Sequence(garbage.UnwrapRules), fixtures.Unlimited, garbage.Finished)
		expect.Equal(t, "made", g.MadeTable().Has(g.Leaf("captured")), true)
	}
}

func TestLoopsOutliveCollections(t *testing.T) {
	g, want := garbage.New(), []string{"x", "y", "z"}
	g.NameTable().Insert("first")
	for _, name := range want {
		g.NameTable().Insert(name)
		expect.NoError(t, g.UnionNode(g.Leaf("x"), g.Leaf(name)))
	}
	g.NameTable().Delete("first")
	var names, leaves []string
	for row := range g.NameTable().All() {
		names = append(names, row.Arg0)
		g.NameTable().Delete("z")
		litter(g)
	}
	g.NameTable().Delete("x")
	for node := range g.NodesOfNode(g.Leaf("x")) {
		leaves = append(leaves, node.(garbage.LeafNode).Arg0)
		for _, name := range want {
			g.LeafNodes().Delete(name)
		}
		litter(g)
	}
	expect.Same(t, "names", names, want)
	expect.Same(t, "leaves", slices.Sorted(slices.Values(leaves)), want)
}

func TestInterruptedRulesOutliveCollections(t *testing.T) {
	const names = 60
	for name, tidy := range map[string]func(*garbage.Graph){"collection": litter, "Compact": func(g *garbage.Graph) { g.Compact() }} {
		g := garbage.New()
		for i := range 2 * names {
			g.NameTable().Insert(strconv.Itoa(i))
		}
		for i := range names {
			g.NameTable().Delete(strconv.Itoa(2 * i))
		}
		fixtures.Run(t, g, garbage.Sequence(garbage.GridRules), garbage.Limits{Rows: 500}, garbage.RowLimit)
		for range 2 {
			tidy(g)
			fixtures.Run(t, g, garbage.Saturate(garbage.GridRules), fixtures.Unlimited, garbage.Saturated)
		}
		expect.Equal(t, name+": couples", g.CoupleTable().Len(), names*names)
		for i := range names {
			visits, _ := g.VisitsTable().Lookup(strconv.Itoa(2*i + 1))
			expect.Equal(t, name+": visits", visits, names)
		}
	}
}

func TestCompact(t *testing.T) {
	g := garbage.New()
	var root, stale, bare garbage.Node
	wantGrowth(t, g, 1<<18, func() {
		for i := range 200_000 {
			bare = g.Leaf("passing")
			g.LeafNodes().Delete("passing")
			if i == 1000 {
				stale = g.Leaf("a")
				root = g.Fork(stale, g.Leaf("b"))
			}
		}
		_, _, err := g.ExtractNode(root)
		expect.NoError(t, err)
		g.Compact(&root, &bare, &root)
	})
	term, _, err := g.ExtractNode(root)
	expect.NoError(t, err)
	expect.Equal(t, "term", term.String(), `(Fork (Leaf "a") (Leaf "b"))`)
	expect.Equal(t, "root", g.Fork(g.Leaf("a"), g.Leaf("b")), root)
	expect.Equal(t, "a class without nodes", g.EqualNode(bare, g.Leaf("c")), false)

	fixtures.WantMisuse(t, "before Reset or Compact", func() { g.FindNode(stale) })
	fixtures.WantMisuse(t, "before Reset or Compact", func() { g.Compact(&root, &stale) })
	fixtures.WantMisuse(t, "a handle is nil", func() { g.Compact((*garbage.Node)(nil)) })
	expect.Equal(t, "root after misuse", g.FindNode(root), root)
	fixtures.WantMisuse(t, "during a loop", func() {
		for range g.LeafNodes().All() {
			g.Compact()
		}
	})
}

func TestConditionsKeepNoValues(t *testing.T) {
	for _, threads := range []int{1, 3} {
		g := garbage.New(garbage.WithThreads(threads))
		for i := range 400 {
			g.NameTable().Insert(strconv.Itoa(1000 + i))
			g.Leaf(strconv.Itoa(1000 + i))
		}
		g.NameTable().Insert("10011001")
		g.NamesTable().Insert(garbage.Names{"1002", "1003!"})
		g.NodesTable().Insert(garbage.Nodes{g.Leaf("1004"), g.Leaf("1005")})
		g.NumberTable().Insert(big.NewInt(1006_000_1007))
		wantGrowth(t, g, 2<<20, func() {
			fixtures.Run(t, g, garbage.Sequence(garbage.SearchRules), fixtures.Unlimited, garbage.Finished)
		})
		var found []string
		for row := range g.FoundTable().All() {
			found = append(found, row.Arg0+" "+row.Arg1+" "+row.Arg2)
		}
		expect.Same(t, "found", slices.Sorted(slices.Values(found)), []string{
			"1008-1009 1008 1009", "big 1006 1007", "compared 1001 10011001", "compared 10011001 1001", "set 1002 1003", "string 1001 1001", "vec 1004 1005",
		})
	}
}

func TestTheFirstZeroDecidesTheSign(t *testing.T) {
	g := garbage.New()
	loaded, err := garbage.Load(bytes.NewReader(saved(t, g)))
	expect.NoError(t, err)
	compacted := g.Clone()
	compacted.Compact()
	for _, g := range []*garbage.Graph{g, loaded, compacted} {
		g.RealTable().Insert(0)
		expect.Equal(t, "negative", math.Signbit(g.Globals().Tiny()), true)
		expect.Equal(t, "zeros", g.RealTable().Len(), 1)
	}
}

// BenchmarkStringChurn inserts and deletes distinct strings, of which 1,000 are live.
func BenchmarkStringChurn(b *testing.B) {
	names, i := garbage.New().NameTable(), 0
	for ; b.Loop(); i++ {
		names.Insert("name-" + strconv.Itoa(i))
		names.Delete("name-" + strconv.Itoa(i-1000))
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	b.ReportMetric(float64(stats.Sys)/1e6, "MB-from-OS")
}
