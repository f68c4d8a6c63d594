package typed_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func TestTablesAgreeWithMaps(t *testing.T) {
	numbers := []int64{0, 1, 2, -1, 1 << 31, math.MinInt64} // some are their own words, and some are interned
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := mixed.New()
		subsumed, least := map[mixed.EdgeRow]bool{}, map[string]int64{}
		for range 300 {
			edge := mixed.EdgeRow{From: numbers[random.IntN(len(numbers))], To: numbers[random.IntN(len(numbers))]}
			key := fmt.Sprint(edge.From)
			_, present := subsumed[edge]
			switch random.IntN(8) {
			case 0, 1:
				g.EdgeTable().Insert(edge.From, edge.To)
				if !present {
					subsumed[edge] = false
				}
			case 2:
				g.EdgeTable().Delete(edge.From, edge.To)
				delete(subsumed, edge)
			case 3:
				if present {
					g.EdgeTable().Subsume(edge.From, edge.To)
					subsumed[edge] = true
				}
			case 4, 5:
				expect.NoError(t, g.LeastTable().Set(key, edge.To))
				if old, found := least[key]; !found || edge.To < old {
					least[key] = edge.To
				}
			case 6:
				g.LeastTable().Delete(key)
				delete(least, key)
			case 7:
				g = g.Clone()
			}

			gotEdges, gotLeast := map[mixed.EdgeRow]bool{}, map[string]int64{}
			for row := range g.EdgeTable().All() {
				gotEdges[row] = g.EdgeTable().Subsumed(row.From, row.To)
			}
			for row := range g.LeastTable().All() {
				gotLeast[row.Arg0] = row.Value
			}
			expect.Same(t, fmt.Sprint("edges for seed ", seed), gotEdges, subsumed)
			expect.Same(t, fmt.Sprint("minimums for seed ", seed), gotLeast, least)
			expect.Equal(t, "sizes", [2]int{g.EdgeTable().Len(), g.LeastTable().Len()}, [2]int{len(subsumed), len(least)})
		}
	}
}

// congruence is an e-graph of variables and sums, with a label for each term's class.
type congruence struct {
	labels []int
	sums   map[int][2]int // the arguments of the terms that are sums
}

func (c *congruence) unite(a, b int) {
	kept, lost := c.labels[a], c.labels[b]
	for term, label := range c.labels {
		if label == lost {
			c.labels[term] = kept
		}
	}
}

// close unites sums of equal arguments until none are left apart.
func (c *congruence) close() {
	for changed := true; changed; {
		changed = false
		for a, x := range c.sums {
			for b, y := range c.sums {
				if c.labels[a] != c.labels[b] && c.labels[x[0]] == c.labels[y[0]] && c.labels[x[1]] == c.labels[y[1]] {
					c.unite(a, b)
					changed = true
				}
			}
		}
	}
}

func TestClassesAgreeWithCongruenceClosure(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		g, model := arith.New(), congruence{sums: map[int][2]int{}}
		var terms []arith.Expr
		add := func(e arith.Expr) { terms, model.labels = append(terms, e), append(model.labels, len(terms)) }
		for i := range 6 {
			add(g.Var(fmt.Sprint("v", i)))
		}
		for range 40 {
			a, b := random.IntN(len(terms)), random.IntN(min(8, len(terms)))
			if random.IntN(6) == 0 {
				expect.NoError(t, g.UnionExpr(terms[a], terms[b]))
				model.unite(a, b)
			} else {
				model.sums[len(terms)] = [2]int{a, b}
				add(g.Add(terms[a], terms[b]))
			}
			model.close()
			for i, term := range terms {
				if leader := model.labels[i]; !g.EqualExpr(term, terms[leader]) {
					t.Fatalf("seed %d: terms %d and %d are apart", seed, i, leader)
				}
			}
			classes, labels := map[arith.Expr]bool{}, map[int]bool{}
			for i, term := range terms {
				classes[g.FindExpr(term)], labels[model.labels[i]] = true, true
			}
			expect.Equal(t, fmt.Sprint("classes for seed ", seed), len(classes), len(labels))
		}
	}
}
