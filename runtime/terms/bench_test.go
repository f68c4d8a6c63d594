package terms_test

import (
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
)

// BenchmarkExtractFromASaturatedSum searches the 18,660 ways to group nine variables.
func BenchmarkExtractFromASaturatedSum(b *testing.B) {
	g := arith.New()
	sum := fixtures.LongSum(g, 9)
	fixtures.Run(b, g, arith.Saturate(arith.RegroupRules), fixtures.Unlimited, arith.Saturated)
	tree, shared := g.NewExtractor(arith.ExtractOptions{}), g.NewExtractor(arith.ExtractOptions{Shared: true})
	for _, way := range []struct {
		name    string
		extract func() error
	}{
		{"tree", func() error { _, _, err := tree.ExtractExpr(sum); return err }},
		{"shared", func() error { _, _, err := shared.ExtractExpr(sum); return err }},
		{"joint", func() error { _, _, err := tree.AllExpr(sum); return err }},
	} {
		b.Run(way.name, func(b *testing.B) {
			for b.Loop() {
				g.Num(0) // a change, so that the extractor starts afresh
				g.NumNodes().Delete(0)
				expect.NoError(b, way.extract())
			}
		})
	}
}
