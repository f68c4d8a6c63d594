package typed_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

// library is a graph with something of every kind, and the classes in it.
type library struct {
	*mixed.Graph
	leaves []mixed.Shape
	list   mixed.Shape
}

const leaves = 100

func newLibrary(t *testing.T) library {
	l := library{Graph: mixed.New(mixed.WithThreads(2))}
	for i := range int64(leaves) {
		l.leaves = append(l.leaves, l.Leaf(i))
		l.EdgeTable().Insert(i%7, i<<40)
		expect.NoError(t, l.BigTable().Set(fmt.Sprint("k", i), big.NewInt(i)))
	}
	for i := leaves / 2; i > 0; i-- { // one long path of parents
		expect.NoError(t, l.UnionShape(l.leaves[i], l.leaves[i-1]))
	}
	l.list = l.List(mixed.Shapes{l.leaves[3], l.Scalars(struct{}{}, true, 1.5, "s", big.NewInt(1), big.NewRat(1, 3))})
	fixtures.Run(t, l.Graph, mixed.Saturate(mixed.ClosureRules), fixtures.Unlimited, mixed.Saturated)
	l.Graph = l.Clone() // which has no indexes yet
	l.MemberTable().Insert(l.leaves[:2])
	return l // with that row still to commit
}

// reads has every way to read a graph, each of which describes what it saw.
var reads = []func(l library) string{
	func(l library) string {
		return fmt.Sprint(l.EdgeTable().Has(1, 1<<40), l.EdgeTable().Subsumed(1, 1<<40))
	},
	func(l library) string { return fmt.Sprint(l.EdgeTable().Has(0, -5), l.EdgeTable().Has(0, 1<<40)) },
	func(l library) string { return fmt.Sprint(l.BigTable().Lookup("k7")) },
	func(l library) string { return fmt.Sprint(l.BigTable().Lookup("none")) },
	func(l library) string { return fmt.Sprint(l.RatioTable().Lookup(big.NewInt(1000))) },
	func(l library) string { return fmt.Sprint(l.MemberTable().Has(l.leaves[4:6]), l.NumRows()) },
	func(l library) string { return fmt.Sprint(l.LeafNodes().Lookup(leaves - 1)) },
	func(l library) string { return fmt.Sprint(slices.Collect(l.PathTable().All())) },
	func(l library) string { return fmt.Sprint(slices.Collect(l.ListNodes().All())) },
	func(l library) string { return fmt.Sprint(slices.Collect(l.PathTable().ByFrom(3))) },
	func(l library) string { return fmt.Sprint(slices.Collect(l.BigTable().ByValue(big.NewInt(9)))) },
	func(l library) string { return fmt.Sprint(slices.Collect(l.LeafNodes().ByClass(l.leaves[9]))) },
	func(l library) string { return fmt.Sprint(slices.Collect(l.NodesOfShape(l.leaves[leaves/2]))) },
	func(l library) string {
		return fmt.Sprint(l.EqualShape(l.leaves[leaves/2], l.leaves[1]), l.FindShape(l.leaves[40]))
	},
	func(l library) string {
		return fmt.Sprint(l.Globals().Greeting(), l.Globals().Primes(), l.Globals().WrapZero())
	},
	func(l library) string { return fmt.Sprint(l.ExtractShape(l.list)) },
	func(l library) string {
		return fmt.Sprint(l.NewExtractor(mixed.ExtractOptions{Cost: func(mixed.GraphNode, uint64) uint64 {
			_, cost, _ := l.ExtractShape(l.leaves[leaves-1])
			return cost
		}}).ExtractShape(l.list))
	},
	func(l library) string { return fmt.Sprint(l.Clone().ExtractShape(l.list)) },
	func(l library) string {
		var text strings.Builder
		return fmt.Sprint(l.Save(&text), l.WriteJSON(&text, l.list), l.WriteDOT(&text), text.String())
	},
}

// TestReadersRunSideBySide says most under the race detector.
func TestReadersRunSideBySide(t *testing.T) {
	alone := newLibrary(t)
	var want []string
	for _, read := range reads {
		want = append(want, read(alone))
	}
	for first := range reads {
		shared := newLibrary(t)
		var readers sync.WaitGroup
		for reader := range 4 {
			readers.Go(func() {
				for i := range reads {
					i = (i + first + reader/2*5) % len(reads)
					if got := reads[i](shared); got != want[i] {
						t.Errorf("read %d beside others gives %.200q, and alone %.200q", i, got, want[i])
					}
				}
			})
		}
		readers.Wait()
		shared.EdgeTable().Insert(-1, -1)
		expect.Equal(t, "edges after the readers", shared.EdgeTable().Len(), leaves+1)
	}
}

func TestReadersKeepTheirArgumentsApart(t *testing.T) {
	g := fixtures.Chain(100)
	var readers sync.WaitGroup
	for step := range int64(2) {
		readers.Go(func() {
			for i := range int64(200_000) {
				if from := i % 100; g.EdgeTable().Has(from, from+step) != (step == 1) {
					t.Errorf("wrong answer for the edge from %d to %d", from, from+step)
					return
				}
			}
		})
	}
	readers.Wait()
}

// BenchmarkReaders reads a million rows, of which ten have each first column. The time is for one call, of all readers together.
func BenchmarkReaders(b *testing.B) {
	const keys = 100_000
	edges := mixed.New().EdgeTable()
	for i := range int64(10 * keys) {
		edges.Insert(i*7919%keys, i)
	}
	for _, c := range []struct {
		name string
		read func(key int64) bool
	}{
		{"Has", func(key int64) bool { return edges.Has(key*7919%keys, key) }},
		{"ByFrom", func(key int64) bool {
			found := 0
			for range edges.ByFrom(key) {
				found++
			}
			return found == 10
		}},
	} {
		c.read(0)
		for _, n := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/readers=%d", c.name, n), func(b *testing.B) {
				b.ReportAllocs()
				var readers sync.WaitGroup
				for reader := range n {
					readers.Go(func() {
						// Keys are random, so that neither reader has fewer of them or warms the cache for the other.
						random := rand.New(rand.NewPCG(1, uint64(reader)))
						for i := reader; i < b.N; i += n {
							if !c.read(random.Int64N(keys)) {
								b.Error("wrong answer")
								return
							}
						}
					})
				}
				readers.Wait()
			})
		}
	}
}
