package cheapest_test

import (
	"math/rand/v2"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/extract"
)

func TestASmallNewTermVisitsFewRows(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	head := g.Pad(20_000)
	terms := extract.New(g.DB, nil)
	terms.Best(zoo.SortID("Expr"), head)
	for i := range uint32(50) {
		root := g.Make("Neg", g.Make("Num", i))
		g.Settle()
		before := terms.RowsVisited()
		for _, x := range []*extract.Extractor{terms, terms.WithCosts(extract.Costs{})} {
			expect.Equal(t, "cost", x.Best(zoo.SortID("Expr"), root).Cost, 3)
		}
		if visited := terms.RowsVisited() - before; visited > 20 {
			t.Fatalf("visited %d rows", visited)
		}
	}
	before := terms.RowsVisited()
	expect.Equal(t, "cost", terms.Best(zoo.SortID("Expr"), head).Cost, 60_002)
	if visited := terms.RowsVisited() - before; visited > 3*g.Rows()/2 {
		t.Errorf("a large term visited %d rows of %d", visited, g.Rows())
	}
}

// A new extractor lists all rows, and an old one looks classes up.
func TestLookingUpGivesTheSameTermsAsListing(t *testing.T) {
	for seed := range uint64(40) {
		g, exprs := zoo.RandomGraph(t, seed)
		g.Pad(1500)
		random, old := rand.New(rand.NewPCG(seed, 2)), extract.New(g.DB, nil)
		pick := func() uint32 { return g.Find(exprs[random.IntN(len(exprs))]) }
		const rounds = 30
		for round := range rounds {
			switch round % 5 {
			case 0:
				g.Union(pick(), pick())
			case 1:
				g.Subsume(zoo.TableID("Num"), random.Uint32N(9))
			case 2: // enough dead rows to compact the table
				for i := range uint32(40) {
					g.Make("Times", g.Make("Num", 101+i), pick())
				}
				g.Settle()
				table := &g.Tables[zoo.TableID("Times")]
				for r := range table.Len() - 1 {
					g.Delete(zoo.TableID("Times"), table.Row(r)[:2]...)
				}
			default:
				exprs = append(exprs, g.Make("Add", pick(), pick()))
			}
			g.Settle()
			fresh := extract.New(g.DB, nil)
			for range 5 {
				class := pick()
				expect.Same(t, "variants", variantTexts(t, old, class), variantTexts(t, fresh, class))
				expect.Equal(t, "term", zoo.Printed(t, old.Best(zoo.SortID("Expr"), class)), zoo.Printed(t, fresh.Best(zoo.SortID("Expr"), class)))
			}
		}
		if old.RowsVisited() > rounds*g.Rows()/2 {
			t.Fatal("the old extractor listed too")
		}
	}
}
